"""Once links run out, find in the sitemaps the pages that nothing links to."""

import asyncio
from collections import deque
from collections.abc import Mapping

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest, NotConfigured

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.discovery.links import names_a_file
from meta_crawler.crawling.discovery.scope import Phrases
from meta_crawler.crawling.discovery.sitemap_files import MAX_SITEMAP_BYTES, read_sitemap
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.robots import RobotsMiddleware
from meta_crawler.crawling.signals import page_recorded
from meta_crawler.errors import HttpStatusError, MetaCrawlerError, PageError
from meta_crawler.items import MetaItem
from meta_crawler.net.urls import host_of, origin_of, resolve, site_key, without_fragment

MAX_NESTING = 5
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
        self._phrases = Phrases(options.blacklist, options.required)
        self._blacklist = Phrases(options.blacklist)
        self._known_sites: set[str] = set()
        self._new_sites: deque[Visit] = deque()
        self._known_files: set[str] = set()
        # Here a visit's `depth` counts indexes, and one without a `referrer` is only a guess.
        self._files: deque[Visit] = deque()
        self._reading: asyncio.Task[None] | None = None
        crawler.signals.connect(self._note_page, page_recorded)
        crawler.signals.connect(self.read_more, signals.spider_idle)

    def _note_page(self, page: MetaItem) -> None:
        if page.is_read:
            self.note_site(page.visit)

    def note_site(self, page: Visit) -> None:
        if (site := site_key(page.url)) not in self._known_sites:
            self._known_sites.add(site)
            self._new_sites.append(page)

    def read_more(self) -> None:
        """Raises DontCloseSpider until there is nothing left to read."""
        if not self._reading or self._reading.done():
            if self.crawl.frontier.is_full() or not (self._new_sites or self._files):
                return
            self._reading = asyncio.create_task(self._find_pages())
        raise DontCloseSpider

    async def _find_pages(self) -> None:
        try:
            while self._new_sites:
                await self._list_files(self._new_sites.popleft())
            while self._files and not await self._read(self._files.popleft()):
                pass
        except MetaCrawlerError as error:
            self.crawl.fail(error)
        except IgnoreRequest:
            pass
        self.wake_engine()

    async def _list_files(self, page: Visit) -> None:
        robots = self.crawler.get_downloader_middleware(RobotsMiddleware)
        try:
            named = list((await robots.rules_for(page)).sitemaps) if robots else []
        except PageError:
            named = []
        origin = origin_of(page.url)
        for reference in named or ["/sitemap.xml"]:
            if url := resolve(reference, f"{origin}/"):
                referrer = f"{origin}/robots.txt" if named else None
                self._queue(page.side_request("sitemap", url)._replace(referrer=referrer))

    def _queue(self, sitemap: Visit) -> None:
        if sitemap.url not in self._known_files and self._blacklist.allow(sitemap.url):
            self._known_files.add(sitemap.url)
            self._files.append(sitemap)

    async def _read(self, sitemap: Visit) -> bool:
        """Whether it gave the crawl new pages."""
        seconds = _TIMEOUT_FACTOR * self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        try:
            response = await self.fetch(
                sitemap,
                stop_when=_is_refused,
                download_maxsize=MAX_SITEMAP_BYTES,
                download_timeout=seconds,
            )
            if not 200 <= response.status < 300:
                raise HttpStatusError(f"HTTP {response.status}", response.status)
            listed = read_sitemap(response.body)
        except (PageError, IgnoreRequest) as error:
            await self.pause(0)
            if sitemap.referrer and isinstance(error, PageError):
                self.crawl.outcome.remark(f"Could not read the sitemap {sitemap.url}: {error}.")
            return False
        for reference in listed.sitemaps if sitemap.depth < MAX_NESTING else ():
            url = resolve(reference, response.url)
            if url and (
                self.crawl.scope.holds(url, sitemap) or host_of(url) == host_of(sitemap.url)
            ):
                self._queue(sitemap.leading_to(url)._replace(kind="sitemap"))
        found = [self._add_page(resolve(page, response.url), sitemap) for page in listed.pages]
        return any(found)

    def _add_page(self, url: str | None, sitemap: Visit) -> bool:
        if not (url and self.crawl.scope.holds(url, sitemap)):
            return False
        url = without_fragment(url)
        if names_a_file(url) or not self._phrases.allow(url) or not self.crawl.admit(url):
            return False
        visit = sitemap.leading_to(url)._replace(depth=1, found_by="sitemap")
        self.crawl.frontier.add(visit)
        return True
