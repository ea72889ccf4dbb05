"""How a record tells that it is less than a page read in a whole crawl."""

from collections.abc import Mapping
from typing import Any

# A record that is streamed to a JSON Lines file has this key until its crawl succeeds.
UNFINISHED = "unfinished"

# These turn the crawler away or ask it to come back, and say nothing of the page.
_NO_ANSWER = frozenset({401, 403, 407, 408, 429})


def is_file(record: Mapping[str, Any]) -> bool:
    return bool(record["error_code"] == "not_html")


def is_forbidden(record: Mapping[str, Any]) -> bool:
    return bool(record["error_code"] == "robots_forbidden")


def is_unanswered(record: Mapping[str, Any]) -> bool:
    """Whether what is at the URL is unknown, as it is after a timeout and is not after a 404."""
    if record["error"] is None or is_forbidden(record):
        return False
    status = record["status"]
    return (
        status is None
        or status >= 500
        or status in _NO_ANSWER
        or record["error_code"] in ("site_down", "robots_unusable", "wall")
    )


def is_site_failure(record: Mapping[str, Any]) -> bool:
    """Whether the crawl could not see all that this record's start URL leads to."""
    return is_unanswered(record) and (
        record["found_by"] == "start" or record["error_code"] == "site_down"
    )
