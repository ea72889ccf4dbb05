"""A progress bar, on a terminal only."""

import asyncio
import sys

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component

_PAGES = "pages found"


class ProgressBar(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        feeds = crawler.settings.getdict("FEEDS")
        shares_the_screen = "stdout:" in feeds and sys.stdout.isatty()
        if not crawler.settings.getbool("META_SUMMARY") or not sys.stderr.isatty():
            raise NotConfigured
        if shares_the_screen:
            raise NotConfigured
        from meta_crawler.terminal.progress import progress_bar

        self._bar = progress_bar("{task.description}")
        self._task = self._bar.add_task(_PAGES, total=len(self.crawl.options.url), failures=0)
        crawler.signals.connect(self._bar.start, signals.spider_opened)
        crawler.signals.connect(self._advance_soon, crawl_signals.page_recorded)
        crawler.signals.connect(self._show_checks, crawl_signals.url_checked)
        crawler.signals.connect(self._bar.stop, signals.spider_closed)

    def _advance_soon(self) -> None:
        """Move the bar on, once the recorded page's links have joined the frontier."""
        asyncio.get_running_loop().call_soon(self._advance)

    def _advance(self) -> None:
        outcome = self.crawl.outcome
        done = outcome.records
        total = (
            done + self.crawl.frontier.queue.waiting() + len(self.crawler.engine.downloader.active)
        )
        total = min(total, self.crawl.options.limit or total)
        self._bar.update(
            self._task,
            description=_PAGES,
            completed=done,
            total=total,
            failures=outcome.total("failures"),
        )

    def _show_checks(self) -> None:
        done, total = map(self.crawl.outcome.total, ("checks", "checks_due"))
        self._bar.update(self._task, description="files and links", completed=done, total=total)
