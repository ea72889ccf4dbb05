"""Once links run out, find in the sitemaps the pages that nothing links to."""

import asyncio
from collections import deque
from collections.abc import Mapping
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest, NotConfigured

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.discovery.sitemap_files import MAX_SITEMAP_BYTES, Listed, read_sitemap
from meta_crawler.crawling.discovery.sitemap_memory import SitemapMemory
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
from meta_crawler.net.addresses import is_loopback
from meta_crawler.net.robots import is_server_failure
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import host_of, origin_of, resolve, site_key

MAX_NESTING = 5
_MOST_LINKED = 100
_TIMEOUT_FACTOR = 4
_GONE = (404, 410)


def _is_refused(status: int, headers: Mapping[str, str], body: bytearray) -> bool:
    return not 200 <= status < 300


class Sitemaps(Component):
    """Reads on only until it has found new pages, so that `limit` asks for little more."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options = self.crawl.options
        if not options.sitemap or options.depth is not None:
            raise NotConfigured
        self._memory = SitemapMemory(self.crawl.store)
        self._known_sites: set[str] = set()
        self._new_sites: deque[Visit] = deque()
        self._known_files: set[str] = set()
        self._linked: set[str] = set()
        # How robots.txt writes those that it names by a relative URL.
        self._relative: dict[str, str] = {}
        # Here a visit's `depth` counts indexes, and one without a `referrer` is only a guess.
        self._files: deque[Visit] = deque()
        self._reading: asyncio.Task[None] | None = None
        self.crawl.events.page_recorded.listen(self._note_page)
        crawler.signals.connect(self.read_more, signals.spider_idle)

    @property
    def is_done(self) -> bool:
        return not (self._is_reading or self._new_sites or self._files)

    @property
    def _is_reading(self) -> bool:
        return bool(self._reading and not self._reading.done())

    def _note_page(self, page: MetaItem) -> None:
        if page.is_read:
            visit = page.visit
            self.note_site(visit)
            for url in page["source"]["html_meta"]["sitemaps"]:
                if len(self._linked) < _MOST_LINKED and self._may_read(url, visit):
                    self._linked.add(url)
                    self._queue(visit.side_request("sitemap", url)._replace(referrer=visit.url))

    def note_site(self, page: Visit) -> None:
        if (site := site_key(page.url)) not in self._known_sites:
            self._known_sites.add(site)
            self._new_sites.append(page)

    def read_more(self) -> None:
        """Raises DontCloseSpider until there is nothing left to read."""
        if not self._is_reading:
            if self.is_done or self.crawl.frontier.queue.is_full():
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
        origin = origin_of(page.url)
        robots = self.crawler.get_downloader_middleware(RobotsMiddleware)
        try:
            named = (await robots.robots_for(page)).sitemaps if robots else []
        except PageError as error:
            self.crawl.outcome.warn(f"cannot tell which sitemaps {origin} has: {error}")
            named = []
        referrer = f"{origin}/robots.txt" if named else None
        for written in named or ["/sitemap.xml"]:
            if url := resolve(written, f"{origin}/"):
                if named and not has_web_scheme(written):
                    self._relative[url] = written
                self._queue(page.side_request("sitemap", url)._replace(referrer=referrer))

    def _queue(self, sitemap: Visit) -> None:
        if sitemap.url not in self._known_files and self.crawl.scope.blacklist.allow(sitemap.url):
            self._known_files.add(sitemap.url)
            self._files.append(sitemap)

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
            nothing = Listed([], [])
            earlier = None if error.status in _GONE else self._memory.recall(sitemap.url)
            if earlier or sitemap.referrer or not await self._is_just_missing(sitemap, error):
                self._warn(sitemap, error, earlier)
                # Something is there, so it is broken although nothing names it.
                nothing = nothing if sitemap.referrer else nothing.with_slip(str(error))
            self.crawl.events.sitemap_read(sitemap, nothing, error)
            return bool(earlier and self._follow(earlier, sitemap))
        damage = PageError(listed.fault, 200) if listed.fault else None
        self.crawl.events.sitemap_read(sitemap, self._with_our_slips(listed, sitemap), damage)
        earlier = None
        if fault := listed.fault or self._fault_in_entries(sitemap, listed):
            earlier = self._memory.recall(sitemap.url)
            self._warn(sitemap, fault, earlier)
        else:
            self._memory.keep(sitemap.url, listed)
        added = [self._follow(each, sitemap) for each in (listed, earlier) if each]
        return any(added)

    def _with_our_slips(self, listed: Listed, sitemap: Visit) -> Listed:
        """With those that the file alone does not show."""
        if written := self._relative.get(sitemap.url):
            listed = listed.with_slip(f"robots.txt names it by a relative URL: {written}")
        local = (url for url in listed.pages + listed.sitemaps if is_loopback(host_of(url)))
        if url := next((url for url in local if not self.crawl.scope.holds(url, sitemap)), None):
            listed = listed.with_slip(f"it lists a URL on localhost: {url[:200]}")
        return listed

    def _follow(self, listed: Listed, sitemap: Visit) -> bool:
        for url in listed.sitemaps if sitemap.depth < MAX_NESTING else ():
            if self._may_read(url, sitemap):
                self._queue(sitemap.leading_to(url)._replace(kind="sitemap"))
        versions = dict.fromkeys(url for _, named in listed.versions for _, url in named)
        added = [self._add_page(url, sitemap) for url in (*listed.pages, *versions)]
        return any(added)

    async def _download(self, sitemap: Visit, **meta: Any) -> Listed:
        response = await self.fetch(
            Fetch(sitemap, stop_when=_is_refused), download_maxsize=MAX_SITEMAP_BYTES, **meta
        )
        if not 200 <= response.status < 300:
            raise HttpStatusError(f"HTTP {response.status}", response.status)
        return read_sitemap(response.body).resolved(response.url)

    async def _is_just_missing(self, guess: Visit, error: PageError) -> bool:
        """Many sites answer any unknown path with a page, or an error. So one more is tried."""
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

    def _fault_in_entries(self, sitemap: Visit, listed: Listed) -> str | None:
        if listed.sitemaps and sitemap.depth >= MAX_NESTING:
            return f"indexes are nested more than {MAX_NESTING} deep"
        entries = listed.pages + listed.sitemaps
        is_ours = any(self.crawl.scope.holds(url, sitemap) for url in listed.pages) or any(
            self._may_read(url, sitemap) for url in listed.sitemaps
        )
        if entries and not is_ours:
            return f"all its entries are on another host, such as {entries[0][:200]}"
        return None

    def _may_read(self, url: str, index: Visit) -> bool:
        return self.crawl.scope.holds(url, index) or host_of(url) == host_of(index.url)

    def _add_page(self, listed: str, sitemap: Visit) -> bool:
        url = self.crawl.scope.page_url(listed, sitemap)
        page = url and sitemap.leading_to(url)._replace(depth=1, found_by="sitemap")
        return bool(page and self.crawl.frontier.add(page))

    def _warn(self, sitemap: Visit, cause: object, earlier: Listed | None) -> None:
        instead = " (what it listed when it last worked is crawled)" if earlier else ""
        self.crawl.outcome.warn(f"cannot use the sitemap {sitemap.url}: {cause}{instead}")
