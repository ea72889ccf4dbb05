"""A record boiled down to what is needed once the whole crawl has been read."""

from dataclasses import dataclass
from functools import lru_cache
from sys import intern

from meta_crawler.audit.page_checks import check_page, is_broken, is_noindex
from meta_crawler.audit.rules import Fault, Thresholds
from meta_crawler.record import Record
from meta_crawler.urls import page_key, without_fragment


@dataclass(slots=True, eq=False)
class Page:
    """Texts are interned, so that two crawls of a site cost little more than one."""

    url: str
    key: str
    status: int | None
    error: str | None
    broken: bool
    linked: bool
    redirects: tuple[str, ...]
    title: str | None
    description: str | None
    noindex: bool
    canonical: str | None
    canonical_key: str
    alternates: frozenset[str]
    alternate_urls: tuple[str, ...]
    faults: tuple[Fault, ...]
    images_checked: bool
    shelf_mark: int = -1

    @property
    def is_copy(self) -> bool:
        return self.canonical_key != self.key


@lru_cache(maxsize=4096)
def key_of(url: str) -> str:
    return intern(page_key(url))


def page_of(record: Record, name: str, thresholds: Thresholds) -> Page:
    """`name` stands in for the URL of a page that was read from a file."""
    html = record["source"]["html_meta"]
    url, canonical, error = record["url"], html["canonical"], record["error"]
    key = key_of(url) if url else name
    alternate_urls, alternates = _shared_alternates(tuple([a["url"] for a in html["hreflang"]]))
    return Page(
        url=intern(url or name),
        key=key,
        status=record["status"],
        error=error,
        broken=error is not None and is_broken(record),
        linked=record["found_by"] != "sitemap",
        redirects=tuple(map(without_fragment, record["redirects"])),
        title=intern(html["titles"][0]) if html["titles"] else None,
        description=intern(html["descriptions"][0]) if html["descriptions"] else None,
        noindex=is_noindex(html),
        canonical=intern(canonical) if canonical else None,
        canonical_key=key_of(canonical) if canonical and url else key,
        alternates=alternates,
        alternate_urls=alternate_urls,
        faults=tuple([_shared_fault(*fault) for fault in check_page(record, thresholds)]),
        images_checked=bool(record["images"]),
    )


@lru_cache(maxsize=4096)
def _shared_alternates(urls: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    return tuple(map(intern, dict.fromkeys(urls))), frozenset(map(key_of, urls))


@lru_cache(maxsize=4096)
def _shared_fault(rule: str, *texts: str | None) -> Fault:
    return Fault(intern(rule), *[None if text is None else intern(text) for text in texts])
