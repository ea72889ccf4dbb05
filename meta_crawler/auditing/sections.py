"""Findings in the order and the groups that the terminal and the report share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from meta_crawler.auditing.findings import Finding, Findings
from meta_crawler.auditing.rules import Rule, Severity
from meta_crawler.auditing.templates import FAULT
from meta_crawler.auditing.wording import tag_of
from meta_crawler.terminal.messages import counted

Tone = Severity | Literal["good"]
_COLUMNS = ", ".join(Finding._fields)


class Entry(NamedTuple):
    """One line about a page, uncut. `was` is set for a change, and `value` is then what it became.

    `text` and `href` are those of a link.
    """

    url: str
    label: str | None = None
    value: str | None = None
    detail: str | None = None
    was: str | None = None
    text: str | None = None
    href: str | None = None


class Group(NamedTuple):
    """Entries with one cause: a template, or the target of links. The rest are of kind "page".

    `heading` is the target, or the part of the site ("example.com/blog/*"). `out_of` pages could
    have had the fault. `entries` are in order of URL, those of links on indexable pages first, and
    last until the next group is taken.
    """

    kind: Literal["template", "target", "page"]
    page_count: int
    entries: Iterator[Entry]
    heading: str | None = None
    detail: str | None = None
    out_of: int | None = None


class Section(NamedTuple):
    """`groups()` gives the widest first. `id` stays the same from one night to the next."""

    id: str
    tone: Tone
    badge: str
    title: str
    page_count: int
    groups: Callable[[], Iterator[Group]]
    rule: Rule | None = None

    def entries(self) -> Iterator[Entry]:
        return (entry for group in self.groups() for entry in group.entries)


def audit_sections(findings: Findings) -> list[Section]:
    """One for each rule, by severity and then by reach."""
    sections: list[Section] = []
    for rule, (_, pages) in findings.counts.items():
        if rule.of_link:
            groups = partial(_by_target, findings, rule)
        else:
            groups = partial(_by_template, findings, rule)
        is_second = any(section.id == rule.id for section in sections)
        name = f"{rule.id}-{rule.severity}" if is_second else rule.id
        sections.append(
            Section(name, rule.severity, rule.severity, rule.title, pages, groups, rule)
        )
    return sections


def audit_summary(findings: Findings, pages: int) -> str:
    nouns = {"error": "error", "warning": "warning", "info": "notice"}
    parts = [counted(n, nouns[severity]) for severity, n in findings.totals().items() if n]
    return f"{counted(pages, 'page')}: {', '.join(parts) or 'no findings'}"


def _by_target(findings: Findings, rule: Rule) -> Iterator[Group]:
    """Pages that can be indexed come first, and so do their targets."""
    hidden = f"SELECT key FROM {findings.pages} WHERE NOT indexable"
    rows = findings.schema.rows(
        f"""SELECT value, detail, count(*) OVER (PARTITION BY value) AS reach, {_COLUMNS}
            FROM (SELECT *, key IN ({hidden}) AS is_hidden FROM {findings.table})
            WHERE {findings.condition_for(rule)}
            ORDER BY bool_and(is_hidden) OVER (PARTITION BY value),
                reach DESC, value, is_hidden, key"""
    )
    out_of = findings.schema.value(f"SELECT count(*) FROM {findings.pages}")
    for (target, detail, pages), links in groupby(rows, lambda row: row[:3]):
        yield Group("target", pages, _entries(row[3:] for row in links), target, detail, out_of)


def _by_template(findings: Findings, rule: Rule) -> Iterator[Group]:
    rows = findings.schema.rows(
        f"""SELECT part, out_of, count(DISTINCT key) OVER (PARTITION BY part, fault) AS reach,
                fault, {_COLUMNS}
            FROM (
                SELECT *, if(part IS NULL, 0, {FAULT}) AS fault FROM {findings.with_templates}
                WHERE {findings.condition_for(rule)}
            )
            ORDER BY part IS NULL, reach DESC, part, fault, key, field, subject, value"""
    )
    for (part, out_of, pages, _), some in groupby(rows, lambda row: row[:4]):
        entries = _entries(row[4:] for row in some)
        yield Group("template" if part else "page", pages, entries, part, out_of=out_of)


def _entries(rows: Iterable[tuple[str, ...]]) -> Iterator[Entry]:
    for _, url, field, value, detail, _, text, href, *_ in rows:
        yield Entry(url, tag_of(field) if field else None, value, detail, None, text, href)
