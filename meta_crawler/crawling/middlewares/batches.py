"""Hold pages back for a moment, so that they are worked on in batches.

Each stage's code then stays in the processor's caches from one page to the next, and a burst of
answers is not parsed all at once. The site is asked no faster: a page that waits here has already
given back its permit. Once two batches wait, a quick host is not asked until they are done.
"""

import asyncio
from collections import deque

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.fetch import visit_of

_SECONDS_TO_GATHER = 0.03
# The rounds of the event loop that a page takes from here through the pipelines, if none waits.
_ROUNDS_TO_WORK = 7
# A batch is parsed into trees of 4 to 13 times this size. Four times as much would save 4% of the
# CPU, for a sixth more memory.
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
        self._is_batch_at_work = False

    async def process_response(self, request: Request, response: Response) -> Response:
        if visit_of(request).handling.is_page:
            self._waiting.append((released := asyncio.Event(), len(response.body)))
            self._bytes += len(response.body)
            if self._bytes > 2 * _MOST_BYTES:
                self._has_room.clear()
            self._plan_release()
            await released.wait()
        return response

    def _plan_release(self) -> None:
        if self._is_batch_at_work:
            return
        enough = min(self._enough_pages, len(self.crawler.engine.downloader.active))
        is_full = len(self._waiting) >= enough or not self._has_room.is_set()
        if is_full or not self._timer:
            if self._timer:
                self._timer.cancel()
            seconds = 0 if is_full else _SECONDS_TO_GATHER
            self._timer = asyncio.get_running_loop().call_later(seconds, self._release)

    def _release(self) -> None:
        # A page that is larger than a batch goes alone.
        room = max(_MOST_BYTES, self._waiting[0][1])
        while self._waiting and self._waiting[0][1] <= room:
            released, size = self._waiting.popleft()
            self._bytes -= size
            room -= size
            released.set()
        if not self._waiting:
            self._has_room.set()
        self._timer = None
        self._let_work(_ROUNDS_TO_WORK)

    def _let_work(self, rounds: int) -> None:
        """Hold the next batch back until this one has let go of its trees."""
        self._is_batch_at_work = rounds > 0
        if rounds:
            asyncio.get_running_loop().call_soon(self._let_work, rounds - 1)
        elif self._waiting:
            self._release()
