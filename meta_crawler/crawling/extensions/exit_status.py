"""Decide whether the crawl succeeded."""

import asyncio

from scrapy import signals
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler

from meta_crawler.crawling.context import Component
from meta_crawler.errors import CrawlInterruptedError

_WATCH_SECONDS = 0.1


class ExitStatus(Component):
    """Gives the verdict. As the first extension, it does so before the feeds are put in place."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._watch: asyncio.Task[None] | None = None
        crawler.signals.connect(self._start_watching, signals.engine_started)
        crawler.signals.connect(self._judge, signals.spider_closed)

    def _start_watching(self) -> None:
        self._watch = asyncio.create_task(self._hurry_closing())

    async def _hurry_closing(self) -> None:
        """Cancel downloads once the crawl is closing, or a slow one would keep Ctrl-C waiting."""
        while self.crawler.engine.state in (EngineState.STARTING, EngineState.RUNNING):
            await asyncio.sleep(_WATCH_SECONDS)
        await asyncio.sleep(_WATCH_SECONDS)
        self._watch = None
        await self.crawler.engine.close_spider_async(reason="shutdown", mode="fast")

    def _judge(self, reason: str) -> None:
        if self._watch:
            self._watch.cancel()
        outcome = self.crawl.outcome
        if outcome.error:
            return
        # Scrapy's CLOSESPIDER_* settings are limits that the user chose.
        if reason != "finished" and not reason.startswith("closespider_"):
            cause = "" if reason == "shutdown" else f" ({reason})"
            outcome.note_error(CrawlInterruptedError(f"the crawl was interrupted{cause}"))
        elif outcome.start_error and not outcome.total("pages"):
            # A list of pages that are gone has still been checked. One that got no answer has not.
            outcome.note_error(outcome.start_error, is_whole=outcome.total("answered_starts") > 0)
        elif reason != "finished" and not outcome.records:
            outcome.note_error(CrawlInterruptedError(f"{reason.upper()} came before any page"))
        elif reason != "finished" and not reason.endswith("count"):
            # Unlike a count, these cut a crawl only on a night when the site is slow.
            outcome.warn(f"{reason.upper()} ended the crawl, so pages may be missing")
