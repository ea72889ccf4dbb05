"""Once links run out, find in the sitemaps the pages that nothing links to."""

import asyncio
from collections import deque
from collections.abc import Mapping
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest, NotConfigured

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component
from meta_crawler.crawling.discovery.sitemap_files import MAX_SITEMAP_BYTES, Listed
from meta_crawler.crawling.discovery.sitemap_memory import SitemapMemory
from meta_crawler.crawling.discovery.sitemap_queue import SitemapQueue, listed_in
from meta_crawler.crawling.fetch import Fetch
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.robots import RobotsMiddleware
from meta_crawler.errors import (
    HttpStatusError,
    MetaCrawlerError,
    PageError,
    RedirectError,
    RobotsError,
)
from meta_crawler.items import MetaItem
from meta_crawler.net.robots import is_server_failure
from meta_crawler.net.urls import origin_of, site_key

_TIMEOUT_FACTOR = 4


def _is_refused(status: int, headers: Mapping[str, str], body: bytearray) -> bool:
    return not 200 <= status < 300


class Sitemaps(Component):
    """Reads on only until it has found new pages, so that `limit` asks for little more."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options = self.crawl.options
        if not options.sitemap or options.depth is not None:
            raise NotConfigured
        crawl = self.crawl
        memory = SitemapMemory(crawl.store)
        self._files = SitemapQueue(crawl.scope, crawl.outcome, self._announce, memory)
        self._known_sites: set[str] = set()
        self._new_sites: deque[Visit] = deque()
        self._reading: asyncio.Task[None] | None = None
        crawler.signals.connect(self._note_page, crawl_signals.page_recorded)
        crawler.signals.connect(self.read_more, signals.spider_idle)

    @property
    def is_done(self) -> bool:
        return not (self._is_reading or self._new_sites or self._files)

    @property
    def _is_reading(self) -> bool:
        return bool(self._reading and not self._reading.done())

    def _note_page(self, page: MetaItem) -> None:
        if page.is_read:
            self.note_site(page.visit)
            self._files.add_linked(page.visit, page["source"]["html_meta"]["sitemaps"])

    def _announce(self, sitemap: Visit, listed: Listed, error: PageError | None) -> None:
        signal = crawl_signals.sitemap_read
        self.crawl.send_signal(signal, sitemap=sitemap, listed=listed, error=error)

    def note_site(self, page: Visit) -> None:
        if (site := site_key(page.url)) not in self._known_sites:
            self._known_sites.add(site)
            self._new_sites.append(page)

    def read_more(self) -> None:
        """Start on the next sitemaps. Raises DontCloseSpider until there are none left."""
        if not self._is_reading:
            if self.is_done or self.crawl.frontier.queue.is_full():
                return
            self._reading = asyncio.create_task(self._find_pages())
        raise DontCloseSpider

    async def _find_pages(self) -> None:
        try:
            while self._new_sites:
                await self._list_files(self._new_sites.popleft())
            while self._files and not await self._read(self._files.take()):
                pass
        except MetaCrawlerError as error:
            self.crawl.fail(error)
        except IgnoreRequest:
            pass
        self.wake_engine()

    async def _list_files(self, page: Visit) -> None:
        origin = origin_of(page.url)
        robots = self.crawler.get_downloader_middleware(RobotsMiddleware)
        try:
            named = (await robots.robots_for(page)).sitemaps if robots else []
        except PageError as error:
            self.crawl.outcome.warn(f"cannot tell which sitemaps {origin} has: {error}")
            named = []
        self._files.add_site(page, named)

    async def _read(self, sitemap: Visit) -> bool:
        """Whether it gave the crawl new pages."""
        seconds = _TIMEOUT_FACTOR * self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        try:
            listed = await self._download(sitemap, download_timeout=seconds)
        except IgnoreRequest:
            await self.pause(0)
            return False
        except PageError as error:
            await self.pause(0)
            is_known = sitemap.referrer or self._files.earlier(sitemap, error.status)
            is_just_missing = not is_known and await self._is_just_missing(sitemap, error)
            pages = self._files.failed(sitemap, error, is_just_missing=is_just_missing)
        else:
            pages = self._files.read(sitemap, listed)
        added = [self._add_page(url, sitemap) for url in pages]
        return any(added)

    async def _download(self, sitemap: Visit, **meta: Any) -> Listed:
        response = await self.fetch(
            Fetch(sitemap, stop_when=_is_refused), download_maxsize=MAX_SITEMAP_BYTES, **meta
        )
        return listed_in(response.url, response.status, response.body)

    async def _is_just_missing(self, guess: Visit, error: PageError) -> bool:
        """Whether a guessed sitemap failed only as any unknown path of the site does."""
        if isinstance(error, RobotsError | RedirectError):
            return True
        if isinstance(error, HttpStatusError) and not is_server_failure(error.status or 0):
            return True
        control = guess.side_request("probe", f"{origin_of(guess.url)}/no-such-folder/sitemap.xml")
        try:
            await self._download(control, dont_retry=True)
        except (PageError, IgnoreRequest) as answer:
            return str(answer) == str(error)
        return False

    def _add_page(self, listed: str, sitemap: Visit) -> bool:
        url = self.crawl.scope.page_url(listed, sitemap)
        page = url and sitemap.leading_to(url)._replace(depth=1, found_by="sitemap")
        return bool(page and self.crawl.frontier.add(page))
