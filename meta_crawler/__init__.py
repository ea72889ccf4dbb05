"""Crawl a site and write each page's merged metadata."""

from meta_crawler import errors
from meta_crawler.api import MetaCrawler, crawl, crawl_async
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.record import Record
from meta_crawler.single_page import from_string, from_url
from meta_crawler.version import VERSION as __version__

__all__ = [
    "MetaCrawler",
    "MetaCrawlerError",
    "Record",
    "__version__",
    "crawl",
    "crawl_async",
    "errors",
    "from_string",
    "from_url",
]
