"""Run the page rules on a record."""

from collections.abc import Iterator
from typing import NamedTuple

from meta_crawler.audit.rules import RULES, Thresholds
from meta_crawler.records.types import Record

# The page may be fine: it is the crawler that was turned away.
_TURNED_AWAY = (401, 403, 407, 429)


class Fault(NamedTuple):
    rule: str
    field: str | None = None
    value: str | None = None
    detail: str | None = None


def page_faults(record: Record, thresholds: Thresholds) -> list[Fault]:
    if record["error"] is not None:
        return []
    # A source that could not be read looks empty, which says nothing about the page.
    unread = {note["source"] for note in record["notes"] if note["code"] == "extractor_failed"}
    faults = [
        Fault(rule.id, *fault[:3])
        for rule in RULES.values()
        if rule.check
        for fault in rule.check(record, thresholds)
        if rule.id == "extractor-failed" or (fault.field or "").partition(".")[0] not in unread
    ]
    return list(dict.fromkeys(faults))


def is_broken(record: Record) -> bool:
    status = record["status"] or 0
    return record["error"] is not None and status not in _TURNED_AWAY and not 200 <= status < 300


def check_route(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    """What went wrong on the way to the page."""
    if record["error"] is not None:
        rule = "broken-page" if is_broken(record) else "unreadable-page"
        yield Fault(rule, value=record["error"], detail=_led_from(record))
    elif record["found_by"] == "sitemap":
        yield Fault("sitemap-only", detail=_led_from(record))
    if len(hops := record["redirects"]) > thresholds.redirects_max:
        chain = " → ".join([*hops, record["url"] or ""])
        yield Fault("redirect-chain", value=chain, detail=_led_from(record))


def _led_from(record: Record) -> str | None:
    how = "listed in" if record["found_by"] == "sitemap" else "linked from"
    return f"{how} {record['referrer']}" if record["referrer"] else None
