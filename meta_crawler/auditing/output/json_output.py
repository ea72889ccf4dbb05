"""Audits and comparisons for programs: one JSON object, streamed, with an item a line."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TextIO

import orjson

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.findings import Audit, Findings
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.tables import Schema
from meta_crawler.patterns import pattern

if TYPE_CHECKING:
    from meta_crawler.auditing.diff.comparison import Comparison
    from meta_crawler.auditing.diff.field_changes import Change

Item = dict[str, Any]

_ITEMS_AT_ONCE = 50
_BETWEEN_ITEMS = ",\n    "
_TO_ESCAPE = pattern(r"[^\x00-\x7e]+")


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    audit = assessment.audit
    write_object(
        stream,
        _about(audit)
        | {
            "totals": audit.findings.totals(),
            "skipped_rules": [rule.id for rule in audit.skipped],
            "warnings": assessment.warnings,
            "causes": map(Cause.as_json, assessment.causes.ordered),
            "findings": finding_items(audit.findings),
            "indexable": assessment.indexable(),
        },
    )


def write_rules(rules: list[Rule], stream: TextIO) -> None:
    write_object(stream, {"rules": map(_rule, rules)})


def write_comparison(comparison: "Comparison", stream: TextIO) -> None:
    write_object(
        stream,
        {
            "old": _about(comparison.old),
            "new": _about(comparison.new),
            "gone": _pages(comparison, "gone"),
            "new_findings": finding_items(comparison.new_findings),
            "changed": (
                _change(url, change) for url, some in comparison.changes() for change in some
            ),
            "added": _pages(comparison, "added"),
            "not_reached": _pages(comparison, "not_reached", "redirects_to"),
            "not_compared": _pages(comparison, "not_compared"),
            "fixed_findings": finding_items(comparison.fixed_findings),
        },
    )


def finding_items(findings: Findings) -> Iterator[Item]:
    for rule in findings.counts:
        about = _rule(rule)
        for _, url, field, value, detail, subject, text, href, file, line in findings.of(rule):
            item = {"url": url, **about, "field": field, "value": value, "detail": detail}
            if subject is not None:
                item["subject"] = subject
            if file is not None:
                item |= {"file": file, "line": line}
            yield item | {"text": text, "href": href} if rule.of_link else item


def _about(audit: Audit) -> Item:
    starts = [
        {
            "start_url": url,
            "crawled_at": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }
        for url, moment in audit.snapshot.starts.items()
    ]
    return {"pages": audit.page_count, "crawls": starts}


def _pages(schema: Schema, table: str, *more: str) -> Iterator[Item]:
    columns = ("url", "status", *more)
    for row in schema.rows(f"SELECT {', '.join(columns)} FROM {table} ORDER BY key"):
        yield dict(zip(columns, row, strict=True))


def _change(url: str, change: "Change") -> Item:
    item = {"url": url, "field": change.field, "old": change.old, "new": change.new}
    # The error behind a status is in the finding that comes with it.
    return item | {"detail": change.detail} if change.detail and change.field != "status" else item


def _rule(rule: Rule) -> Item:
    return {"rule": rule.id, "severity": rule.severity, "message": rule.title, "fix": rule.fix}


def _as_ascii(values: Sequence[object]) -> str:
    """So that nothing in the output can steer a terminal. orjson is quicker, but cannot escape."""
    text = _BETWEEN_ITEMS.encode().join(map(orjson.dumps, values)).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _TO_ESCAPE.sub(lambda found: json.dumps(found[0])[1:-1], text)


def write_object(stream: TextIO, document: Item) -> None:
    """A value that is an iterator is streamed as a list."""
    write = stream.write
    for place, (name, value) in enumerate(document.items()):
        write(f'{"," if place else "{"}\n  "{name}": ')
        if isinstance(value, Iterator):
            opening = "["
            while items := list(islice(value, _ITEMS_AT_ONCE)):
                write(f"{opening}\n    {_as_ascii(items)}")
                opening = ","
            write("[]" if opening == "[" else "\n  ]")
        else:
            write(_as_ascii([value]))
    write("\n}\n")
