"""What a site file adds to the downloader and the pipelines."""

from functools import cached_property
from typing import cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.fetch import visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.recorder import SiteRecorder, recorder_of
from meta_crawler.errors import PageError
from meta_crawler.extract.page import page_of
from meta_crawler.items import current_page
from meta_crawler.net import responses
from meta_crawler.net.urls import origin_of
from meta_crawler.records.types import Record

_FIT_FOR_OTHER_SITES = {b"Accept", b"Accept-Language", b"User-Agent", b"Proxy-Authorization"}


class _Hook(Component):
    @cached_property
    def recorder(self) -> SiteRecorder:
        return recorder_of(self.crawler)


class AnswerMiddleware(_Hook):
    """Notes the visits that give no record: files, forbidden URLs and robots.txt."""

    def process_response(self, request: Request, response: Response) -> Response:
        visit = visit_of(request)
        if visit.kind == "robots":
            is_read = 200 <= response.status < 300
            text = response.body.decode(errors="replace") if is_read else None
            self._note_robots(visit, status=response.status, text=text)
        elif visit.handling.is_page and 200 <= response.status < 300:
            headers = headers_of(response)
            if not responses.is_html(headers, response.body):
                self.recorder.log.file(visit, response.status, headers)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        visit = visit_of(request)
        if not isinstance(exception, PageError):
            return
        if visit.kind == "robots":
            self._note_robots(visit, error=str(exception))
        elif visit.handling.is_page and exception.code == "robots_forbidden":
            self.recorder.log.answer(
                visit, "blocked", error=str(exception), error_code=exception.code
            )

    def _note_robots(self, visit: Visit, **answer: object) -> None:
        asked = visit.redirects[0] if visit.redirects else visit.url
        if self.crawl.scope.holds(asked, visit):
            self.recorder.log.rows(visit).add("crawl_robots", origin=origin_of(asked), **answer)


class OtherSitesMiddleware(Component):
    """Another site is asked once, and learns nothing that could be a key to this one."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.crawl.options.check_external:
            raise NotConfigured

    def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        is_its_robots = visit.kind == "robots" and not self.crawl.scope.holds(visit.url, visit)
        if visit.kind == "external" or is_its_robots:
            request.meta.update(dont_merge_cookies=True, dont_retry=True)
            for name in set(request.headers) - _FIT_FOR_OTHER_SITES:
                del request.headers[name]


class PagePipeline(Component):
    """Keeps what the site file needs of the parsed page, which it takes apart."""

    def process_item(self, item: object) -> object:
        if (page := current_page.get()) and page.document:
            page.value = page_of(page.document, cast(Record, page))
        return item
