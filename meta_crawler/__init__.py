"""Crawl a site and write each page's merged metadata."""

from importlib import import_module
from typing import TYPE_CHECKING

from meta_crawler import errors
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.records.types import Record
from meta_crawler.version import VERSION as __version__

if TYPE_CHECKING:
    from meta_crawler.api.crawls import MetaCrawler, crawl, crawl_async
    from meta_crawler.api.one_page import from_string, from_url, from_url_async
    from meta_crawler.api.previews.previewer import Previewer, preview
else:

    def __getattr__(name: str) -> object:
        """The calls load on first use, so that a command pays only for what it runs."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "api.one_page" if name.startswith("from_") else "api.crawls"
        module = "api.previews.previewer" if name.lower().startswith("preview") else module
        globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "MetaCrawler",
    "MetaCrawlerError",
    "Previewer",
    "Record",
    "__version__",
    "crawl",
    "crawl_async",
    "errors",
    "from_string",
    "from_url",
    "from_url_async",
    "preview",
]
