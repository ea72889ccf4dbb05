"""What the components of one crawl share, and the base that gives it to them."""

import asyncio
import hashlib
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, NotConfigured
from scrapy.http import Response
from twisted.python.failure import Failure

from meta_crawler.crawling.actions import ActionGuard
from meta_crawler.crawling.discovery.scope import Scope
from meta_crawler.crawling.fetch import Fetch
from meta_crawler.crawling.frontier.frontier import Frontier
from meta_crawler.crawling.frontier.queues import LocalQueue, VisitQueue
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.job import Job
from meta_crawler.crawling.login.credentials import Credentials
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.crawling.page_store import PageStore
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.net.async_client import AsyncClient
from meta_crawler.net.cookies import CookieJar
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import site_key
from meta_crawler.options.table import Options
from meta_crawler.records.types import timestamp

_POLL_SECONDS = 0.1
_FEWEST_CONNECTIONS = 128


class Skipped(IgnoreRequest):
    """Ends a visit without a record. The message, if any, is what the summary counts it as."""


class Abandoned(IgnoreRequest):
    """Leaves a visit undone, because the crawl is closing."""


class CrawlContext:
    def __init__(self, crawler: Crawler, job: Job, options: Options) -> None:
        self.job = job
        self.options = options
        # Crawls with the same start URLs continue one another, whatever their other options.
        starts = "\n".join(start.url for start in options.url)
        key = hashlib.sha256(starts.encode()).hexdigest()[:16]
        self.store = PageStore(options.state, key) if options.state else None
        self.crawled_at = self.store.crawled_at if self.store else timestamp()
        queue: VisitQueue = LocalQueue(options.limit, options.depth)
        if options.redis:
            from meta_crawler.crawling.frontier.redis_link import RedisLink
            from meta_crawler.crawling.frontier.shared import RedisQueue

            link = RedisLink(crawler.settings, options, key)
            queue, self.crawled_at = RedisQueue(link, self), link.crawled_at
        self.frontier = Frontier(queue)
        self.scope = Scope(options)
        self.outcome = Outcome(crawler)
        self.credentials = Credentials(options, crawler.settings)
        self.actions = ActionGuard(
            self.credentials, self.outcome, self.send_signal, is_on=not options.follow_actions
        )
        self.cookies = CookieJar()
        self.has_room_for_answers = asyncio.Event()
        self.has_room_for_answers.set()
        self.origins_down: set[str] = set()
        self._crawler = crawler
        self._closing: asyncio.Task[None] | None = None

    @cached_property
    def client(self) -> AsyncClient:
        """The crawl's HTTP client, which the download handler closes."""
        at_once = self._crawler.settings.getint("CONCURRENT_REQUESTS")
        return AsyncClient(connections=max(_FEWEST_CONNECTIONS, 2 * at_once))

    def start_for(self, url: str) -> Visit:
        """The start whose login and reach hold for a URL that no page of the crawl led to."""
        return Visit.starting_at(self._start_urls.get(site_key(url), self.options.url[0].url))

    @cached_property
    def _start_urls(self) -> dict[str, str]:
        return {site_key(start.url): start.url for start in self.options.url}

    def send_signal(self, signal: object, **arguments: object) -> None:
        """Send one of `crawl_signals`. A listener's error, which Scrapy only logs, is fatal."""
        for _, result in self._crawler.signals.send_catch_log(signal, **arguments):
            if isinstance(result, Failure):
                self.fail(
                    MetaCrawlerError(f"a component failed with {result.value!r}: see the log")
                )

    def fail(self, error: MetaCrawlerError) -> None:
        """End the crawl now. The first error is the one reported."""
        self.outcome.note_error(error)
        if not self._closing:
            self._closing = asyncio.create_task(self._close())

    async def _close(self) -> None:
        engine = self._crawler.engine
        if engine and engine.spider:
            await engine.close_spider_async(reason="failed", mode="fast", error=True)


class CrawlingSpider(Protocol):
    crawl: CrawlContext
    rules: Sequence[Any]

    def page_request(self, visit: Visit) -> Request: ...

    def parse(self, response: Response) -> Any: ...


def crawl_of(crawler: Crawler) -> CrawlContext:
    return cast(CrawlingSpider, crawler.spider).crawl


class WakeUp(Request):
    """A request that the scheduler drops. It only makes the engine look for work."""


def headers_of(response: Response) -> Headers:
    return Headers((name, value) for name, values in response.headers.items() for value in values)


class Component:
    """A middleware, extension or pipeline of this project. It stays out of other spiders' way."""

    def __init__(self, crawler: Crawler) -> None:
        if not isinstance(getattr(crawler.spider, "crawl", None), CrawlContext):
            raise NotConfigured
        self.crawler = crawler
        self.spider = cast(CrawlingSpider, crawler.spider)
        self.crawl = self.spider.crawl

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def is_closing(self) -> bool:
        return bool(self.crawl.outcome.error) or not self.crawler.engine.running

    def wake_engine(self) -> None:
        """Make the engine look for work now. Left alone, it looks every 5 s."""
        if not self.is_closing:
            self.crawler.engine.crawl(WakeUp("data:,"))

    async def pause(self, seconds: float) -> None:
        """Sleep, or raise Abandoned as soon as the crawl is closing."""
        end = time.monotonic() + seconds
        while not self.is_closing:
            if (left := end - time.monotonic()) <= 0:
                return
            await asyncio.sleep(min(left, _POLL_SECONDS))
        raise Abandoned

    async def fetch(self, fetch: Fetch, **meta: Any) -> Response:
        """The answer, from outside the queue. Raises PageError or Abandoned."""
        return await self.send(fetch.request(meta))

    async def send(self, request: Request) -> Response:
        try:
            return await self.crawler.engine.download_async(request)
        except (DownloadCancelledError, RuntimeError):
            if self.is_closing:
                raise Abandoned from None
            raise
