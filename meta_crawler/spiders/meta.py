"""The spider follows links and yields a MetaItem for each page. Components do the rest."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from itertools import count
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule
from twisted.python.failure import Failure

from meta_crawler.crawling import scrapyd
from meta_crawler.crawling.configuration import configure
from meta_crawler.crawling.context import CrawlContext, request_for
from meta_crawler.crawling.discovery.links import PageLinkExtractor
from meta_crawler.crawling.discovery.session_ids import SessionIdFinder
from meta_crawler.crawling.failures import item_for_failure
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.job import Job
from meta_crawler.crawling.middlewares.parse import parse
from meta_crawler.items import MetaItem, page_from_spider
from meta_crawler.net.urls import host_of
from meta_crawler.options.table import crawl_options


class MetaSpider(CrawlSpider):
    name = "meta"

    def __init__(self, crawl: CrawlContext, **from_scrapyd: Any) -> None:
        self.crawl = crawl
        self._links = PageLinkExtractor(crawl)
        self.rules = [*self.rules, Rule(self._links, follow=True, process_request=self._to_page)]
        super().__init__(**from_scrapyd)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *jobs: Job, **arguments: Any) -> Self:
        """It takes the job that `runner` gives it, or else the options as spider arguments."""
        given = dict(jobs[0].options if jobs else arguments)
        from_scrapyd = scrapyd.take_job_arguments(given)
        job, options = jobs[0] if jobs else Job(given), crawl_options(given, crawler.settings)
        configure(crawler.settings, job, options)
        crawl = CrawlContext(crawler, job, options)
        return super().from_crawler(crawler, crawl, **from_scrapyd)

    async def start(self) -> AsyncIterator[Request]:
        options = self.crawl.options
        urls = list(dict.fromkeys(start.url for start in options.url))
        for url in urls:
            self.crawl.admit(url)
        # `limit` means the first so many.
        for url in urls if options.limit else _host_by_host(urls):
            yield self.page_request(Visit.starting_at(url))

    @cached_property
    def _session_ids(self) -> SessionIdFinder:
        return SessionIdFinder(self.crawler)

    def page_request(self, visit: Visit) -> Request:
        return request_for(visit, callback=self.parse, errback=self.parse_failure)

    def _to_page(self, request: Request, response: Response) -> Request:
        request.callback, request.errback = self.parse, self.parse_failure
        return self._links.attach_visit(request, response)

    async def parse(self, response: Response, **_: Any) -> AsyncIterator[Request | MetaItem]:
        meta = response.meta
        if "document" not in meta:
            # Another callback has handed its response on, as `scrapy parse` does.
            meta["visit"] = meta["visit"]._replace(kind="page")
            meta["document"] = parse(response)
        await self._links.find(response, self._session_ids)
        # Links first: once its item is written, a page counts as done.
        async for request in self.parse_with_rules(response, None, {}):
            yield request
        document = meta.pop("document")
        if not self.crawl.options.render and document.is_empty_shell():
            self.crawl.outcome.count("empty_shells")
        item = MetaItem(meta["visit"], self.crawl.crawled_at, response.status, document)
        item["rendered"] = meta.get("rendered")
        item["content_type"] = document.headers.media_type or "text/html"
        page_from_spider.set(item)
        yield item

    def parse_failure(self, failure: Failure) -> Iterator[MetaItem]:
        visit = failure.request.meta["visit"]  # type: ignore[attr-defined]
        if item := item_for_failure(self.crawl, visit, failure.value):
            page_from_spider.set(item)
            yield item


def _host_by_host(urls: list[str]) -> list[str]:
    """Each host's first URL, then each one's second: a sorted list would wait on one at a time."""
    turns: dict[str, Iterator[int]] = defaultdict(count)
    return sorted(urls, key=lambda url: next(turns[host_of(url)]))
