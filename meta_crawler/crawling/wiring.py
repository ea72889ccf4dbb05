"""Which components make up a crawl, and in what order. The user's own are added to them."""

import hashlib
import re
from collections.abc import Mapping

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.frontier.local import LocalFrontier
from meta_crawler.crawling.page_store import PageStore
from meta_crawler.crawling.rendering.engines import components_for
from meta_crawler.errors import OptionError, ServiceError
from meta_crawler.options.table import Options
from meta_crawler.records.types import timestamp

_OURS = "meta_crawler.crawling"
_DOWNLOAD = "scrapy.downloadermiddlewares"

# A request passes down this list, and its response back up it. None switches off Scrapy's own.
_DOWNLOADER_MIDDLEWARES = {
    f"{_OURS}.middlewares.robots.RobotsMiddleware": 100,
    f"{_OURS}.middlewares.redirects.RefreshMiddleware": 420,
    f"{_OURS}.rendering.pages.RenderMiddleware": 430,
    f"{_OURS}.middlewares.parse.ParseMiddleware": 440,
    f"{_OURS}.middlewares.redirects.RedirectMiddleware": 450,
    f"{_OURS}.middlewares.safety.LoginMiddleware": 460,
    f"{_OURS}.middlewares.outages.OutageMiddleware": 540,
    f"{_OURS}.middlewares.state.StateMiddleware": 700,
    f"{_OURS}.middlewares.safety.AddressMiddleware": 760,
    f"{_OURS}.middlewares.pace.PaceMiddleware": 990,
    f"{_DOWNLOAD}.offsite.OffsiteMiddleware": None,
    f"{_DOWNLOAD}.robotstxt.RobotsTxtMiddleware": None,
    f"{_DOWNLOAD}.uriuserinfo.UriUserInfoMiddleware": None,
    f"{_DOWNLOAD}.downloadtimeout.DownloadTimeoutMiddleware": None,
    f"{_DOWNLOAD}.jsonvalidation.JsonValidationMiddleware": None,
    f"{_DOWNLOAD}.redirect.MetaRefreshMiddleware": None,
    f"{_DOWNLOAD}.httpcompression.HttpCompressionMiddleware": None,
    f"{_DOWNLOAD}.redirect.RedirectMiddleware": None,
    f"{_DOWNLOAD}.cookies.CookiesMiddleware": None,
    f"{_DOWNLOAD}.httpauth.HttpAuthMiddleware": None,
}
_COMPONENTS: dict[str, Mapping[str, object]] = {
    "DOWNLOADER_MIDDLEWARES": _DOWNLOADER_MIDDLEWARES,
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(("http", "https"), f"{_OURS}.download.DownloadHandler"),
        **dict.fromkeys(("data", "file", "ftp", "s3")),
    },
    "SPIDER_MIDDLEWARES": dict.fromkeys(
        f"scrapy.spidermiddlewares.{name}"
        for name in (
            "start.StartSpiderMiddleware",
            "httperror.HttpErrorMiddleware",
            "referer.RefererMiddleware",
            "urllength.UrlLengthMiddleware",
            "depth.DepthMiddleware",
            "metacopy.MetaCopyDetectionMiddleware",
            "stickymeta.StickyMetaParamsMiddleware",
        )
    ),
    "ITEM_PIPELINES": {
        "meta_crawler.pipelines.OpenGraphPipeline": 10,
        "meta_crawler.pipelines.TwitterCardPipeline": 20,
        "meta_crawler.pipelines.HtmlMetaPipeline": 30,
        "meta_crawler.pipelines.SchemaOrgPipeline": 40,
        "meta_crawler.pipelines.ContentPipeline": 50,
        "meta_crawler.pipelines.MergePipeline": 60,
        "meta_crawler.pipelines.RequestedFieldsPipeline": 70,
        f"{_OURS}.images.ImagePipeline": 80,
    },
    "EXTENSIONS": {
        f"{_OURS}.extensions.exit_status.ExitStatus": -1,
        f"{_OURS}.feeds.preflight.Preflight": 1,
        f"{_OURS}.extensions.sitemaps.Sitemaps": 1,
        f"{_OURS}.extensions.progress.ProgressBar": 1,
        "scrapy.extensions.spiderstate.SpiderState": None,
    },
    "FEED_STORAGES": dict.fromkeys(("", "file", "stdout"), f"{_OURS}.feeds.storage.FileStorage"),
    "FEED_EXPORTERS": {
        "json": f"{_OURS}.feeds.exporters.JsonExporter",
        "csv": f"{_OURS}.feeds.exporters.CsvExporter",
        **dict.fromkeys(("jsonlines", "jsonl", "jl"), f"{_OURS}.feeds.exporters.JsonLinesExporter"),
    },
}
_NUMBER_SETTINGS = {
    "DOWNLOAD_TIMEOUT": r"(?=.*[1-9])\d*\.?\d+",
    "DOWNLOAD_MAXSIZE": r"\d+",
    "CONCURRENT_REQUESTS_PER_DOMAIN": r"[1-9]\d*",
}


def prepare(crawler: Crawler, options: Options) -> CrawlContext:
    """Complete the crawler's settings for these options, and open what the crawl shares."""
    settings = crawler.settings
    # Below the project's own priority: for a program that runs the spider with other settings.
    settings.setmodule("meta_crawler.settings", priority="addon")
    settings.set("SCHEDULER", f"{_OURS}.frontier.scheduler.VisitScheduler", priority="spider")
    install(settings, _COMPONENTS)
    _check_numbers(settings)
    if options.render:
        install(settings, components_for(options.render))
    if options.write_file:
        _add_feed(settings, options)
    if options.redis:
        return _shared_crawl(crawler, options)
    store = PageStore(options.state, _job_key(options)) if options.state else None
    frontier = LocalFrontier(options.limit, options.depth)
    return CrawlContext(
        crawler, options, frontier, store, store.crawled_at if store else timestamp()
    )


def install(settings: Settings, components: Mapping[str, Mapping[str, object]]) -> None:
    for name, ours in components.items():
        settings.set(name, {**ours, **settings.getdict(name)}, priority="cmdline")


def _shared_crawl(crawler: Crawler, options: Options) -> CrawlContext:
    try:
        from meta_crawler.crawling.frontier.redis_link import RedisLink
        from meta_crawler.crawling.frontier.shared import RedisFrontier
    except ModuleNotFoundError:
        raise ServiceError("redis needs scrapy-redis: pip install 'meta_crawler[redis]'") from None
    install(crawler.settings, {"EXTENSIONS": {f"{_OURS}.extensions.worker.Worker": 1}})
    link = RedisLink(crawler.settings, options, _job_key(options))
    frontier = RedisFrontier(link)
    frontier.crawl = CrawlContext(crawler, options, frontier, None, link.crawled_at)
    return frontier.crawl


def _check_numbers(settings: Settings) -> None:
    """Scrapy would find these only at the first download, and fail each page for it."""
    for name, pattern in _NUMBER_SETTINGS.items():
        if not re.fullmatch(pattern, str(settings[name])):
            raise OptionError(f"{name} must be a positive number, not {settings[name]!r}")


def _add_feed(settings: Settings, options: Options) -> None:
    path = options.filepath.absolute()
    if path.suffix.lower() != ".json":
        path /= f"crawl-{re.sub('[:.]', '-', timestamp())}.json"
    install(settings, {"FEEDS": {path.as_uri(): {"format": "json"}}})


def _job_key(options: Options) -> str:
    """Runs with the same start URLs continue one another, whatever their other options."""
    return hashlib.sha256("\n".join(start.url for start in options.url).encode()).hexdigest()[:16]
