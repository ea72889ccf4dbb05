"""The links to follow, read from the page's one parsed tree."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor

from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.discovery.scope import Phrases
from meta_crawler.crawling.discovery.traps import TrapGuard
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.extract.document import Document
from meta_crawler.net.urls import origin_of, page_key, resolve, without_fragment

MAX_URL_LENGTH = 4096

# Endings that no page has. `.js` is not among them (/node.js), nor is a wiki's /File:Photo.jpg.
_FILE = re.compile(
    r"/[^/:]*\.(?:jpe?g|png|gif|webp|avif|bmp|tiff?|ico|svg|psd|eps|mp[34]|m4[av]|wav|ogg|flac|webm"
    r"|mov|avi|mkv|wmv|pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|rar|7z|t?gz|bz2|xz|tar|iso|dmg|exe"
    r"|msi|apk|deb|rpm|woff2?|ttf)$",
    re.IGNORECASE,
)
_FROM_THE_ROOT = ("/", "http://", "https://")
_MOST_REMEMBERED = 100_000


def names_a_file(url: str) -> bool:
    path = url.partition("?")[0]
    return bool(_FILE.match(path, path.rindex("/")))


class PageLinkExtractor(LinkExtractor):
    """Gives only the links that are new to the crawl, on its site and allowed by its phrases."""

    def __init__(
        self, crawl: CrawlContext, blacklist: Sequence[str], required: Sequence[str]
    ) -> None:
        super().__init__()
        self._crawl = crawl
        self._phrases = Phrases(blacklist, required)
        self._guard = TrapGuard(crawl.outcome) if crawl.options.trap_guard else None
        # Hrefs that need no second look, as written, by what they were relative to.
        self._settled: dict[tuple[str, ...], set[str]] = {}
        self._remembered = 0

    def extract_links(self, response: Any) -> list[Link]:
        visit: Visit = response.meta["visit"]
        depth = self._crawl.options.depth
        if depth is not None and visit.depth >= depth:
            return []
        fresh = self._new_pages(response.meta["document"], visit)
        visits = [visit.leading_to(url) for url in fresh]
        if self._guard and visits:
            visits = self._guard.sift(visit, visits)
            if len(visits) < len(fresh):
                # What was cut here may still be reached from a page outside the trap.
                self._settled.clear()
        response.meta["found"] = {each.url: each for each in visits if self._crawl.admit(each.url)}
        # A Request re-encodes its URL, so the text carries the URL as it was linked.
        return [Link(url, text=url) for url in response.meta["found"]]

    def attach_visit(self, request: Request, response: Response) -> Request:
        request.meta["visit"] = response.meta["found"][request.meta["link_text"]]
        return request

    def _new_pages(self, document: Document, visit: Visit) -> list[str]:
        by_key: dict[str, str] = {}
        for href in self._unsettled(document, visit):
            if not (url := resolve(href, document.base_url)):
                continue
            if not self._crawl.scope.holds(url, visit):
                continue
            url = without_fragment(url)
            if (key := page_key(url)) in self._crawl.seen:
                continue
            if len(url) <= MAX_URL_LENGTH and not names_a_file(url) and self._phrases.allow(url):
                by_key.setdefault(key, url)
        return list(by_key.values())

    def _unsettled(self, document: Document, visit: Visit) -> Iterator[str]:
        """Most hrefs repeat on every page, and are dropped here before any URL work."""
        if self._remembered > _MOST_REMEMBERED:
            self._settled.clear()
            self._remembered = 0
        base = document.base_url or visit.url
        folder = base.partition("?")[0].rpartition("/")[0]
        on_site = self._settled.setdefault((visit.start_url, origin_of(base)), set())
        in_folder = self._settled.setdefault((visit.start_url, folder, ""), set())
        self._remembered += 2
        for href in document.hrefs():
            if href in on_site or href in in_folder:
                continue
            if href.startswith(_FROM_THE_ROOT):
                on_site.add(href)
            elif href[0].isalnum() or href[0] == ".":
                in_folder.add(href)
            elif href[0] == "#" and base == visit.url:
                continue
            self._remembered += 1
            yield href
