"""Scrapy's scheduler, over the frontier."""

from collections import deque

from scrapy import Request, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from meta_crawler.crawling.context import Component
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.items import MetaItem


class VisitScheduler(Component, BaseScheduler):
    """A request marked `taken` is a visit under way, back for a redirect or another try."""

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._frontier = self.crawl.frontier
        self._continuing: deque[Request] = deque()
        crawler.signals.connect(self._written, signals.item_scraped)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._broke, signals.item_error)
        crawler.signals.connect(self._broke, signals.spider_error)

    def has_pending_requests(self) -> bool:
        return bool(self._continuing) or self._frontier.waiting() > 0

    def enqueue_request(self, request: Request) -> bool:
        if "visit" not in request.meta:
            return False
        if request.meta.get("taken"):
            self._continuing.append(request)
        else:
            self._frontier.add(request.meta["visit"])
        return True

    def next_request(self) -> Request | None:
        if self._continuing:
            return self._continuing.popleft()
        if not (visit := self._frontier.take()):
            return None
        request = self.spider.page_request(visit)
        request.meta["taken"] = True
        return request

    def _written(self, item: MetaItem) -> None:
        if not self.crawl.outcome.error:
            self._frontier.settle(item.visit, recorded=True)

    def _dropped(self, item: MetaItem) -> None:
        self._frontier.settle(item.visit, recorded=False)

    def _broke(self, failure: Failure, response: Response) -> None:
        """A fault in a pipeline or callback loses a page, and that may not pass for success."""
        self.crawl.fail(MetaCrawlerError(f"a page was lost to {failure.value!r}: see the log"))
