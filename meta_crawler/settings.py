"""Scrapy settings. Override any with `-s NAME=VALUE`; components given there join these.

Each option can take its default from here too: META_BLACKLIST = ["/cart"], META_LIMIT = 500.
"""

import sys

from meta_crawler.net import responses

BOT_NAME = "meta_crawler"
SPIDER_MODULES = ["meta_crawler.spiders"]
COMMANDS_MODULE = "meta_crawler.commands"
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"

USER_AGENT = responses.USER_AGENT
DEFAULT_REQUEST_HEADERS = {"Accept": responses.ACCEPT}
ROBOTSTXT_OBEY = True
# In all. It is what limits a list of many slow hosts; one host gets only the few below.
CONCURRENT_REQUESTS = 128
CONCURRENT_REQUESTS_PER_DOMAIN = 8
DOWNLOAD_DELAY = 0
# At Scrapy's 5 MB, no request goes out while a batch of answers is worked on.
RESPONSE_MAX_ACTIVE_SIZE = 64_000_000

DOWNLOAD_TIMEOUT = responses.TIMEOUT_SECONDS
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
# 429 and 503 are retried too, but by the pace middleware, after a wait. Timeouts are not.
RETRY_HTTP_CODES = [408, 500, 502, 504, 522, 524]
RETRY_EXCEPTIONS = ["meta_crawler.errors.ConnectionFailedError", "meta_crawler.errors.DnsError"]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"

_CRAWLING = "meta_crawler.crawling"
# A request passes down this list, and its response back up it. `crawling/replaced.py` lists
# the components of Scrapy that these replace.
DOWNLOADER_MIDDLEWARES = {
    f"{_CRAWLING}.middlewares.custom.CustomRequestMiddleware": 0,
    f"{_CRAWLING}.login.log_in.FormLoginMiddleware": 2,
    f"{_CRAWLING}.login.watch.LoginWatchMiddleware": 3,
    # These four come before your own, so a page is parsed as yours have left it.
    f"{_CRAWLING}.middlewares.redirects.RefreshMiddleware": 4,
    f"{_CRAWLING}.rendering.pages.RenderMiddleware": 6,
    f"{_CRAWLING}.middlewares.parse.ParseMiddleware": 8,
    f"{_CRAWLING}.middlewares.batches.BatchMiddleware": 9,
    f"{_CRAWLING}.middlewares.robots.RobotsMiddleware": 100,
    f"{_CRAWLING}.middlewares.redirects.RedirectMiddleware": 450,
    f"{_CRAWLING}.middlewares.safety.LoginMiddleware": 460,
    f"{_CRAWLING}.middlewares.outages.OutageMiddleware": 540,
    f"{_CRAWLING}.middlewares.state.StateMiddleware": 700,
    f"{_CRAWLING}.middlewares.proxies.ProxyMiddleware": 740,
    f"{_CRAWLING}.middlewares.safety.AddressMiddleware": 760,
    f"{_CRAWLING}.middlewares.http_cache.CacheGuardMiddleware": 901,
    f"{_CRAWLING}.middlewares.safety.ActionMiddleware": 970,
    f"{_CRAWLING}.middlewares.pace.PaceMiddleware": 990,
}
SPIDER_MIDDLEWARES = {f"{_CRAWLING}.middlewares.custom.CustomOutputMiddleware": -1}
# From 100 on, a pipeline of your own sees whole records.
ITEM_PIPELINES = {
    "meta_crawler.pipelines.TrackPagePipeline": -1,
    "meta_crawler.pipelines.OpenGraphPipeline": 10,
    "meta_crawler.pipelines.TwitterCardPipeline": 20,
    "meta_crawler.pipelines.HtmlMetaPipeline": 30,
    "meta_crawler.pipelines.SchemaOrgPipeline": 40,
    "meta_crawler.pipelines.ContentPipeline": 50,
    "meta_crawler.pipelines.MergePipeline": 60,
    "meta_crawler.pipelines.RequestedFieldsPipeline": 70,
    "meta_crawler.pipelines.ReleaseTreePipeline": 79,
    f"{_CRAWLING}.images.ImagePipeline": 80,
}
EXTENSIONS = {
    f"{_CRAWLING}.extensions.exit_status.ExitStatus": -1,
    f"{_CRAWLING}.feeds.preflight.Preflight": 1,
    f"{_CRAWLING}.extensions.sitemaps.Sitemaps": 1,
    f"{_CRAWLING}.extensions.progress.ProgressBar": 1,
}

FEED_EXPORTERS = {"duckdb": f"{_CRAWLING}.site_file.exporter.SiteFileExporter"}
FEED_MODE = "append"
FEED_EXPORT_ENCODING = "utf-8"

# With `redis`, in seconds: the silence after which a worker's pages go back to the queue, and how
# long an unfinished crawl is kept once every worker has gone.
META_WORKER_TIMEOUT = 15
META_REDIS_KEEP = 600

# Both open a port that runs code.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "WARNING"
# Scrapy would warn whenever the machine is busy, and cron would mail that.
EVENT_LOOP_LAG_THRESHOLD = 0
# Whether to show the progress bar and the closing summary.
META_SUMMARY = True
