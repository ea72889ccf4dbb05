"""Ask each host no faster than it allows: Crawl-delay, Retry-After, and slowing down when told."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.errors import HttpStatusError
from meta_crawler.net.dates import retry_after
from meta_crawler.net.urls import host_of

MAX_RETRY_AFTER = 600

_BUSY = frozenset({429, 503})
_ATTEMPTS = 8
# A 503 that names no time to come back is as often a broken page as a busy site.
_ATTEMPTS_AT_BARE_503 = {False: 4, True: 6}
_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.5, 30.0
_FIRST_GAP, _LONGEST_GAP = 0.025, 2.0
_LONGEST_GAP_FOR_BROKEN_PAGES = 0.06


@dataclass
class _Host:
    slots: asyncio.Semaphore
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The time between requests that the host's refusals have taught.
    gap: float = 0
    last_sent: float = 0
    last_refused: float = 0
    refusals_in_a_row: int = 0
    paused_until: float = 0
    # Whether a page that was refused has later been served.
    has_relented: bool = False
    refusal: HttpStatusError | None = None

    def refused(self, sent: float, status: int) -> None:
        # Requests that were under way together are refused together, and count as one refusal.
        if sent > self.last_refused:
            # Nothing but 503 means an outage, which says nothing of the rate.
            if status == 429 or not self.refusals_in_a_row:
                self.gap = min(max(2 * self.gap, _FIRST_GAP), _LONGEST_GAP)
            self.refusals_in_a_row += 1
            self.last_refused = time.monotonic()

    def answered(self, sent: float) -> None:
        if sent > self.last_refused:
            self.refusals_in_a_row = 0
        self.gap *= 0.9 if self.gap > 0.25 else 0.98 if self.gap > 0.002 else 0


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
        if "not_before" in request.meta:
            await self.pause(request.meta["not_before"] - time.monotonic())
        await host.slots.acquire()
        request.meta["turn"] = host, 0.0
        async with host.queue:
            await self.pause(0)
            while (wait := self._next_turn(host, request) - time.monotonic()) > 0:
                await self.pause(wait)
            host.last_sent = time.monotonic()
        request.meta["turn"] = host, host.last_sent

    def _next_turn(self, host: _Host, request: Request) -> float:
        if host.refusal:
            raise HttpStatusError(str(host.refusal), host.refusal.status)
        if delay := request.meta.get("crawl_delay", 0):
            delay *= self.crawl.frontier.workers()
        return max(host.paused_until, host.last_sent + max(host.gap, delay))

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
        if response.status not in _BUSY:
            host.answered(sent)
            host.has_relented |= "refusals" in request.meta
            return response
        return self._after_refusal(host, sent, request, response)

    def _after_refusal(
        self, host: _Host, sent: float, request: Request, response: Response
    ) -> Request | Response:
        status = response.status
        asked = retry_after(headers_of(response))
        if asked is not None and asked > MAX_RETRY_AFTER:
            host.refusal = HttpStatusError(
                f"HTTP {status}, with a Retry-After of more than {MAX_RETRY_AFTER} s", status
            )
            return response
        refusals = request.meta.get("refusals", 0) + 1
        is_bare_503 = status == 503 and asked is None
        if not is_bare_503 or refusals == 1:
            host.refused(sent, status)
        # Until a second try has worked here, such a page is more likely broken than the site busy.
        seems_broken = is_bare_503 and not host.has_relented
        if seems_broken:
            host.gap = min(host.gap, _LONGEST_GAP_FOR_BROKEN_PAGES)
        streak = max(refusals, host.refusals_in_a_row)
        is_last = streak >= (_ATTEMPTS_AT_BARE_503[host.has_relented] if is_bare_503 else _ATTEMPTS)
        if asked is None:
            asked = 0 if is_last else min(_FIRST_BACKOFF * 2 ** (streak - 1), _LONGEST_BACKOFF)
        not_before = time.monotonic() + asked
        if not is_bare_503 or (refusals == 1 and not seems_broken):
            host.paused_until = max(host.paused_until, not_before)
        if is_last or request.meta.get("dont_retry"):
            return response
        return request.replace(meta=request.meta | {"refusals": refusals, "not_before": not_before})
