"""Ask each host no faster than it allows: Crawl-delay, Retry-After, and slowing down when told."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.fetch import FETCH, Fetch, fetch_of
from meta_crawler.crawling.host_pace import BUSY, HostPace, Permit
from meta_crawler.errors import HttpStatusError
from meta_crawler.net.dates import retry_after
from meta_crawler.net.urls import host_of

MAX_RETRY_AFTER = 600
# A slower host is asked while pages wait for the CPU, which would otherwise then wait for it.
_QUICK_SECONDS = 0.02


@dataclass
class _Host:
    slots: asyncio.Semaphore
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    pace: HostPace = field(default_factory=HostPace)
    refusal: HttpStatusError | None = None
    is_quick: bool = False


class PaceMiddleware(Component):
    """Holds each request until its host may be asked. It is last, so it is then sent at once."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        slots = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._hosts: dict[str, _Host] = defaultdict(lambda: _Host(asyncio.Semaphore(slots)))
        crawler.signals.connect(self._left_downloader, signals.request_left_downloader)

    async def process_request(self, request: Request) -> None:
        fetch = fetch_of(request)
        if not fetch.visit.handling.is_paced:
            return
        host = self._host_of(fetch)
        if fetch.refusals:
            await self.pause(fetch.refusals.not_before - time.monotonic())
        await host.slots.acquire()
        fetch.permit = Permit(host.slots)
        if host.is_quick:
            await self.crawl.has_room_for_answers.wait()
        async with host.queue:
            await self.pause(0)
            while (wait := self._next_time(host, fetch.crawl_delay) - time.monotonic()) > 0:
                await self.pause(wait)
            host.pace.sent(now := time.monotonic())
        fetch.permit = Permit(host.slots, now)

    def _host_of(self, fetch: Fetch) -> _Host:
        return self._hosts[host_of(fetch.visit.url).removeprefix("www.")]

    def _next_time(self, host: _Host, crawl_delay: float) -> float:
        if host.refusal:
            raise HttpStatusError(str(host.refusal), host.refusal.status)
        return host.pace.next_time(crawl_delay * self.crawl.frontier.queue.workers())

    def process_exception(self, request: Request, exception: Exception) -> None:
        _give_back_permit(request)

    def _left_downloader(self, request: Request) -> None:
        """Give back the permit of a cancelled download, which reaches no middleware."""
        if self.is_closing:
            _give_back_permit(request)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if not (permit := _give_back_permit(request)):
            return response
        fetch = fetch_of(request)
        host, sent, status, earlier = (
            self._host_of(fetch),
            permit.sent,
            response.status,
            fetch.refusals,
        )
        if fetch.visit.handling.is_page:
            host.is_quick |= request.meta.get("download_latency", 0) < _QUICK_SECONDS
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
        fetch.refusals = refusals
        return request.copy()


def _give_back_permit(request: Request) -> Permit | None:
    # A request that is refused for its scheme has none.
    if not ((fetch := request.meta.get(FETCH)) and fetch.permit):
        return None
    permit: Permit = fetch.permit
    fetch.permit = None
    permit.slots.release()
    return permit
