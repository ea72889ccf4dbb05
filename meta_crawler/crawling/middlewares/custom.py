"""Fit what users' own components yield, drop or send into the crawl."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.exceptions import NotSupported
from scrapy.http import Response

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.items import MetaItem, is_record, page_from_spider
from meta_crawler.net.urls import resolve, without_fragment

# What a request that was given a copy of its page's meta must not inherit.
_OF_ONE_REQUEST = ("visit", "taken", "document", "rendered", "rule", "rule_name", "link_text")


class CustomRequestMiddleware(Component):
    """The first downloader middleware: after it, every request has a visit to its own URL."""

    def process_request(self, request: Request) -> None:
        visit: Visit | None = request.meta.get("visit")
        if visit and visit.url == request.url:
            return
        url = web_url(request)
        if visit:
            if visit.url != url:
                passed = (*visit.redirects, visit.url)
                request.meta["visit"] = visit._replace(url=url, redirects=passed)
        else:
            request.meta["visit"] = self.crawl.start_for(url).side_request("custom", url)
            request.meta.setdefault("stop_when", None)
            # The limit on pages is for the parser's sake, and this answer is not parsed.
            most = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
            request.meta.setdefault("download_maxsize", most)


class CustomOutputMiddleware(Component):
    """The last spider middleware, which sees what the others have made of a page's output."""

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        parent: Visit | None = response.meta.get("visit") if response else None
        goes_on = False
        async for output in result:
            if isinstance(output, Request):
                goes_on |= _trace(output, parent)
            elif isinstance(output, MetaItem):
                goes_on = True
            elif is_record(output) and (page := page_from_spider.get()) and not goes_on:
                goes_on, keys, output = True, dict(output), page
                page.clear()
                page.update(keys)
            yield output
        if not goes_on:
            page = page_from_spider.get()
            if visit := page.visit if page else parent:
                self.crawl.frontier.finish(visit, recorded=False)


def _trace(request: Request, parent: Visit | None) -> bool:
    """Note where a request comes from. True if it is the page's own, to be tried again."""
    if parent is None:
        return False
    meta, url = request.meta, parent.url
    if meta.get("visit") is parent:
        if web_url(request) == url:
            return True
        for name in _OF_ONE_REQUEST:
            meta.pop(name, None)
    if "visit" not in meta:
        meta["parent_visit"] = parent
    return False


def web_url(request: Request) -> str:
    if not (url := resolve(request.url)):
        raise NotSupported(f"only http(s) URLs are requested, not {request.url[:100]!r}")
    return without_fragment(url)
