"""Audits and comparisons for programs: one JSON object, streamed, with an item a line."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TextIO

import orjson

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.rules import Rule
from meta_crawler.patterns import pattern

Item = dict[str, Any]

_ITEMS_AT_ONCE = 50
_BETWEEN_ITEMS = ",\n    "
_TO_ESCAPE = pattern(r"[^\x00-\x7e]+")


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    audit = assessment.audit
    write_object(
        stream,
        crawl_facts(audit)
        | {
            "totals": audit.findings.totals(),
            "skipped_rules": [*(rule.id for rule in audit.skipped), *audit.checks_not_run],
            "ignored": audit.ignored.findings,
            "unused_ignores": audit.ignored.on_idle_entries(),
            "warnings": assessment.warnings,
            "remarks": list(assessment.remarks()),
            "causes": map(Cause.as_json, assessment.causes.ordered),
            "findings": finding_items(audit.findings),
            "indexable": assessment.indexable(),
        },
    )


def write_rules(rules: list[Rule], stream: TextIO) -> None:
    write_object(stream, {"rules": map(_rule, rules)})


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


def crawl_facts(audit: Audit) -> Item:
    starts = [
        {
            "start_url": url,
            "crawled_at": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }
        for url, moment in audit.snapshot.starts.items()
    ]
    return {"pages": audit.page_count, "crawls": starts}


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
