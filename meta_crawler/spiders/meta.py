"""The spider follows links and yields a MetaItem for each page. Components do the rest."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from copy import copy
from functools import cached_property
from inspect import isawaitable
from itertools import count
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import CrawlSpider, Rule
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from meta_crawler.crawling import scrapyd
from meta_crawler.crawling.configuration import configure, take_project_file
from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.discovery.links import LinkGate, PageLinkExtractor
from meta_crawler.crawling.discovery.scope import names_a_file
from meta_crawler.crawling.failures import item_for_failure
from meta_crawler.crawling.fetch import FETCH, Fetch, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.job import Job
from meta_crawler.crawling.middlewares.parse import page_in
from meta_crawler.items import MetaItem, current_page
from meta_crawler.net.urls import host_of
from meta_crawler.options.table import crawl_options


class MetaSpider(CrawlSpider):
    """A subclass's `rules` come before the crawl's own, which takes every link that they leave."""

    name = "meta"

    def __init__(self, crawl: CrawlContext, **from_scrapyd: Any) -> None:
        self.crawl = crawl
        self._extractor = PageLinkExtractor(crawl)
        own = Rule(self._extractor, follow=True)
        self.rules = [self._for_pages(rule) for rule in (*self.rules, own)]
        super().__init__(**from_scrapyd)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *jobs: Job, **arguments: Any) -> Self:
        """It takes the job that `runner` gives it, or else the options as spider arguments."""
        given = dict(jobs[0].options if jobs else arguments)
        from_scrapyd = scrapyd.take_job_arguments(given)
        take_project_file(given, crawler.settings)
        job, options = jobs[0] if jobs else Job(given), crawl_options(given, crawler.settings)
        configure(crawler.settings, job, options)
        crawl = CrawlContext(crawler, job, options)
        if not jobs:
            crawler.signals.connect(crawl.outcome.tell_scrapy, signals.engine_stopped)
        return super().from_crawler(crawler, crawl, **from_scrapyd)

    async def start(self) -> AsyncIterator[Request]:
        options = self.crawl.options
        urls = list(dict.fromkeys(start.url for start in options.url))
        for url in urls:
            self.crawl.frontier.meet(url)
        # `limit` means the first so many.
        for url in urls if options.limit else _host_by_host(urls):
            yield self.page_request(Visit.starting_at(url))

    def page_request(self, visit: Visit) -> Request:
        request = Fetch(visit).request(callback=self.parse, errback=self.parse_failure)
        if visit.rule is not None:
            name = self.rules[visit.rule].name
            request.meta.update(rule=visit.rule, rule_name=name, link_text=visit.link_text)
        return request

    async def parse(self, response: Response, **cb_kwargs: Any) -> AsyncIterator[Any]:
        """What the page's rule makes of it, then its links, and then its record."""
        visit, document = page_in(response, self.crawl)
        callback, follow = self.parse_start_url if visit.found_by == "start" else None, True
        if visit.rule is not None:
            rule = self.rules[visit.rule]
            callback, follow = self._method(rule.callback), rule.follow
            cb_kwargs = rule.cb_kwargs | cb_kwargs
        async for output in self.parse_with_rules(response, callback, cb_kwargs, follow=False):
            yield output
        depth = self.crawl.options.depth
        follow &= depth is None or visit.depth < depth
        links = [each async for each in self.parse_with_rules(response, None, {}, follow) if each]
        if not follow and self.crawl.options.check_external:
            # Links to other sites are still checked, so the actions among them must be known.
            self._extractor.extract_links(response)
        # Links first: once its item is written, a page counts as done.
        for request in await self._gate.let_through(response, links):
            yield request
        fetch: Fetch = response.meta[FETCH]
        fetch.document = None
        if not self.crawl.options.render and document.is_empty_shell:
            self.crawl.outcome.count("empty_shells")
        item = MetaItem(fetch.visit, self.crawl.crawled_at, response.status, document)
        item["rendered"] = fetch.rendered
        item["content_type"] = document.headers.media_type or "text/html"
        current_page.set(item)
        yield item

    async def parse_failure(self, failure: Failure) -> AsyncIterator[Any]:
        """What the page's rule makes of the failure, and then its record, if it is to have one."""
        visit = visit_of(failure.request)  # type: ignore[attr-defined]
        if visit.rule is not None and (errback := self._method(self.rules[visit.rule].errback)):
            result = errback(failure)
            outputs: Any = iterate_spider_output(await result if isawaitable(result) else result)
            async for output in as_async_generator(outputs):
                yield output
        if item := item_for_failure(self.crawl, visit, failure.value):
            current_page.set(item)
            yield item

    @cached_property
    def _gate(self) -> LinkGate:
        return LinkGate(self.crawler)

    def _for_pages(self, rule: Rule) -> Rule:
        """A copy of the rule whose responses come to `parse`, and so give records."""
        process_request = self._method(rule.process_request)

        def to_page(request: Request, response: Response) -> Request | None:
            if rule.callback and names_a_file(request.url):
                request.callback, request.errback = map(self._method, (rule.callback, rule.errback))
                request.cb_kwargs.update(rule.cb_kwargs)
            else:
                request.callback, request.errback = self.parse, self.parse_failure
            return process_request(request, response) if process_request else request

        joined = copy(rule)
        joined.process_request = to_page
        return joined

    def _method(self, given: Callable[..., Any] | str | None) -> Callable[..., Any] | None:
        """A rule may give a method by its name."""
        return getattr(self, given, None) if isinstance(given, str) else given


def _host_by_host(urls: list[str]) -> list[str]:
    """Each host's first URL, then each one's second: a sorted list would wait on one at a time."""
    places: dict[str, count[int]] = defaultdict(count)
    return sorted(urls, key=lambda url: next(places[host_of(url)]))
