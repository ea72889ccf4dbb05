"""Fit what users' own components yield, drop or send into the crawl."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.exceptions import NotSupported
from scrapy.http import Response

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.fetch import FETCH, RULE_KEYS, Fetch
from meta_crawler.items import MetaItem, current_page, is_record
from meta_crawler.net.urls import resolve, without_fragment


class CustomRequestMiddleware(Component):
    """The first downloader middleware: after it, every request has a visit to its own URL."""

    def process_request(self, request: Request) -> None:
        fetch: Fetch | None = request.meta.get(FETCH)
        if fetch and fetch.visit.url == request.url:
            return
        url = web_url(request)
        if fetch:
            if (visit := fetch.visit).url != url:
                passed = (*visit.redirects, visit.url)
                request.meta[FETCH] = fetch.moved(visit._replace(url=url, redirects=passed))
        else:
            visit = self.crawl.start_for(url).side_request("custom", url)
            request.meta[FETCH] = Fetch(visit, stop_when=None)
            # The limit on pages is for the parser's sake, and this answer is not parsed.
            most = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
            request.meta.setdefault("download_maxsize", most)


class CustomOutputMiddleware(Component):
    """The last spider middleware, which sees what the others have made of a page's output."""

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        parent: Fetch | None = response.meta.get(FETCH) if response else None
        goes_on = False
        async for output in result:
            if isinstance(output, Request):
                goes_on |= bool(parent and self._trace(output, parent))
            elif isinstance(output, MetaItem):
                goes_on = True
            elif is_record(output) and (page := current_page.get()) and not goes_on:
                goes_on, keys, output = True, dict(output), page
                page.clear()
                page.update(keys)
            yield output
        if not goes_on:
            page = current_page.get()
            if visit := page.visit if page else parent and parent.visit:
                self.crawl.frontier.finish(visit, recorded=False)

    def _trace(self, request: Request, parent: Fetch) -> bool:
        """Whether a request is the page's own, to be tried again. If not, note where it is from."""
        meta = request.meta
        if meta.get(FETCH, parent) is not parent:
            return False
        url = without_fragment(resolve(request.url) or "")
        if FETCH in meta:
            if url == parent.visit.url:
                return True
            # It was given a copy of its page's meta.
            for name in (FETCH, *RULE_KEYS):
                meta.pop(name, None)
        if url and request.callback in (None, self.spider.parse):
            meta[FETCH] = Fetch(parent.visit.leading_to(url))
        return False


def web_url(request: Request) -> str:
    if not (url := resolve(request.url)):
        raise NotSupported(f"only http(s) URLs are requested, not {request.url[:100]!r}")
    return without_fragment(url)
