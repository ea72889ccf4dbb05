"""What a crawl does for a site file. None of it runs in a crawl that writes none."""

from collections.abc import Mapping
from pathlib import PurePath

from scrapy.settings import BaseSettings

from meta_crawler.errors import OptionError
from meta_crawler.options.table import Options

FORMAT = "duckdb"

_COMPONENTS: dict[str, Mapping[str, object]] = {
    "EXTENSIONS": {f"{__name__}.recorder.SiteRecorder": 0},
    "DOWNLOADER_MIDDLEWARES": {
        # Between the redirects and the parser, where each final answer passes.
        f"{__name__}.hooks.AnswerMiddleware": 445,
        # After all that adds headers.
        f"{__name__}.hooks.OtherSitesMiddleware": 980,
    },
    "ITEM_PIPELINES": {f"{__name__}.hooks.OutlinePipeline": 65},
    "FEED_STORAGES": dict.fromkeys(("", "file"), f"{__name__}.storage.SiteFileStorage"),
}
_SPOOLING = {"ITEM_PIPELINES": {f"{__name__}.hooks.SpoolPipeline": 10_000}}


def components_for(settings: BaseSettings, options: Options) -> Mapping[str, Mapping[str, object]]:
    """Nothing, unless one of the feeds is a site file. Raises OptionError.

    An audit that keeps no site file has its rows left in the folder META_SPOOL instead.
    """
    # Scrapy still reads this older way to name a feed.
    older = (
        {settings["FEED_URI"]: {"format": settings["FEED_FORMAT"]}} if settings["FEED_URI"] else {}
    )
    feeds = [
        feed
        for uri, feed in (older | settings.getdict("FEEDS")).items()
        if feed.get("format", PurePath(uri).suffix.removeprefix(".")) == FORMAT
    ]
    if options.check_external and not (feeds or settings["META_SPOOL"]):
        raise OptionError("check_external needs a site file to hold its answers: -O site.duckdb")
    batch = settings.getint("FEED_EXPORT_BATCH_ITEM_COUNT")
    if any(feed.get("batch_item_count", batch) for feed in feeds):
        raise OptionError("a site file holds a whole crawl, and cannot be written in batches")
    if settings["META_SPOOL"]:
        return {name: {**paths, **_SPOOLING.get(name, {})} for name, paths in _COMPONENTS.items()}
    return _COMPONENTS if feeds else {}
