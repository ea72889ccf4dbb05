"""Run the page rules on records."""

from itertools import product
from typing import Any

import orjson

from meta_crawler.auditing.parallel import Row
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.records.types import Record

# DuckDB holds thousands of findings at once.
_LONGEST_VALUE = 10_000


class PageChecker:
    """`lines` are the findings so far, as rows of their table in JSON Lines."""

    def __init__(self, rule_set: RuleSet) -> None:
        # By whether a record has notes and checked images. Most have neither, and half the rules
        # read nothing else.
        self._checks = {
            (has_notes, has_images): [
                (rule.id, rule.check)
                for rule in rule_set.rules
                if rule.check and (has_notes or not (rule.reads or "").startswith("notes"))
                if has_images or rule.needs != "check_images"
            ]
            for has_notes, has_images in product((False, True), repeat=2)
        }
        self._thresholds = rule_set.thresholds
        self.lines: list[bytes] = []

    def check(self, url: str, key: str, text: str) -> Record:
        record: Record = orjson.loads(text)
        if rows := self.findings(url, key, record):
            # Joined, since orjson keeps 4 KB for each result.
            self.lines.append(b"\n".join(map(orjson.dumps, rows)))
        return record

    def findings(self, url: str, key: str, record: Record) -> list[dict[str, Any]]:
        thresholds = self._thresholds
        faults = {
            (rule, fault): None
            for rule, check in self._checks[bool(record["notes"]), bool(record.get("images"))]
            for fault in check(record, thresholds)
        }
        unread = _unread_sources(record) if record["notes"] else ()
        return [
            {
                "rule": rule,
                "url": url,
                "key": key,
                "field": field,
                "value": value and value[:_LONGEST_VALUE],
                "detail": detail,
                "subject": subject,
                "severity": severity,
            }
            for rule, (field, value, detail, subject, severity) in faults
            if not (unread and field and field.startswith(unread))
        ]


def check_pages(rule_set: RuleSet, pages: list[Row]) -> list[bytes]:
    """Each page is its URL, its key and its record's JSON."""
    checker = PageChecker(rule_set)
    for page in pages:
        checker.check(*page)
    return checker.lines


def _unread_sources(record: Record) -> tuple[str, ...]:
    """A source that could not be read looks empty, which says nothing about the page."""
    return tuple(f"{n['source']}." for n in record["notes"] if n["code"] == "extractor_failed")
