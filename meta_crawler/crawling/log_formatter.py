"""Scrapy's log formatter, which does not word a line for each page only for it to be dropped."""

import logging
from typing import Any

from scrapy.logformatter import LogFormatter

_is_logged = logging.getLogger("scrapy").isEnabledFor


class SparingLogFormatter(LogFormatter):
    """None, which Scrapy documents but its types leave out, means no line."""

    def crawled(self, *details: Any, **named: Any) -> Any:
        return super().crawled(*details, **named) if _is_logged(logging.DEBUG) else None

    def scraped(self, *details: Any, **named: Any) -> Any:
        return super().scraped(*details, **named) if _is_logged(logging.DEBUG) else None
