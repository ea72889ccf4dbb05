"""The one way from a page to the site file's rows.

Most links repeat from page to page, and then cost one hash and one look-up.
"""

import re
from itertools import filterfalse
from typing import NamedTuple

from meta_crawler.net.href_bases import SAME_PAGE, HrefBases
from meta_crawler.net.mistyped import why_mistyped
from meta_crawler.net.queries import resolve_in
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import (
    MAX_URL_LENGTH,
    resolve,
    stands_for_an_email,
    without_credentials,
    without_fragment,
)
from meta_crawler.records.page import Page, WrittenLink, role_of
from meta_crawler.records.site_file.block_rows import content_row
from meta_crawler.records.site_file.ids import row_id, row_ids, url_id
from meta_crawler.records.site_file.record_rows import add_page, trusted_canonical_id
from meta_crawler.records.site_file.spool import RunRows
from meta_crawler.records.text import tidy

_NEEDS_ESCAPES = re.compile(r"[^!#-;=?-_a-~]")
_LONGEST_TEXT = 200
_MOST_REMEMBERED = 300_000
_MOST_FILE_LINKS = 5000
_NO_LINK = 0


class Target(NamedTuple):
    """A URL without its fragment. `is_followed` is false for an asset, which no crawl follows."""

    url: str
    is_followed: bool
    is_manifest: bool = False


class PageRows:
    def __init__(self) -> None:
        self._met: set[int] = set()
        self._not_links: set[int] = set()
        # By the hash of the base, the href without its fragment, and whether a crawl follows it.
        self._target_ids: dict[int, int] = {}

    def add(
        self, rows: RunRows, url: str, site: str, page: Page, record_json: bytes | None
    ) -> list[Target]:
        """Spools the page at `url`, and gives the URLs that it names, less most earlier pages'.

        Without `record_json` the page gets no row, and only its links are spooled.
        """
        targets: list[Target] = []
        link_ids = self._link_ids(rows, url, site, page, targets)
        form_ids = list(filterfalse(self._not_links.__contains__, dict.fromkeys(link_ids)))
        # By their sum, the same links in another order are the same outline.
        outline_id = row_id((hex(sum(form_ids)), page.ids))
        if outline_id not in self._met:
            self._met.add(outline_id)
            rows.spool.add_shared("outlines", [(outline_id, form_ids, page.ids)])
        if record_json:
            content, columns = content_row(page.blocks, page.links, link_ids)
            if columns["content_id"] not in self._met:
                self._met.add(columns["content_id"])
                rows.spool.add_shared("contents", [content])
            add_page(
                rows,
                without_fragment(url),
                page.record,
                record_json.decode(),
                page.canonicals,
                page.hreflang_in_body,
                outline_id=outline_id,
                upgrades_requests=page.upgrades_requests,
                **columns,
            )
        versions = page.record["source"]["html_meta"]["hreflang"]
        targets += [Target(without_fragment(each["url"]), is_followed=True) for each in versions]
        return targets + add_answer(rows, url, page)

    def _link_ids(
        self, rows: RunRows, url: str, site: str, page: Page, targets: list[Target]
    ) -> list[int]:
        """The id of each link. Those that are new are spooled, and add to `targets`."""
        met, target_ids, links = self._met, self._target_ids, page.links
        if len(met) > _MOST_REMEMBERED:
            for each in (met, target_ids, self._not_links):
                each.clear()
        bases = HrefBases(site, url, page.base_url, page.encoding).of([link[0] for link in links])
        ids = row_ids(links, bases)
        forms = []
        for number, base, link in zip(ids, bases, links, strict=True):
            if number in met:
                continue
            met.add(number)
            href, text, rel, element = link
            reference, mark, fragment = href.partition("#")
            role = "anchor" if element == "a" else role_of(element, rel)
            target_id = None
            if base != SAME_PAGE:
                is_followed = role != "asset" or element == "iframe"
                is_manifest = element == "link" and "manifest" in (rel or "").lower()
                key = hash((base, reference, mark, is_followed, is_manifest))
                if (target_id := target_ids.get(key)) is None:
                    target_id, target = _target(
                        rows, reference + mark, is_followed, page.base_url, page.encoding
                    )
                    target_ids[key] = target_id
                    if target:
                        targets.append(Target(target, is_followed, is_manifest))
                if target_id == _NO_LINK:
                    self._not_links.add(number)
                    continue
            if fragment and _NEEDS_ESCAPES.search(fragment):
                fragment = (resolve(f"#{fragment}", url) or "").partition("#")[2]
            text, rel = text and tidy(text)[:_LONGEST_TEXT], tidy(rel).lower() if rel else None
            forms.append((number, target_id, fragment or None, href, text, rel, element, role))
        rows.spool.add_shared("link_forms", forms)
        return ids


def add_answer(rows: RunRows, url: str, page: Page) -> list[Target]:
    """Spools that a URL of the site is this page, and gives its canonicals."""
    rows.add_url(
        url,
        "page",
        internal=True,
        status=page.record["status"],
        content_type=page.content_type,
        bytes=page.size,
        noindex=page.noindex,
        canonical_id=trusted_canonical_id(page.canonicals),
    )
    return [Target(without_fragment(each.url), is_followed=True) for each in page.canonicals]


def add_file_links(
    rows: RunRows, url: str, links: list[WrittenLink], base_url: str, encoding: str = "UTF-8"
) -> list[Target]:
    """Spools the links of what is at `url` and is no page. Gives the URLs to check for them."""
    targets = []
    for href, text, rel, element in dict.fromkeys(links[:_MOST_FILE_LINKS]):
        role = role_of(element, rel)
        target_id, target = _target(rows, href, role != "asset", base_url, encoding)
        if target and target != url:
            targets.append(Target(target, is_followed=False))
            rows.add(
                "crawl_file_links",
                source_id=url_id(url),
                target_id=target_id,
                href=href,
                text=text and tidy(text)[:_LONGEST_TEXT],
                rel=rel and tidy(rel).lower(),
                element=element,
                role=role,
            )
    return targets


def _target(
    rows: RunRows, reference: str, is_followed: bool, base_url: str, encoding: str
) -> tuple[int, str | None]:
    """The id of where a link leads, and the URL if there is one to ask for."""
    written = reference.strip()
    if fault := why_mistyped(written) if written or is_followed else "it is empty":
        written = without_credentials(written)[:MAX_URL_LENGTH] or "(empty src)"
        number = rows.add_url(
            written, "unchecked", internal=False, error=fault, error_code="mistyped"
        )
        return number, None
    url = resolve_in(encoding, reference, base_url)
    if not url and has_web_scheme(written):
        written = without_credentials(written.removesuffix("#"))[:MAX_URL_LENGTH]
        number = rows.add_url(
            written, "failed", internal=False, error="not a valid URL", error_code="invalid_url"
        )
        return number, None
    if not url or stands_for_an_email(url):
        return _NO_LINK, None
    url = without_fragment(url)
    return url_id(url), url
