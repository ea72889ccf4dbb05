"""Hold pages back for a moment, so that they are worked on together.

Each stage's code then stays in the processor's caches from one page to the next. The site is asked
no faster: a page that waits here has already given up its turn.
"""

import asyncio

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Component

_LONGEST_WAIT = 0.03
# All of a batch is parsed at once, into trees of several times this size.
_MOST_BYTES = 3_500_000


class _Batch:
    def __init__(self) -> None:
        self.pages = self.bytes = 0
        self.is_due = asyncio.Event()
        asyncio.get_running_loop().call_later(_LONGEST_WAIT, self.is_due.set)


class BatchMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # A waiting page still counts among these, so most are left for downloads.
        self._most_pages = crawler.settings.getint("CONCURRENT_REQUESTS") // 3
        self._batch: _Batch | None = None

    async def process_response(self, request: Request, response: Response) -> Response:
        if not request.meta["visit"].policy.is_page:
            return response
        if not self._batch or self._batch.is_due.is_set():
            self._batch = _Batch()
        batch = self._batch
        batch.pages += 1
        batch.bytes += len(response.body)
        most_pages = min(self._most_pages, len(self.crawler.engine.downloader.active))
        if batch.pages >= most_pages or batch.bytes >= _MOST_BYTES:
            batch.is_due.set()
        await batch.is_due.wait()
        return response
