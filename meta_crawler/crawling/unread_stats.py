"""Scrapy's own figures cost time on every page, so a crawl keeps none that nobody could read."""

from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from meta_crawler import settings as project
from meta_crawler.crawling import stock
from meta_crawler.crawling.context import Component

_KEEPERS = {
    "EXTENSIONS": [
        "scrapy.extensions.corestats.CoreStats",
        "scrapy.extensions.logcount.LogCount",
        "scrapy.extensions.logstats.LogStats",
    ],
    "DOWNLOADER_MIDDLEWARES": ["scrapy.downloadermiddlewares.stats.DownloaderStats"],
}
_MAY_DIFFER = ("META_", "FEEDS", "SETTINGS_MODULE", "DOWNLOAD_HANDLERS", *stock.ORDERED_LISTS)


def drop_unread_stats(settings: Settings) -> None:
    """They stay for the log at INFO, for a console, and with any setting or component of a user."""
    is_shown = settings["LOG_LEVEL"] != "WARNING" or any(map(settings.getbool, stock.CONSOLES))
    if not (is_shown or _has_other_settings(settings) or _has_other_components(settings)):
        stock.leave_out(settings, _KEEPERS)


def _has_other_settings(settings: Settings) -> bool:
    return any(
        settings.getpriority(name) and settings[name] != getattr(project, str(name), None)
        for name in settings
        if not str(name).startswith(_MAY_DIFFER)
    )


def _has_other_components(settings: Settings) -> bool:
    try:
        listed = [settings.getdict(name) for name in stock.ORDERED_LISTS]
        paths = [path for each in listed for path, order in each.items() if order is not None]
        handlers = settings.getdict("DOWNLOAD_HANDLERS").values()
        is_ours = all(str(path).startswith("meta_crawler.") for path in (*paths, *handlers))
        # A user's may have been added to this package.
        return not (is_ours and all(issubclass(load_object(path), Component) for path in paths))
    except (ValueError, TypeError, ImportError, NameError):
        return True  # The crawl reports it as it starts.
