"""Keep this process in step with the other workers, from its first page to its last."""

import asyncio
from typing import cast

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.extensions.feedexport import FeedSlot

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component
from meta_crawler.crawling.extensions.sitemaps import Sitemaps
from meta_crawler.crawling.feeds.storage import FileStorage
from meta_crawler.crawling.frontier.shared import RedisQueue
from meta_crawler.items import MetaItem

_BEAT_SECONDS = 0.1


class Worker(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._queue = cast(RedisQueue, self.crawl.frontier.queue)
        self._sitemaps: Sitemaps | None = None
        self._beating: asyncio.Task[None] | None = None
        crawler.signals.connect(self._note_feeds, signals.feed_slots_initialized)
        crawler.signals.connect(self._begin, signals.engine_started)
        crawler.signals.connect(self._note_page, crawl_signals.page_recorded)
        crawler.signals.connect(self._stay_or_close, signals.spider_idle)
        crawler.signals.connect(self._leave, signals.engine_stopped)

    def _note_feeds(self, slots: list[FeedSlot]) -> None:
        self._queue.saves_at_once = all(
            isinstance(slot.storage, FileStorage) and slot.storage.streams for slot in slots
        )

    def _begin(self) -> None:
        self._sitemaps = self.crawler.get_extension(Sitemaps)
        if self._sitemaps:
            # That this worker is idle does not mean that links have run out.
            self.crawler.signals.disconnect(self._sitemaps.read_more, signals.spider_idle)
        self._beating = asyncio.create_task(self._beat())

    async def _beat(self) -> None:
        engine = self.crawler.engine
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            self._queue.beat()
            if not engine.needs_backout():
                self.wake_engine()

    def _note_page(self, page: MetaItem) -> None:
        if page.is_read:
            self._queue.note_read(page.visit)

    def _stay_or_close(self) -> None:
        duty = self._queue.duty()
        if duty == "wait" or (duty == "lead" and not self._finish()):
            raise DontCloseSpider
        # Among workers, the start has failed only if it has for all.
        self.crawl.outcome.start_error = self._queue.start_error()

    def _finish(self) -> bool:
        if self._sitemaps:
            for page in self._queue.a_page_of_each_site():
                self._sitemaps.note_site(page)
            self._sitemaps.read_more()
        return self._queue.end_crawl()

    def _leave(self) -> None:
        """Leave the shared crawl. By now the feeds are in place, unless there is an error."""
        if self._beating:
            self._beating.cancel()
        self._queue.leave(saved=self.crawl.outcome.is_whole)
