"""Complete a crawler's settings for its options, and open what the crawl shares."""

import hashlib
import re
from collections.abc import Mapping

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from meta_crawler import settings as project
from meta_crawler.crawling import site_file, stock
from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.frontier.local import LocalFrontier
from meta_crawler.crawling.page_store import PageStore
from meta_crawler.crawling.rendering.engines import components_for
from meta_crawler.errors import OptionError, ServiceError
from meta_crawler.options.table import Options
from meta_crawler.records.types import timestamp

_COMPONENT_LISTS = (*stock.ORDERED_LISTS, "FEED_EXPORTERS")
_NUMBER_SETTINGS = {
    "DOWNLOAD_TIMEOUT": r"(?=.*[1-9])\d*\.?\d+",
    "DOWNLOAD_MAXSIZE": r"\d+",
    "CONCURRENT_REQUESTS": r"\d+",
    "CONCURRENT_REQUESTS_PER_DOMAIN": r"[1-9]\d*",
}


def prepare(crawler: Crawler, options: Options) -> CrawlContext:
    settings = crawler.settings
    # Below the project's own priority: for a program that runs the spider with other settings.
    settings.setmodule(project, priority="addon")
    stock.refuse_settings_without_effect(settings)
    _check_numbers(settings)
    settings.set("SCHEDULER", stock.SCHEDULER, priority="spider")
    settings.set("ITEM_PROCESSOR", stock.ITEM_PROCESSOR, priority="default")
    # A list of components given with -s adds to the project's, where Scrapy would replace it.
    install(settings, {name: getattr(project, name) for name in _COMPONENT_LISTS})
    if options.write_file:
        _add_feed(settings, options)
    install(settings, site_file.components_for(settings, options))
    _forget_those_set_to_none(settings)
    stock.switch_off(settings)
    install(settings, stock.REPLACED)
    _guard_remote_storages(settings)
    if options.render:
        install(settings, components_for(options.render))
    if options.redis:
        return _shared_crawl(crawler, options)
    store = PageStore(options.state, _job_key(options)) if options.state else None
    frontier = LocalFrontier(options.limit, options.depth)
    crawled_at = store.crawled_at if store else timestamp()
    return CrawlContext(crawler, options, frontier, store, crawled_at)


def install(settings: Settings, components: Mapping[str, Mapping[str, object]]) -> None:
    for name, ours in components.items():
        settings.set(name, {**ours, **settings.getdict(name)}, priority="cmdline")


def _forget_those_set_to_none(settings: Settings) -> None:
    """Scrapy would import them, to see whether another path names the same class."""
    for name in stock.ORDERED_LISTS:
        given, base = settings[name], settings[f"{name}_BASE"]
        for path in [path for path in given if given[path] is None]:
            if path in base or path in getattr(project, name):
                del given[path]
                base.pop(path, None)


def _guard_remote_storages(settings: Settings) -> None:
    remote = {
        scheme: storage
        for scheme, storage in settings.getwithbase("FEED_STORAGES").items()
        if storage and scheme not in stock.REPLACED["FEED_STORAGES"]
    }
    settings.set("META_REMOTE_STORAGES", remote, priority="cmdline")
    guards = dict.fromkeys(remote, "meta_crawler.crawling.feeds.remote.RemoteStorage")
    settings.set("FEED_STORAGES", settings.getdict("FEED_STORAGES") | guards, priority="cmdline")


def _shared_crawl(crawler: Crawler, options: Options) -> CrawlContext:
    try:
        from meta_crawler.crawling.frontier.redis_link import RedisLink
        from meta_crawler.crawling.frontier.shared import RedisFrontier
    except ModuleNotFoundError:
        raise ServiceError("the option redis needs: pip install 'meta_crawler[redis]'") from None
    worker = "meta_crawler.crawling.extensions.worker.Worker"
    install(crawler.settings, {"EXTENSIONS": {worker: 1}})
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
    if path.suffix.lower() not in (".json", ".duckdb"):
        path /= f"crawl-{re.sub('[:.]', '-', timestamp())}.json"
    install(settings, {"FEEDS": {path.as_uri(): {"format": path.suffix[1:].lower()}}})


def _job_key(options: Options) -> str:
    """Runs with the same start URLs continue one another, whatever their other options."""
    return hashlib.sha256("\n".join(start.url for start in options.url).encode()).hexdigest()[:16]
