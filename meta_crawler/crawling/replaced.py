"""The parts of Scrapy that this project replaces, and what becomes of their settings."""

from collections.abc import Mapping
from typing import Any

from scrapy.settings import BaseSettings, default_settings

from meta_crawler.errors import OptionError

_OURS = "meta_crawler.crawling"
SCHEDULER = f"{_OURS}.frontier.scheduler.VisitScheduler"
ITEM_PROCESSOR = f"{_OURS}.item_processor.ItemProcessor"
ORDERED_LISTS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS")

# Not in settings.py, so that the project's other spiders, `scrapy fetch` and `scrapy shell` keep
# Scrapy's own. docs/architecture.md gives the reason for each.
SWITCHED_OFF = {
    "DOWNLOADER_MIDDLEWARES": [
        f"scrapy.downloadermiddlewares.{name}"
        for name in (
            "offsite.OffsiteMiddleware",
            "robotstxt.RobotsTxtMiddleware",
            "uriuserinfo.UriUserInfoMiddleware",
            "httpauth.HttpAuthMiddleware",
            "downloadtimeout.DownloadTimeoutMiddleware",
            "redirect.MetaRefreshMiddleware",
            "redirect.RedirectMiddleware",
            "httpcompression.HttpCompressionMiddleware",
            "cookies.CookiesMiddleware",
        )
    ],
    "SPIDER_MIDDLEWARES": [
        f"scrapy.spidermiddlewares.{name}"
        for name in (
            "start.StartSpiderMiddleware",
            "referer.RefererMiddleware",
            "urllength.UrlLengthMiddleware",
            "depth.DepthMiddleware",
            "metacopy.MetaCopyDetectionMiddleware",
        )
    ],
    "EXTENSIONS": ["scrapy.extensions.spiderstate.SpiderState"],
}
REPLACEMENTS: dict[str, Mapping[str, object]] = {
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(("http", "https"), f"{_OURS}.download.DownloadHandler"),
        **dict.fromkeys(("data", "file", "ftp", "s3")),
    },
    "FEED_STORAGES": dict.fromkeys(("", "file", "stdout"), f"{_OURS}.feeds.storage.FileStorage"),
    "FEED_EXPORTERS": {
        "json": f"{_OURS}.feeds.exporters.JsonExporter",
        "csv": f"{_OURS}.feeds.exporters.CsvExporter",
        **dict.fromkeys(("jsonlines", "jsonl", "jl"), f"{_OURS}.feeds.exporters.JsonLinesExporter"),
    },
}
# Extensions that are left out unless this setting asks for them.
OPTIONAL = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}

# The settings that only those parts read, by what to say to someone who changes one.
_WITHOUT_EFFECT = {
    "use the option state, which also resumes after a kill": "JOBDIR JOBDIR_SYNC_EVERY",
    "pages are read breadth first; use the options depth and redis": """
        SCHEDULER SCHEDULER_DEBUG SCHEDULER_DISK_QUEUE SCHEDULER_MEMORY_QUEUE
        SCHEDULER_PRIORITY_QUEUE SCHEDULER_START_DISK_QUEUE SCHEDULER_START_MEMORY_QUEUE
        DEPTH_PRIORITY REDIRECT_PRIORITY_ADJUST RETRY_PRIORITY_ADJUST""",
    "use each record's depth": "DEPTH_STATS_VERBOSE",
    "use the option blacklist": "URLLENGTH_LIMIT",
    "no Referer is sent; use DEFAULT_REQUEST_HEADERS, or a spider middleware of your own": """
        REFERER_ENABLED REFERRER_POLICY REFERRER_POLICIES""",
    "redirects are followed as browsers do; use REDIRECT_ENABLED or METAREFRESH_ENABLED": """
        REDIRECT_MAX_TIMES REDIRECT_HTTP_CODES METAREFRESH_MAXDELAY METAREFRESH_IGNORE_TAGS
        METAREFRESH_SCRIPTING""",
    "robots.txt is read as RFC 9309 has it; use ROBOTSTXT_OBEY or ROBOTSTXT_USER_AGENT": """
        ROBOTSTXT_PARSER""",
    "use DOWNLOAD_TIMEOUT, which covers the whole request": "DNS_TIMEOUT UPLOAD_TIMEOUT",
    "use DOWNLOAD_MAXSIZE": "DOWNLOAD_WARNSIZE",
    "use LOG_LEVEL=DEBUG": "COOKIES_DEBUG DOWNLOADER_CLIENT_TLS_VERBOSE_LOGGING",
    "downloads are made as browsers make them; use a handler of your own in DOWNLOAD_HANDLERS": """
        COMPRESSION_ENABLED COMPRESSION_MAX_ENCODINGS CONCURRENT_CONNECTIONS_PER_HANDLER
        CONNECTION_KEEPALIVE_TIMEOUT DNSCACHE_ENABLED DNSCACHE_SIZE DNS_RESOLVER
        TWISTED_DNS_RESOLVER DOWNLOAD_BIND_ADDRESS DOWNLOAD_FAIL_ON_DATALOSS
        DOWNLOAD_TLS_MAX_VERSION DOWNLOAD_TLS_MIN_VERSION DOWNLOADER_CLIENTCONTEXTFACTORY
        DOWNLOADER_CLIENT_TLS_CIPHERS DOWNLOADER_CLIENT_TLS_METHOD HTTP2_MAX_FRAME_SIZE""",
}
# Where the crawl does not do what Scrapy's default says, the value that says what it does.
_AS_IT_IS: dict[str, Any] = {
    "SCHEDULER": SCHEDULER,
    "REFERER_ENABLED": False,
    "REDIRECT_MAX_TIMES": 10,
    "METAREFRESH_MAXDELAY": 2,
    "URLLENGTH_LIMIT": 4096,
}


def refuse_settings_without_effect(settings: BaseSettings) -> None:
    """Raise OptionError for a setting that only a replaced component would read."""
    has_own_handler = bool(settings.getdict("DOWNLOAD_HANDLERS").keys() & {"http", "https"})
    for advice, names in _WITHOUT_EFFECT.items():
        if has_own_handler and "DOWNLOAD_HANDLERS" in advice:
            continue
        for name in filter(settings.getpriority, names.split()):
            actual = _AS_IT_IS.get(name, getattr(default_settings, name))
            given = settings.getbool(name) if isinstance(actual, bool) else settings[name]
            if str(given) != str(actual):
                raise OptionError(f"the setting {name} has no effect here: {advice}")
