"""Hold pages back for a moment, so that they are worked on in batches.

Each stage's code then stays in the processor's caches from one page to the next, and a burst of
answers is not parsed all at once. The site is asked no faster: a page that waits here has already
given back its permit. While more than a batch waits, no more is downloaded.
"""

import asyncio
from collections import deque

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component
from meta_crawler.crawling.fetch import visit_of

_SECONDS_TO_GATHER = 0.03
_MOST_SECONDS_FOR_RECORDS = 0.2
# A batch is parsed into trees of 4 to 13 times this size.
_MOST_BYTES = 800_000


class BatchMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # A waiting page still counts among these, so most are left for downloads.
        self._enough_pages = crawler.settings.getint("CONCURRENT_REQUESTS") // 3
        self._waiting: deque[tuple[asyncio.Event, int]] = deque()
        self._bytes = 0
        self._timer: asyncio.Handle | None = None
        self._has_room = self.crawl.has_room_for_answers
        # What does not fit in a batch waits for this many more records.
        self._records_due = 0
        crawler.signals.connect(self._note_record, crawl_signals.page_recorded)

    async def process_response(self, request: Request, response: Response) -> Response:
        if visit_of(request).handling.is_page:
            self._waiting.append((released := asyncio.Event(), len(response.body)))
            self._bytes += len(response.body)
            if self._bytes > _MOST_BYTES:
                self._has_room.clear()
            if not self._records_due and self._is_full():
                self._release_in(0)
            elif not self._timer:
                self._release_in(_SECONDS_TO_GATHER)
            await released.wait()
        return response

    def _is_full(self) -> bool:
        enough = min(self._enough_pages, len(self.crawler.engine.downloader.active))
        return len(self._waiting) >= enough or self._bytes >= _MOST_BYTES

    def _release_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._release)

    def _release(self) -> None:
        released, room = 0, _MOST_BYTES
        while self._waiting and (self._waiting[0][1] <= room or not released):
            waiter, size = self._waiting.popleft()
            self._bytes -= size
            room -= size
            waiter.set()
            released += 1
        self._timer, self._records_due = None, 0
        if self._bytes <= _MOST_BYTES:
            self._has_room.set()
        if self._waiting:
            # Some pages give no record, or only after rendering.
            self._records_due = released // 2 + 1
            self._release_in(_MOST_SECONDS_FOR_RECORDS)

    def _note_record(self) -> None:
        if self._records_due:
            self._records_due -= 1
            if not self._records_due:
                self._release_in(0)
