"""Audits and comparisons for programs: one JSON object, streamed, with an item a line."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from meta_crawler.audit.comparison import Comparison
from meta_crawler.audit.crawls import Crawl
from meta_crawler.audit.findings import Findings, totals
from meta_crawler.audit.pages import Page
from meta_crawler.audit.rules import Rule

Item = dict[str, Any]


def print_audit(crawl: Crawl, findings: Findings) -> None:
    _print(_about(crawl) | {"totals": totals(findings), "findings": _findings(findings)})


def print_rules(rules: list[Rule]) -> None:
    _print({"rules": map(_rule, rules)})


def print_comparison(comparison: Comparison) -> None:
    new = comparison.new
    _print(
        {
            "old": _about(comparison.old),
            "new": _about(new),
            "gone": map(_page, comparison.gone),
            "new_findings": _findings(comparison.new_findings),
            "changed": (
                {"url": page.url, **change._asdict()}
                for page, changes in comparison.changed.items()
                for change in changes
            ),
            "added": map(_page, comparison.added),
            "not_reached": (
                _page(page) | {"redirects_to": to.url if (to := new.page_at(page.key)) else None}
                for page in comparison.not_reached
            ),
            "fixed_findings": _findings(comparison.fixed_findings),
        }
    )


def _about(crawl: Crawl) -> Item:
    starts = [
        {
            "start_url": url,
            "crawled_at": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }
        for url, moment in crawl.starts.items()
    ]
    return {"pages": len(crawl.pages), "crawls": starts}


def _page(page: Page) -> Item:
    return {"url": page.url, "status": page.status}


def _rule(rule: Rule) -> Item:
    return {"rule": rule.id, "severity": rule.severity, "message": rule.title, "fix": rule.fix}


def _findings(findings: Findings) -> Iterator[Item]:
    for rule, found in findings.items():
        for page, fault in found:
            yield {"url": page.url} | _rule(rule) | fault._asdict()


def _print(document: Item) -> None:
    # json.dumps writes ASCII only, so nothing in the output can steer a terminal.
    write = sys.stdout.write
    for place, (name, value) in enumerate(document.items()):
        write(f'{"," if place else "{"}\n  "{name}": ')
        if isinstance(value, Iterator):
            opening = "["
            for item in value:
                write(f"{opening}\n    {json.dumps(item)}")
                opening = ","
            write("[]" if opening == "[" else "\n  ]")
        else:
            write(json.dumps(value))
    write("\n}\n")
