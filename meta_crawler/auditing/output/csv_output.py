"""Findings and URLs as spreadsheets."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from meta_crawler.auditing.findings import Audit, Finding, Findings
from meta_crawler.auditing.output.files import write_whole
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.wording import tag_of
from meta_crawler.spreadsheets.writing import csv_line, safe_cell

_FINDING_COLUMNS = "url rule severity message field value detail text href fix".split()  # noqa: SIM905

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
}
_PAGES = f"""
    SELECT {", ".join(_PAGE_COLUMNS.values())}
    FROM urls met LEFT JOIN pages page USING (id)
    LEFT JOIN urls canonical ON canonical.id = met.canonical_id
    LEFT JOIN urls last ON last.id = met.final_id
    WHERE met.internal AND ($1 OR met.kind <> 'unchecked') ORDER BY met.key, met.url
"""


def write_findings(path: Path, findings: Findings) -> None:
    rows = (_row(rule, finding) for rule in findings.counts for finding in findings.of(rule))
    write_whole(path, _lines(_FINDING_COLUMNS, rows))


def _row(rule: Rule, found: Finding) -> tuple[str | None, ...]:
    fault = found.field and tag_of(found.field), found.value, found.detail, found.text, found.href
    return found.url, rule.id, rule.severity, rule.title, *fault, rule.fix


def write_pages(path: Path, audit: Audit) -> None:
    """A row for each URL of the site."""
    write_whole(path, _lines(list(_PAGE_COLUMNS), audit.rows(_PAGES, [audit.facts.has_links])))


def _lines(columns: list[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
    yield codecs.BOM_UTF8 + csv_line(columns)
    for row in rows:
        yield csv_line([safe_cell(value) for value in row])
