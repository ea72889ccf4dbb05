"""Crawl a build folder as if it were served, with no network."""

import re
from pathlib import Path
from typing import cast

from scrapy import Request, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, NotConfigured
from scrapy.http import HtmlResponse, Response

from meta_crawler.crawling.context import Component, CrawlingSpider, Skipped
from meta_crawler.crawling.extensions.sitemaps import Sitemaps
from meta_crawler.crawling.fetch import fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.items import MetaItem
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.static_host import Served, StaticHost, media_type_of

_ERROR_PAGE = re.compile(r"/(?:40[0134]|410|50[023x]|_?not-found)(?:/index)?\.html?$")


class OrphanFinder(Component):
    """Once links and sitemaps have run out, gives the crawl the folder's other pages."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.crawl.options.depth is not None:
            raise NotConfigured
        self._host = cast(StaticHost, self.crawl.job.folder)
        # By file, since each has several URLs.
        self._reached: set[Path] = set()
        self.crawl.events.page_recorded.listen(self._note_page)
        crawler.signals.connect(self._add_the_rest, signals.spider_idle)

    def _note_page(self, page: MetaItem) -> None:
        if file := self._host.file_at(page.visit.url):
            self._reached.add(file.resolve())

    def _add_the_rest(self) -> None:
        sitemaps = self.crawler.get_extension(Sitemaps)
        if (sitemaps and not sitemaps.is_done) or self.crawl.frontier.queue.is_full():
            return
        self.crawler.signals.disconnect(self._add_the_rest, signals.spider_idle)
        start = Visit.starting_at(self._host.url)
        for file in sorted(set(self._host.html_files()) - self._reached):
            url = self.crawl.scope.page_url(self._host.url_of(file), start)
            if url and _is_a_page_of_its_own(file):
                self.crawl.frontier.add(start._replace(url=url, depth=1, found_by="folder"))
        self.wake_engine()
        raise DontCloseSpider


def _is_a_page_of_its_own(file: Path) -> bool:
    """Not so what a host shows for an error, a part that a script loads, or an owner's token."""
    if _ERROR_PAGE.search(file.as_posix()):
        return False
    try:
        with file.open("rb") as opened:
            return responses.is_whole_page(opened.read(responses.SNIFFED_BYTES))
    except OSError:
        # The crawl reports it.
        return True


class FolderHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawl = cast(CrawlingSpider, crawler.spider).crawl
        self._outcome, self._host = crawl.outcome, cast(StaticHost, crawl.job.folder)

    async def download_request(self, request: Request) -> Response:
        visit = visit_of(request)
        served = self._host.serve(visit.url)
        is_a_guess = visit.kind == "robots" or (visit.kind == "sitemap" and not visit.referrer)
        if not (served or is_a_guess):
            raise Skipped("outside the folder")
        status, file, location = served or Served(404)
        if status == 200 and file:
            return _response(request, file)
        if file:
            self._outcome.remark(f"Not served, since it leads out of the folder: {file}")
        headers = {"Location": location} if location else {}
        return HtmlResponse(request.url, status=status, headers=headers)


def _response(request: Request, file: Path) -> Response:
    stop_when = fetch_of(request).stop_when
    limit = request.meta.get("download_maxsize") or MAX_PAGE_BYTES
    body = b""
    try:
        size = file.stat().st_size
        headers = {"Content-Type": media_type_of(file), "Content-Length": str(size)}
        if not (stop_when and stop_when(200, Headers.from_plain(headers), bytearray())):
            if size > limit:
                raise responses.too_large(limit, 200)
            body = file.read_bytes()
    except OSError as error:
        raise PageError(f"cannot read the file: {error.strerror}") from None
    return HtmlResponse(request.url, headers=headers, body=body)
