"""Findings and changes in the order and the words that the terminal and the report share."""

from collections.abc import Iterable, Iterator
from sys import intern
from typing import Literal, NamedTuple

from meta_crawler.audit.comparison import Comparison
from meta_crawler.audit.field_changes import Change
from meta_crawler.audit.findings import Findings, totals
from meta_crawler.audit.pages import Page
from meta_crawler.audit.rules import Rule, Severity
from meta_crawler.audit.site_checks import Finding
from meta_crawler.audit.wording import as_text, tag_of
from meta_crawler.terminal.messages import counted

Tone = Severity | Literal["good"]
NOTHING = "(nothing)"


class Entry(NamedTuple):
    """One line about a page. `was` is set for a change, and `value` is then what it became."""

    page: Page
    label: str | None = None
    value: str | None = None
    detail: str | None = None
    was: str | None = None


class Section(NamedTuple):
    tone: Tone
    badge: str
    title: str
    entries: list[Entry]
    rule: Rule | None = None

    @property
    def page_count(self) -> int:
        return len({entry.page for entry in self.entries})


def audit_sections(findings: Findings) -> Iterator[Section]:
    for rule, found in findings.items():
        yield Section(rule.severity, rule.severity, rule.title, _entries(found), rule)


def audit_summary(findings: Findings, pages: int) -> str:
    nouns = {"error": "error", "warning": "warning", "info": "notice"}
    parts = [counted(n, nouns[severity]) for severity, n in totals(findings).items() if n]
    return f"{counted(pages, 'page')}: {', '.join(parts) or 'no findings'}"


def diff_sections(comparison: Comparison) -> Iterator[Section]:
    """Regressions come first."""
    return (section for section in _diff_sections(comparison) if section.entries)


def diff_summary(comparison: Comparison) -> str:
    pages = {
        "gone": comparison.gone,
        "changed": comparison.changed,
        "added": comparison.added,
        "not reached": comparison.not_reached,
    }
    findings = {"new": comparison.new_findings, "fixed": comparison.fixed_findings}
    parts = [f"{counted(len(group), 'page')} {word}" for word, group in pages.items() if group]
    parts += [
        counted(sum(totals(group).values()), f"{word} finding")
        for word, group in findings.items()
        if group
    ]
    return ", ".join(parts) or "no changes"


def _diff_sections(comparison: Comparison) -> Iterator[Section]:
    gone = set(comparison.gone)
    new: dict[str, list[Section]] = {"noindex": [], "error": [], "warning": [], "info": []}
    for rule, found in comparison.new_findings.items():
        entries = _entries(finding for finding in found if finding[0] not in gone)
        hides = rule.id == "noindex"
        tone: Tone = "error" if hides else rule.severity
        section = Section(tone, "new", rule.title, entries, rule)
        new["noindex" if hides else rule.severity].append(section)
    yield from new["noindex"]
    yield Section("error", "gone", "Pages that are gone", [_state(p) for p in comparison.gone])
    yield from new["error"]
    changes = [e for page, some in comparison.changed.items() for e in _change_entries(page, some)]
    yield Section("warning", "removed", "Tags that vanished", [e for e in changes if _vanished(e)])
    yield from new["warning"]
    yield Section("info", "changed", "Changed values", [e for e in changes if not _vanished(e)])
    yield from new["info"]
    yield Section("info", "added", "New pages", [_state(page) for page in comparison.added])
    missed = [_not_reached(page, comparison) for page in comparison.not_reached]
    yield Section("info", "not reached", "Pages that this crawl did not reach", missed)
    for rule, found in comparison.fixed_findings.items():
        yield Section("good", "fixed", rule.title, _entries(found))


def _entries(found: Iterable[Finding]) -> list[Entry]:
    return [
        Entry(
            page, tag_of(fault.field) if fault.field else None, as_text(fault.value), fault.detail
        )
        for page, fault in found
    ]


def _state(page: Page) -> Entry:
    return Entry(page, value=as_text(page.error or page.title))


def _not_reached(page: Page, comparison: Comparison) -> Entry:
    if target := comparison.new.page_at(page.key):
        return Entry(page, detail=f"now redirects to {target.url}")
    return Entry(page, detail=f"was {page.error}" if page.error else None)


def _vanished(entry: Entry) -> bool:
    return entry.value is NOTHING and entry.label not in ("status", "error")


def _change_entries(page: Page, changes: list[Change]) -> Iterator[Entry]:
    """One entry for all the tags that went from the same value to the same value."""
    tags: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        same = tags.setdefault((as_text(change.old) or NOTHING, as_text(change.new) or NOTHING), [])
        tag = tag_of(change.field)
        if tag not in same and not (same and change.field.startswith("result.")):
            same.append(tag)
    for (old, new), names in tags.items():
        yield Entry(page, intern(", ".join(names)), new, page.error, was=old)
