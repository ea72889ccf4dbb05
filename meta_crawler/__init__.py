"""Crawl a site and write each page's merged metadata."""

from importlib import import_module
from typing import TYPE_CHECKING

from meta_crawler import errors
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.records.types import Record
from meta_crawler.version import VERSION as __version__

if TYPE_CHECKING:
    from meta_crawler.api.audits.audit import audit
    from meta_crawler.api.audits.diff import DiffResult, diff
    from meta_crawler.api.audits.result import AuditResult
    from meta_crawler.api.audits.watch import WatchResult, watch
    from meta_crawler.api.crawls import MetaCrawler, crawl, crawl_async
    from meta_crawler.api.one_page import from_string, from_url, from_url_async
    from meta_crawler.api.previews.previewer import Previewer, preview
else:
    _MODULES = {
        "audit": "audits.audit",
        "AuditResult": "audits.result",
        **dict.fromkeys(("DiffResult", "diff"), "audits.diff"),
        **dict.fromkeys(("WatchResult", "watch"), "audits.watch"),
        **dict.fromkeys(("MetaCrawler", "crawl", "crawl_async"), "crawls"),
        **dict.fromkeys(("from_string", "from_url", "from_url_async"), "one_page"),
        **dict.fromkeys(("Previewer", "preview"), "previews.previewer"),
    }

    def __getattr__(name: str) -> object:
        """The calls load on first use, so that a command pays only for what it runs."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.api.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AuditResult",
    "DiffResult",
    "MetaCrawler",
    "MetaCrawlerError",
    "Previewer",
    "Record",
    "WatchResult",
    "__version__",
    "audit",
    "crawl",
    "crawl_async",
    "diff",
    "errors",
    "from_string",
    "from_url",
    "from_url_async",
    "preview",
    "watch",
]
