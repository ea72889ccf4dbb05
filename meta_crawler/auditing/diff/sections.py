"""Changes in the order and the words that the terminal and the report share."""

from collections.abc import Callable, Iterator
from functools import partial

from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.auditing.rules import TRAITS
from meta_crawler.auditing.sections import Entry, Group, Section, Tone, audit_sections
from meta_crawler.auditing.wording import as_text, tag_of
from meta_crawler.terminal.messages import counted

NOTHING = "(nothing)"


def diff_sections(comparison: Comparison) -> list[Section]:
    """Regressions come first."""
    changes, pages = partial(_changes, comparison), partial(_pages, comparison)
    # That a page is gone says that it is broken.
    news = comparison.new_findings.without(
        "rule = 'broken-page' AND key IN (SELECT key FROM gone)", "not_gone"
    )
    new: dict[str, list[Section]] = {"urgent": [], "error": [], "warning": [], "info": []}
    for section in audit_sections(news):
        is_urgent = section.rule is not None and section.rule.urgent
        tone: Tone = "error" if is_urgent else section.tone
        new["urgent" if is_urgent else tone].append(
            section._replace(id=f"new-{section.id}", tone=tone, badge="new")
        )
    sections = [
        *new["urgent"],
        changes("hidden", "error", "hidden", "Pages that can no longer be indexed"),
        pages("gone", "error", "Pages that are gone", _GONE),
        changes("emptied", "error", "emptied", "Pages whose text is gone"),
        changes("replaced", "warning", "replaced", "Pages most of whose text is replaced or lost"),
        *(changes(trait.field, "error", "lost", trait.lost) for trait in TRAITS.values()),
        *new["error"],
        changes("robots", "warning", "changed", "Changed robots.txt"),
        changes("removed", "warning", "removed", "Tags that vanished"),
        pages(
            "not compared",
            "warning",
            "Pages of a site that the old file could not read",
            _NOT_COMPARED,
        ),
        *new["warning"],
        changes("redirect", "warning", "changed", "Changed redirects"),
        changes("status", "warning", "changed", "Changed statuses"),
        changes("sitemap", "warning", "changed", "Sitemaps that list nothing any more"),
        changes("text", "info", "changed", "Changed texts"),
        changes("changed", "info", "changed", "Changed values"),
        *new["info"],
        pages("added", "info", "New pages", _ADDED),
        pages("back", "info", "Pages that are reached again", _BACK),
        pages("moved", "info", "Pages that moved", _MOVED),
        pages("not reached", "info", "Pages that this crawl did not reach", _NOT_REACHED),
        changes("shown", "good", "indexable", "Pages that can now be indexed"),
        *(
            section._replace(id=f"fixed-{section.id}", tone="good", badge="fixed", rule=None)
            for section in audit_sections(comparison.fixed_findings)
        ),
    ]
    return [section for section in sections if section.page_count]


def diff_summary(comparison: Comparison) -> str:
    tables = {"gone": "gone", "changed": "changes", "added": "added", "moved": "moved"}
    parts = [
        f"{counted(pages, 'page')} {word}"
        for word, table in (
            tables | {"not reached": "not_reached", "not compared": "not_compared"}
        ).items()
        if (pages := comparison.value(f"SELECT count(DISTINCT key) FROM {table}"))
    ]
    for word, findings in (("new", comparison.new_findings), ("fixed", comparison.fixed_findings)):
        if number := sum(findings.totals().values()):
            parts.append(counted(number, f"{word} finding"))
    return ", ".join(parts) or "no changes"


# Each gives the key, the URL, and an entry's value and detail.
_GONE = """
    SELECT key, url, error,
        'was ' || coalesce('HTTP ' || old_status, 'not answering') || coalesce(': ' || old_title, '')
    FROM gone
"""  # noqa: E501
_ADDED = "SELECT key, url, title, NULL FROM added WHERE NOT is_back"
_BACK = "SELECT key, url, title, NULL FROM added WHERE is_back"
_NOT_COMPARED = "SELECT key, url, NULL, NULL FROM not_compared"
_MOVED = "SELECT key, url, title, 'now redirects to ' || to_url FROM moved"
_NOT_REACHED = """
    SELECT key, url, title, CASE
        WHEN is_unlinked THEN 'it still answers, but nothing links to it'
        WHEN reason = 'blocked by robots.txt' THEN 'now ' || reason
    END FROM not_reached
"""


def _pages(comparison: Comparison, badge: str, tone: Tone, title: str, query: str) -> Section:
    def entries() -> Iterator[Entry]:
        for _, url, value, detail in comparison.rows(f"FROM ({query}) ORDER BY key"):
            yield Entry(url, None, value, detail)

    pages = comparison.value(f"SELECT count(*) FROM ({query})")
    return Section(badge.replace(" ", "-"), tone, badge, title, pages, _one_group(pages, entries))


def _changes(comparison: Comparison, kind: str, tone: Tone, badge: str, title: str) -> Section:
    pages = comparison.value("SELECT count(DISTINCT key) FROM changes WHERE kind = ?", [kind])
    entries = partial(_change_entries, comparison, kind)
    return Section(kind, tone, badge, title, pages, _one_group(pages, entries))


def _one_group(pages: int, entries: Callable[[], Iterator[Entry]]) -> Callable[[], Iterator[Group]]:
    return lambda: iter([Group("page", pages, entries())])


def _change_entries(comparison: Comparison, kind: str) -> Iterator[Entry]:
    for url, changes in comparison.changes(kind):
        yield from entries_of_page(url, changes)


def entries_of_page(url: str, changes: list[Change]) -> Iterator[Entry]:
    """One entry for all of a page's tags that went from the same value to the same value."""
    tags: dict[tuple[str, str, str | None], list[str]] = {}
    for field, old, new, detail in changes:
        if field == "text":
            yield Entry(url, None, detail, None)
            continue
        # `meta` has a tag as it was written, and its source has it tidied.
        was, value = (" ".join((as_text(each) or "").split()) or NOTHING for each in (old, new))
        same = tags.setdefault((was, value, detail), [])
        tag = tag_of(field)
        if tag not in same and not (same and field.startswith("result.")):
            same.append(tag)
    for (was, value, detail), names in tags.items():
        yield Entry(url, ", ".join(names), value, detail, was)
