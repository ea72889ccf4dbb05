"""The Scrapy settings that one page or a preview can follow without Scrapy."""

from collections.abc import Mapping
from typing import Any

import orjson

from meta_crawler.errors import OptionError

WITHOUT_SCRAPY = ("USER_AGENT", "DEFAULT_REQUEST_HEADERS", "DOWNLOAD_TIMEOUT")


def as_keywords(settings: Mapping[str, str]) -> dict[str, Any]:
    """For `from_url` or `Previewer`. Raises OptionError."""
    if others := [name for name in settings if name not in WITHOUT_SCRAPY]:
        raise OptionError(f"-s takes only {', '.join(WITHOUT_SCRAPY)} here, not {others[0]}")
    agent = {"User-Agent": settings["USER_AGENT"]} if "USER_AGENT" in settings else {}
    try:
        keywords = {"headers": agent | orjson.loads(settings.get("DEFAULT_REQUEST_HEADERS", "{}"))}
    except (ValueError, TypeError):
        raise OptionError("DEFAULT_REQUEST_HEADERS must be a JSON object") from None
    if (seconds := settings.get("DOWNLOAD_TIMEOUT")) is None:
        return keywords
    try:
        return {**keywords, "timeout": float(seconds)}
    except ValueError:
        raise OptionError(f"DOWNLOAD_TIMEOUT must be a positive number, not {seconds!r}") from None
