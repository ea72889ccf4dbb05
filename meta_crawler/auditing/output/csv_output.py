"""Findings and URLs as spreadsheets."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.findings import Finding
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.wording import tag_of
from meta_crawler.spreadsheets.writing import csv_line, safe_cell
from meta_crawler.terminal.messages import printable

_FINDING_COLUMNS = "url rule severity message field value detail text href fix file line".split()  # noqa: SIM905

_PAGE_COLUMNS = {
    "url": "met.url",
    "kind": "met.kind",
    "status": "met.status",
    "indexable": "met.indexable::VARCHAR",
    "reason": "met.reason",
    "title": "title",
    "title_length": "length(title)",
    "description": "description",
    "description_length": "length(description)",
    "h1": "h1",
    "h1_length": "length(h1)",
    "canonical": "coalesce(canonical.url, page.canonicals[1].url)",
    "redirects_to": "if(met.hops > 0, last.url, NULL)",
    "inlinks": "met.inlinks",
    "depth": "met.depth",
    "words": "words",
    "in_sitemap": "if($1, met.in_sitemap::VARCHAR, NULL)",
    "own_words": "met.own_words",
    "content_inlinks": "met.content_inlinks",
    "score": "met.score",
    "clicks": "clicks",
}
_PAGES = f"""
    SELECT {", ".join(_PAGE_COLUMNS.values())}
    FROM urls met LEFT JOIN pages page USING (id)
    LEFT JOIN (SELECT id, clicks FROM ({{worth}})) worth ON worth.id = met.id
    LEFT JOIN urls canonical ON canonical.id = met.canonical_id
    LEFT JOIN urls last ON last.id = met.final_id
    WHERE met.internal AND ($1 OR met.kind <> 'unchecked') ORDER BY met.key, met.url
"""


def write_findings(assessment: Assessment, stream: TextIO) -> None:
    findings = assessment.audit.findings
    rows = (_row(rule, finding) for rule in findings.counts for finding in findings.of(rule))
    _write(stream, _FINDING_COLUMNS, rows)


def _row(rule: Rule, found: Finding) -> tuple[object, ...]:
    fault = found.field and tag_of(found.field), found.value, found.detail, found.text, found.href
    return found.url, rule.id, rule.severity, rule.title, *fault, rule.fix, found.file, found.line


def write_pages(assessment: Assessment, stream: TextIO) -> None:
    """A row for each URL of the site."""
    audit = assessment.audit
    query = _PAGES.format(worth=audit.worth)
    _write(stream, list(_PAGE_COLUMNS), audit.rows(query, [audit.facts.has_links]))


def _write(stream: TextIO, columns: list[str], rows: Iterable[Sequence[object]]) -> None:
    # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
    stream.write(f"\ufeff{csv_line(columns).decode()}")
    for row in rows:
        cells = [printable(value) if isinstance(value, str) else value for value in row]
        stream.write(csv_line(list(map(safe_cell, cells))).decode())
