"""The spider follows links and yields a MetaItem for each page. Components do the rest."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule
from twisted.python.failure import Failure

from meta_crawler.crawling import wiring
from meta_crawler.crawling.context import CrawlContext, request_for
from meta_crawler.crawling.discovery.links import PageLinkExtractor
from meta_crawler.crawling.failures import item_for_failure
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.items import MetaItem
from meta_crawler.options.table import crawl_options


class MetaSpider(CrawlSpider):
    name = "meta"

    def __init__(self, crawl: CrawlContext, **from_scrapyd: Any) -> None:
        self.crawl = crawl
        links = PageLinkExtractor(crawl, crawl.options.blacklist, crawl.options.required)
        self.rules = [Rule(links, follow=True, process_request=links.attach_visit)]
        super().__init__(**from_scrapyd)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: Any) -> Self:
        from_scrapyd = {name: arguments.pop(name) for name in ("_job",) if name in arguments}
        options = crawl_options(arguments, crawler.settings)
        crawl = wiring.prepare(crawler, options)
        return super().from_crawler(crawler, crawl, **from_scrapyd)

    async def start(self) -> AsyncIterator[Request]:
        unseen = [start.url for start in self.crawl.options.url if self.crawl.admit(start.url)]
        for url in unseen:
            yield self.page_request(Visit.starting_at(url))

    def page_request(self, visit: Visit) -> Request:
        return request_for(visit, callback=self.parse_page, errback=self.parse_failure)

    async def parse_page(self, response: Response) -> AsyncIterator[Request | MetaItem]:
        # Links first: once its item is written, a page counts as done.
        async for request in self.parse_with_rules(response, None, {}):
            yield request
        meta = response.meta
        item = MetaItem(meta["visit"], self.crawl.crawled_at, response.status, meta.pop("document"))
        item["rendered"] = meta.get("rendered")
        yield item

    def parse_failure(self, failure: Failure) -> Iterator[MetaItem]:
        visit = failure.request.meta["visit"]  # type: ignore[attr-defined]
        if item := item_for_failure(self.crawl, visit, failure.value):
            yield item
