"""The rules that compare pages. A page that the crawl did not reach is never held against one."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from meta_crawler.audit.crawls import Crawl
from meta_crawler.audit.page_checks import Fault
from meta_crawler.audit.pages import Page
from meta_crawler.terminal.messages import counted

Finding = tuple[Page, Fault]


def check_site(crawl: Crawl) -> Iterator[Finding]:
    readable = [page for page in crawl.pages.values() if page.error is None]
    indexed = [page for page in readable if not (page.noindex or page.is_copy)]
    yield from _duplicates(indexed, "title", "html_meta.title")
    yield from _duplicates(indexed, "description", "html_meta.summary")
    for page in readable:
        if page.canonical and page.canonical != page.url:
            yield from ((page, fault) for fault in _canonical(page, page.canonical, crawl))
        # A copy carries the original's hreflang links, and a page without a URL has no self.
        if page.alternates and not page.is_copy and page.key != page.url:
            yield from ((page, fault) for fault in _hreflang(page, crawl))


def _duplicates(pages: list[Page], name: str, field: str) -> Iterator[Finding]:
    text_of = attrgetter(name)
    by_text: defaultdict[str | None, list[Page]] = defaultdict(list)
    for page in pages:
        by_text[text_of(page)].append(page)
    for text, group in by_text.items():
        if text and len(group) > 1 and not _are_language_versions(group):
            fault = Fault(f"{name}-duplicate", field, text, f"on {counted(len(group), 'page')}")
            yield from ((page, fault) for page in group)


def _are_language_versions(pages: list[Page]) -> bool:
    first, *others = pages
    return all(page.key in first.alternates or first.key in page.alternates for page in others)


def _canonical(page: Page, url: str, crawl: Crawl) -> Iterator[Fault]:
    field = "html_meta.canonical"
    if target := crawl.redirect_target(url):
        yield Fault("canonical-redirects", field, url, f"redirects to {target.url}")
    target = crawl.page_at(page.canonical_key)
    if target and target is not page:
        if target.broken:
            yield Fault("canonical-broken", field, url, target.error)
        elif target.noindex:
            yield Fault("canonical-noindex", field, url)


def _hreflang(page: Page, crawl: Crawl) -> Iterator[Fault]:
    field = "html_meta.hreflang"
    if not _lists(page, page, crawl):
        yield Fault("hreflang-no-self", field)
    for key, url in page.alternates.items():
        # Not through redirects: x-default often sends each visitor to some language's page.
        target = crawl.pages.get(key)
        if target is None or target is page:
            continue
        if target.broken:
            yield Fault("hreflang-broken", field, url, target.error)
        elif target.error is None and not _lists(target, page, crawl):
            yield Fault("hreflang-no-return", field, url, "does not link back")


def _lists(page: Page, version: Page, crawl: Crawl) -> bool:
    return version.key in page.alternates or any(
        crawl.page_at(key) is version for key in page.alternates
    )
