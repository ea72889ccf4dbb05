"""Ask each host no faster than it allows: Crawl-delay, Retry-After, and slowing down when told."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.host_pace import BUSY, HostPace
from meta_crawler.errors import HttpStatusError
from meta_crawler.net.dates import retry_after
from meta_crawler.net.urls import host_of

MAX_RETRY_AFTER = 600


@dataclass
class _Host:
    slots: asyncio.Semaphore
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    pace: HostPace = field(default_factory=HostPace)
    refusal: HttpStatusError | None = None


class PaceMiddleware(Component):
    """It comes last, so that a request which has had its turn is sent at once."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        slots = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._hosts: dict[str, _Host] = defaultdict(lambda: _Host(asyncio.Semaphore(slots)))
        crawler.signals.connect(self._left_downloader, signals.request_left_downloader)

    async def process_request(self, request: Request) -> None:
        if not request.meta["visit"].policy.is_paced:
            return
        host = self._hosts[host_of(request.meta["visit"].url).removeprefix("www.")]
        if refusals := request.meta.get("refusals"):
            await self.pause(refusals.not_before - time.monotonic())
        await host.slots.acquire()
        request.meta["turn"] = host, 0.0
        async with host.queue:
            await self.pause(0)
            while (wait := self._next_turn(host, request) - time.monotonic()) > 0:
                await self.pause(wait)
            host.pace.sent(now := time.monotonic())
        request.meta["turn"] = host, now

    def _next_turn(self, host: _Host, request: Request) -> float:
        if host.refusal:
            raise HttpStatusError(str(host.refusal), host.refusal.status)
        if delay := request.meta.get("crawl_delay", 0):
            delay *= self.crawl.frontier.queue.workers()
        return host.pace.next_turn(delay)

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._end_turn(request)

    def _left_downloader(self, request: Request) -> None:
        """A cancelled download reaches no middleware, and would leave others waiting for ever."""
        if self.is_closing:
            self._end_turn(request)

    def _end_turn(self, request: Request) -> None:
        if "turn" in request.meta:
            request.meta.pop("turn")[0].slots.release()

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if "turn" not in request.meta:
            return response
        host, sent = request.meta.pop("turn")
        host.slots.release()
        status, earlier = response.status, request.meta.get("refusals")
        if status not in BUSY:
            host.pace.answered(sent, earlier)
            return response
        asked = retry_after(headers_of(response))
        if asked is not None and asked > MAX_RETRY_AFTER:
            host.refusal = HttpStatusError(
                f"HTTP {status}, with a Retry-After of more than {MAX_RETRY_AFTER} s", status
            )
            return response
        refusals = host.pace.refused(sent, time.monotonic(), status, asked, earlier)
        if not refusals or request.meta.get("dont_retry"):
            return response
        return request.replace(meta=request.meta | {"refusals": refusals})
