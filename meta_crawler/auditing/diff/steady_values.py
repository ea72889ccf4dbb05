"""Tell a value that differs each time a page is asked for from one that someone changed."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.net.cache_busters import without_cache_busters

_OF_ONE_REQUEST = re.compile(
    r"(?i)^meta\..*(csrf|xsrf|nonce|token|(request|trace|session|visit|correlation)[-_]?id"
    r"|trace(parent)?$|baggage)"
)
_OF_A_LIST = re.compile(
    r"^schema_org\..*\b(itemListElement|blogPost|hasPart|isRelatedTo|isSimilarTo|relatedLink)\b"
)
# The lookahead only saves time: at most places in a text, none of the forms can begin.
_TIME = re.compile(
    r"(?=\d|\w{3}, )(?:"
    r"(?P<iso>\b20\d\d-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
    r"|(?P<unix>\b[12]\d{9})(?:\d{3}|\.\d+)?\b"
    r"|(?P<http>(?:\w{3}, )?\d\d? \w{3} 20\d\d \d\d:\d\d:\d\d)"
    r"|\b\d\d?:\d\d:\d\d(?:\.\d+)?\b)"
)
# Wide enough for any time zone, a date without a time, and a long crawl.
_ABOUT_NOW = timedelta(hours=40)


class Visits:
    """Two readings of a page: their `crawled_at`, the new URLs of pages that moved between them,
    and whether the page's links were shuffled.
    """

    def __init__(self, times: tuple[str, str], moves: Mapping[str, str], is_shuffled: bool) -> None:
        self._then, self._now = times
        self._is_shuffled = is_shuffled
        # Either address of a moved page, also within another URL, stands for that page.
        addresses = [
            (spelling, f"\0{number}\0")
            for number, move in enumerate(moves.items())
            for url in move
            for spelling in (url, quote(url, ""))
        ]
        self._addresses = tuple(sorted(addresses, key=lambda pair: -len(pair[0])))

    def explain(self, change: Change) -> bool:
        """Whether the two values differ only by the visit, or by the moves."""
        if self._is_shuffled and _OF_A_LIST.search(change.field):
            return True
        if change.old is None or change.new is None:
            return False
        if _OF_ONE_REQUEST.search(change.field):
            return True
        return bool(self._steady(change.old, self._then) == self._steady(change.new, self._now))

    def _steady(self, value: Any, now: str) -> Any:
        if isinstance(value, dict):
            return {name: self._steady(inner, now) for name, inner in value.items()}
        if isinstance(value, list):
            return sorted((self._steady(item, now) for item in value), key=str)
        return _steady_text(str(value), now, self._addresses)


# A page has the same title or description in many of its tags.
@lru_cache(maxsize=32)
def _steady_text(text: str, now: str, addresses: tuple[tuple[str, str], ...]) -> str:
    text = " ".join(text.split())
    for address, page in addresses:
        text = text.replace(address, page)
    return _TIME.sub(
        lambda time: "" if _is_about(time, now) else time[0], without_cache_busters(text)
    )


def _is_about(time: re.Match[str], now: str) -> bool:
    try:
        if time["iso"]:
            moment = datetime.fromisoformat(time["iso"])
        elif time["unix"]:
            moment = datetime(1970, 1, 1) + timedelta(seconds=int(time["unix"]))
        elif time["http"]:
            moment = parsedate_to_datetime(time["http"]).replace(tzinfo=None)
        else:
            return True
    except ValueError:
        return False
    return abs(moment - datetime.fromisoformat(now).replace(tzinfo=None)) < _ABOUT_NOW
