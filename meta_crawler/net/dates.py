"""Times as HTTP headers write them."""

import time
from collections.abc import Mapping


def parse_http_date(text: str) -> float | None:
    """Seconds since 1970; None if it is no date."""
    # Slow to import, and few answers need it.
    from email.utils import mktime_tz, parsedate_tz

    try:
        parts = parsedate_tz(text)
        return mktime_tz(parts) if parts else None
    except (ValueError, OverflowError):
        return None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that Retry-After asks for. A date is measured against the server's own clock."""
    value = headers.get("retry-after", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    if not value or (then := parse_http_date(value)) is None:
        return None
    return max(0.0, then - (parse_http_date(headers.get("date", "")) or time.time()))
