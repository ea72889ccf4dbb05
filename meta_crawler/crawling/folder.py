"""Crawl a build folder as if it were served, with no network."""

from pathlib import Path
from typing import Any, cast

from scrapy import Request, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings

from meta_crawler.crawling.context import CrawlingSpider, Skipped
from meta_crawler.errors import PageError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.static_host import Served, StaticHost, media_type_of

# A folder has no address to look up, no pace to keep and no outages.
_NOT_NEEDED = (
    "meta_crawler.crawling.middlewares.safety.AddressMiddleware",
    "meta_crawler.crawling.middlewares.pace.PaceMiddleware",
    "meta_crawler.crawling.middlewares.outages.OutageMiddleware",
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware",
)


def settings_for(host: StaticHost, given: dict[str, Any]) -> dict[str, Any]:
    """The `given` settings, with those that put the folder in the network's place."""
    middlewares = BaseSettings(given).getdict("DOWNLOADER_MIDDLEWARES")
    return given | {
        "META_FOLDER": str(host.folder),
        "META_FOLDER_URL": host.url,
        "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https"), f"{__name__}.FolderHandler"),
        "DOWNLOADER_MIDDLEWARES": middlewares | dict.fromkeys(_NOT_NEEDED),
    }


class FolderHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._outcome = cast(CrawlingSpider, crawler.spider).crawl.outcome
        settings = crawler.settings
        self._host = StaticHost(Path(settings["META_FOLDER"]), settings["META_FOLDER_URL"])
        self._served: set[Path] = set()
        crawler.signals.connect(self._name_pages_not_reached, signals.spider_closed)

    def _name_pages_not_reached(self) -> None:
        # Each scheme has a handler, and only one of them serves files.
        if (
            self._served
            and self._outcome.is_whole
            and (left := sorted(set(self._host.pages()) - self._served))
        ):
            names = ", ".join(str(file.relative_to(self._host.folder)) for file in left[:3])
            more = f" and {len(left) - 3:,} more" if len(left) > 3 else ""
            self._outcome.remark(f"Not reached by the crawl, and so not audited: {names}{more}")

    async def download_request(self, request: Request) -> Response:
        visit = request.meta["visit"]
        served = self._host.serve(visit.url)
        if not served and visit.kind not in ("robots", "sitemap"):
            raise Skipped("outside the folder")
        status, file, location = served or Served(404)
        if status == 200 and file:
            self._served.add(file.resolve() if file.is_symlink() else file)
            return _response(request, file)
        if file:
            self._outcome.remark(f"Not served, since it leads out of the folder: {file}")
        headers = {"Location": location} if location else {}
        return HtmlResponse(request.url, status=status, headers=headers)


def _response(request: Request, file: Path) -> Response:
    stop_when = request.meta.get("stop_when", responses.is_no_page)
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
