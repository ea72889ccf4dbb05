"""The links to follow, read from the page's one parsed tree."""

import re
from collections.abc import Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor

from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.discovery.novelty import PageContent
from meta_crawler.crawling.discovery.scope import Phrases
from meta_crawler.crawling.discovery.session_ids import SessionIdFinder
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.extract.document import Document
from meta_crawler.extract.new_links import NewLinks
from meta_crawler.net.urls import (
    MAX_URL_LENGTH,
    page_key,
    stands_for_an_email,
    without_fragment,
)

# Endings that no page has. `.js` is not among them (/node.js), nor is a wiki's /File:Photo.jpg.
_FILE = re.compile(
    r"/[^/:]*\.(?:jpe?g|png|gif|webp|avif|bmp|tiff?|ico|svg|psd|eps|mp[34]|m4[av]|wav|ogg|flac|webm"
    r"|mov|avi|mkv|wmv|pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|rar|7z|t?gz|bz2|xz|tar|iso|dmg|exe"
    r"|msi|apk|deb|rpm|woff2?|ttf)$",
    re.IGNORECASE,
)


def names_a_file(url: str) -> bool:
    path = url.partition("?")[0]
    return bool(_FILE.match(path, path.rindex("/")))


class PageFilter:
    """Which of the URLs in links and sitemaps are pages for the crawl to read."""

    def __init__(self, crawl: CrawlContext) -> None:
        self._crawl = crawl
        self._phrases = Phrases(crawl.options.blacklist, crawl.options.required)

    def new_page(self, url: str | None, source: Visit) -> str | None:
        """The URL to request; None if it is no such page, or the crawl has met it."""
        if not (url and self._crawl.scope.holds(url, source)):
            return None
        url = self._crawl.parameters.strip(without_fragment(url), source)
        if page_key(url) in self._crawl.seen or len(url) > MAX_URL_LENGTH:
            return None
        is_page = not (names_a_file(url) or stands_for_an_email(url))
        return url if is_page and self._phrases.allow(url) else None


class PageLinkExtractor(LinkExtractor):
    """Gives only the links that are new to the crawl, on its site and allowed by its phrases."""

    def __init__(self, crawl: CrawlContext) -> None:
        super().__init__()
        self._crawl = crawl
        self._filter = PageFilter(crawl)
        self._links = NewLinks()

    async def find(self, response: Response, session_ids: SessionIdFinder) -> None:
        """Do the part of `extract_links` that may have to ask the site something."""
        meta, options, strip = response.meta, self._crawl.options, self._crawl.parameters.strip
        visit: Visit = meta["visit"]
        document: Document = meta["document"]
        is_last_level = options.depth is not None and visit.depth >= options.depth
        urls = [] if is_last_level else list(self._new_pages(document, visit))
        await session_ids.learn(visit, urls)
        if visit.redirects and strip(visit.url, visit) == visit.redirects[-1]:
            # The last redirect only handed out a session id.
            meta["visit"] = visit = visit._replace(url=visit.redirects[-1])
        by_key: dict[str, str] = {}
        for url in urls:
            url = strip(url, visit)
            if (key := page_key(url)) not in self._crawl.seen:
                by_key.setdefault(key, url)
        meta["found"] = [visit.leading_to(url) for url in by_key.values()]
        is_judged = options.trap_guard and (by_key or visit.trail)
        self._crawl.found.open(visit, PageContent.of(document) if is_judged else None)

    def extract_links(self, response: Any) -> list[Link]:
        # A Request re-encodes its URL, so the text leads back to the visit, which has it as linked.
        found = response.meta.get("found", ())
        return [Link(visit.url, str(place)) for place, visit in enumerate(found)]

    def attach_visit(self, request: Request, response: Response) -> Request:
        request.meta["visit"] = response.meta["found"][int(request.meta["link_text"])]
        return request

    def _new_pages(self, document: Document, visit: Visit) -> Iterator[str]:
        for link in self._links.of(document, visit.start_url):
            if url := self._filter.new_page(link.url, visit):
                # It is not dismissed until it is queued: a trap guard may hold it back.
                yield url
            else:
                self._links.dismiss(link)
