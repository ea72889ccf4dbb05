"""Scrapy's scheduler, over the frontier."""

from collections import deque
from typing import Any

from scrapy import Request, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.python.failure import Failure

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component, WakeUp
from meta_crawler.crawling.discovery.unread import tell_of
from meta_crawler.crawling.fetch import FETCH, RULE_KEYS, Fetch, fetch_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.custom import web_url
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.items import current_page

# What the spider and its rules put in the meta of a page's first request.
_OWN_META = frozenset({FETCH, "verbatim_url", *RULE_KEYS})


class VisitScheduler(Component, BaseScheduler):
    """Pages wait in the frontier, as visits. Any other request goes ahead of them, as it is.

    So does a visit under way, which is back for a redirect or another try.
    """

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._frontier = self.crawl.frontier
        self._ready: deque[Request] = deque()
        filter_class = load_object(crawler.settings["DUPEFILTER_CLASS"])
        self._dupefilter = build_from_crawler(filter_class, crawler)
        crawler.signals.connect(self._written, signals.item_scraped)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._broke, signals.item_error)
        crawler.signals.connect(self._broke, signals.spider_error)
        crawler.signals.connect(self._finish_stranded, signals.spider_idle)

    def close(self, reason: str) -> None:
        tell_of(self._frontier.unread(), self.crawl.outcome)

    def has_pending_requests(self) -> bool:
        # Waiting pages may depend on stranded visits, which only an idle engine brings to light.
        return bool(self._ready) or (
            not self._frontier.is_busy and self._frontier.queue.waiting() > 0
        )

    def _finish_stranded(self) -> None:
        """End the visits whose requests a user's component has swallowed, or swapped for others."""
        if self._frontier.is_busy:
            self._frontier.finish_all()
            self.wake_engine()
            raise DontCloseSpider

    def enqueue_request(self, request: Request) -> bool:
        if isinstance(request, WakeUp):
            return False
        fetch: Fetch | None = request.meta.get(FETCH)
        if fetch and (fetch.is_taken or not fetch.visit.handling.is_page):
            self._ready.append(request)
        elif fetch or request.callback in (None, self.spider.parse):
            return self._enqueue_page(request, fetch.visit if fetch else None)
        elif request.dont_filter or not self._dupefilter.request_seen(request):
            self._ready.append(request)
        else:
            return False
        return True

    def _enqueue_page(self, request: Request, visit: Visit | None) -> bool:
        """Whether a page was queued. A user's component may have made or changed its request."""
        is_start = visit and visit.found_by == "start" and visit.url == request.url
        url = visit.url if visit and visit.url == request.url else web_url(request)
        visit = self._with_changes(
            visit._replace(url=url) if visit else Visit.starting_at(url), request
        )
        if visit.rule is not None:
            self._frontier.add_link(visit)
        elif is_start or not self._frontier.has_met(url):
            self._frontier.add(visit)
        elif request.dont_filter or request.method != "GET":
            self._ready.append(self._request(visit))
        else:
            return False
        return True

    def _with_changes(self, visit: Visit, request: Request) -> Visit:
        """The visit, with what users added to its request, which is made anew when it is taken."""
        changes: dict[str, Any] = {
            name: value for name in ("cookies", "cb_kwargs") if (value := getattr(request, name))
        }
        if request.headers:
            changes["headers"] = request.headers.to_tuple_list()
        if request.method != "GET":
            changes |= {"method": request.method, "body": request.body}
        if request.callback not in (None, self.spider.parse):
            changes["callback"] = request.callback
        if not request.meta.keys() <= _OWN_META:
            changes["meta"] = {k: v for k, v in request.meta.items() if k not in _OWN_META}
        return visit._replace(request_changes=changes) if changes else visit

    def next_request(self) -> Request | None:
        if self._ready:
            return self._ready.popleft()
        visit = self._frontier.take()
        return self._request(visit) if visit else None

    def _request(self, visit: Visit) -> Request:
        request = self.spider.page_request(visit)
        if changes := visit.request_changes:
            request = request.replace(**{**changes, "meta": changes.get("meta", {}) | request.meta})
        fetch_of(request).is_taken = True
        return request

    def _written(self) -> None:
        if page := current_page.get():
            self.crawl.outcome.count("pages" if page.is_read else "failures")
            self.crawl.send_signal(crawl_signals.page_recorded, page=page)
            if not self.crawl.outcome.error:
                self._frontier.finish(page.visit, recorded=True)
        else:
            self.crawl.outcome.count("other_items")

    def _dropped(self) -> None:
        if page := current_page.get():
            self._frontier.finish(page.visit, recorded=False)

    def _broke(self, failure: Failure) -> None:
        """Fail the crawl, since a fault in a pipeline or callback has lost a page."""
        self.crawl.fail(MetaCrawlerError(f"a page was lost to {failure.value!r}: see the log"))
