"""A record boiled down to what is needed once the whole crawl has been read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from sys import intern

import orjson

from meta_crawler.audit.page_checks import Fault, check_route, is_broken, page_faults
from meta_crawler.audit.rules import Thresholds
from meta_crawler.audit.rules.indexing import is_noindex
from meta_crawler.audit.shelf import Shelf
from meta_crawler.net.urls import page_key, without_fragment
from meta_crawler.records.types import Record

# What a page is made from, besides its route and the values that go on the shelf.
_unshelved = itemgetter("status", "error", "found_by", "redirects", "images", "rendered", "notes")


@dataclass(slots=True, eq=False)
class Page:
    """`alternates` holds the hreflang URLs by their keys. `shelf_mark` is -1 without a shelf."""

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
    alternates: Mapping[str, str]
    faults: tuple[Fault, ...]
    images_checked: bool
    shelf_mark: int

    @property
    def is_copy(self) -> bool:
        return self.canonical_key != self.key


@lru_cache(maxsize=4096)
def key_of(url: str) -> str:
    return page_key(url)


class PageMaker:
    """Gives an unchanged page the same object, so a second crawl costs little to hold or check."""

    def __init__(self, thresholds: Thresholds, shelf: Shelf | None) -> None:
        self._thresholds = thresholds
        self._shelf = shelf
        self._latest: dict[str, tuple[int, Page]] = {}

    def page_of(self, record: Record, name: str) -> Page:
        """`name` is the URL, or stands in for it if the page was read from a file."""
        route = tuple(check_route(record, self._thresholds))
        if not self._shelf:
            return self._new_page(record, name, route, -1)
        mark = self._shelf.put(record)
        unshelved = orjson.dumps(_unshelved(record))
        fingerprint = hash((mark, route, unshelved))
        latest = self._latest.get(name)
        if not latest or latest[0] != fingerprint:
            latest = self._latest[name] = fingerprint, self._new_page(record, name, route, mark)
        return latest[1]

    def _new_page(self, record: Record, name: str, route: tuple[Fault, ...], mark: int) -> Page:
        html = record["source"]["html_meta"]
        url, canonical, error = record["url"], html["canonical"], record["error"]
        key = key_of(url) if url else name
        return Page(
            url=intern(name),
            key=key,
            status=record["status"],
            error=error,
            broken=is_broken(record),
            linked=record["found_by"] != "sitemap",
            redirects=tuple(map(without_fragment, record["redirects"])),
            title=_first(html["titles"]),
            description=_first(html["descriptions"]),
            noindex=is_noindex(html),
            canonical=intern(canonical) if canonical else None,
            canonical_key=key_of(canonical) if canonical and url else key,
            alternates=_shared_alternates(*[link["url"] for link in html["hreflang"]]),
            faults=route + tuple(map(_shared_fault, page_faults(record, self._thresholds))),
            images_checked=bool(record["images"]),
            shelf_mark=mark,
        )


def _first(texts: list[str]) -> str | None:
    return intern(texts[0]) if texts else None


@lru_cache(maxsize=4096)
def _shared_alternates(*urls: str) -> Mapping[str, str]:
    return {key_of(url): url for url in urls}


@lru_cache(maxsize=4096)
def _shared_fault(fault: Fault) -> Fault:
    """One object for a fault that many pages have. Interning also refuses what is not text."""
    return Fault(fault.rule, *[None if text is None else intern(text) for text in fault[1:]])
