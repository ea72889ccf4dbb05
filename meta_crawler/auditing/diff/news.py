"""The causes of what changed, gravest first. Each change is told under one of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import Any

from meta_crawler.auditing.cause import Cause, Example
from meta_crawler.auditing.causes import causes_of
from meta_crawler.auditing.diff.comparison import HIDING_FIELDS, Comparison
from meta_crawler.auditing.diff.page_changes import matcher
from meta_crawler.auditing.diff.sections import NOTHING, entries_of_page
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.rules import SEVERITIES, TRAITS, Severity
from meta_crawler.auditing.wording import as_text, tag_of
from meta_crawler.terminal.messages import counted

MOST_EXAMPLES = 10
# The id of a cause that is good news begins so.
FIXED = "fixed-"
# The same change on this many pages is one cause, and so many moved pages are a migration.
_FEWEST_ALIKE, _FEWEST_IN_A_MIGRATION = 3, 10
_LONGEST_VALUE = 70
_WORD = re.compile(r"\s+|[/?&=]|[^\s/?&=]+")

# The URLs whose own cause explains the findings on them, and on the links to them.
_EXPLAINED = """
    CREATE TABLE lost AS SELECT key FROM gone UNION SELECT key FROM down;
    CREATE VIEW hidden AS FROM verdicts WHERE NOT indexable;
    CREATE VIEW shown AS FROM verdicts WHERE indexable;
    CREATE MACRO links_to(target) AS (
        SELECT count(DISTINCT link.key) FROM came link
        WHERE link.other_key = target AND link.rule IN (SELECT rule FROM rules WHERE of_link)
    );
    CREATE MACRO counted(n, noun) AS format('{:,} {}{}', n, noun, if(n = 1, '', 's'));

    CREATE TABLE faulty_moves AS
    SELECT key, url, concat_ws(
        ', ',
        if(to_home, 'to the home page', 'to ' || to_url),
        if(status IN (302, 303, 307), 'by a temporary redirect (HTTP ' || status || ')', NULL),
        if(hops > 1, 'by a chain of ' || hops || ' redirects', NULL),
        if(to_state = 'down', 'which is down', NULL),
        'which cannot be indexed: ' || why_hidden
    ) AS note, to_key
    FROM (
        SELECT moved.*, (
            SELECT reason FROM now WHERE key = to_key AND NOT now.matters AND moved.matters
                AND state = 'up' AND internal
        ) AS why_hidden FROM moved
    )
    WHERE matters AND (
        to_home OR status IN (302, 303, 307) OR hops > 1 OR to_state = 'down' OR why_hidden IS NOT NULL
    );
"""  # noqa: E501

_TOLD_ELSEWHERE = """
    key IN (FROM lost) OR coalesce(other_key, '') IN (FROM lost)
    OR rule IN (FROM hiding_rules) AND (
        key IN (SELECT key FROM hidden) OR coalesce(other_key, '') IN (SELECT key FROM hidden)
        OR site_of(key) IN (FROM closed_sites)
    )
    OR rule IN ('link-redirects', 'canonical-redirects')
        AND (other_key IN (SELECT to_key FROM moved) OR value IN (SELECT url FROM gone))
    OR rule IN ('redirect-temporary', 'redirect-chain', 'sitemap-not-indexable')
        AND (key IN (SELECT key FROM moved) OR coalesce(subject, '') IN (SELECT url FROM moved))
    OR rule = 'broken-page' AND key IN (
        SELECT other_key FROM came WHERE rule IN (SELECT rule FROM rules WHERE of_link)
    )
    OR key IN (SELECT key FROM changes WHERE kind IN ('emptied', 'replaced'))
        AND starts_with(rule, 'content-')
"""
_FIXED_WITH_ITS_URL = """
    key IN (SELECT key FROM restored) AND rule IN (SELECT rule FROM rules WHERE of_answer)
    OR coalesce(other_key, '') IN (SELECT key FROM restored)
    OR rule IN (FROM hiding_rules) AND (
        key IN (SELECT key FROM shown) OR coalesce(other_key, '') IN (SELECT key FROM shown)
        OR site_of(key) IN (FROM opened_sites)
    )
"""

# Each gives a URL, its key, a note, its family, and a heading. Each heading is a cause.
_NOT_BY_A_MOVE = "key NOT IN (SELECT to_key FROM faulty_moves)"
_LINKED = "if(links_to(key) > 0, 'linked from ' || counted(links_to(key), 'page'), NULL)"
_HIDDEN = f"""
    SELECT url, key, if(verdict = 'canonical elsewhere', 'names ' || detail, NULL), family,
        if(site_of(key) IN (FROM closed_sites) AND verdict <> 'canonical elsewhere',
            'The whole site is', 'Now')
        || ' hidden from search engines: ' || verdict
        || if(verdict = 'blocked by robots.txt', coalesce(', ' || detail, ''), '')
    FROM hidden WHERE {_NOT_BY_A_MOVE}
"""
_GONE = f"""
    SELECT url, key, concat_ws(', ', if(error LIKE '%redirect to%', error, NULL), {_LINKED}), family,
        'Gone: ' || coalesce('all redirect to ' || if(
            regexp_matches(sent_to, '^https?://[^/]*/$'), 'the home page', sent_to
        ), 'HTTP ' || status)
    FROM gone
"""  # noqa: E501
_DOWN = f"""
    SELECT url, key, {_LINKED}, NULL, if(internal, 'Down: ', 'Down on another site: ') || error
    FROM down WHERE {_NOT_BY_A_MOVE}
"""
_MOVED = """
    SELECT moved.url, key, 'to ' || to_url, family, 'Moved' FROM moved JOIN was USING (key)
    ANTI JOIN faulty_moves USING (key)
"""
_FAULTY_MOVES = "SELECT url, key, note, NULL, 'Moved, with a fault' FROM faulty_moves"
_NOT_COMPARED = """
    SELECT url, key, NULL, NULL, 'Not compared, as the old crawl could not read the site'
    FROM not_compared
"""
_ADDED = """
    SELECT url, key, NULL, family, CASE
        WHEN is_back THEN 'Reached again' WHEN matters THEN 'New' ELSE 'New, and not indexable'
    END FROM added
"""
_NOT_REACHED = """
    SELECT url, key, NULL, NULL, if(is_unlinked, 'No longer linked, but still there', 'Not reached')
    FROM not_reached WHERE key NOT IN (SELECT key FROM hidden)
"""
_SHOWN = """
    SELECT url, key, NULL, family, CASE
        WHEN site_of(key) NOT IN (FROM opened_sites) THEN 'Can be indexed again'
        WHEN $1 THEN 'The old site is hidden as a whole (' || old_verdict || '), the new one is not'
        ELSE 'The whole site can be indexed again'
    END FROM shown
"""
_RESTORED = "SELECT url, key, 'was ' || old_error, NULL, 'Works again' FROM restored"
_TURNED = """
    SELECT url FROM verdicts
    UNION ALL SELECT url FROM changes WHERE site_of(key) IN (FROM turned_sites)
"""

_FIXES = {
    "hidden": "If they should be found, undo the setting, tag, header or rule that hides them.",
    "gone": "Restore each page, or redirect it with 301 to the page that replaces it.",
    "faulty-moves": "Redirect each with one 301 to its own new page, and let that be indexed.",
}


def causes_of_changes(comparison: Comparison) -> list[Cause]:
    comparison.run(_EXPLAINED)
    news = _News(comparison)
    moved = list(news.of_pages("moved", "info", _MOVED))
    is_migration = sum(cause.pages for cause in moved) >= _FEWEST_IN_A_MIGRATION
    if is_migration:
        moved = [replace(cause, severity="warning", examples=cause.examples[:1]) for cause in moved]
    faulty_moves = list(news.of_pages("faulty-moves", "error", _FAULTY_MOVES))
    lost = [
        *news.of_pages("hidden", "error", _HIDDEN),
        *news.of_pages("gone", "error", _GONE),
        *news.of_pages("down", "error", _DOWN),
    ]
    new_findings = comparison.new_findings.without(_false_if_null(_TOLD_ELSEWHERE), "news")
    fixed = comparison.fixed_findings.without(_false_if_null(_FIXED_WITH_ITS_URL), "good_news")
    causes = [
        *sorted(lost, key=lambda cause: -cause.pages),
        *faulty_moves,
        *news.of_kind("emptied", "error", "The text is gone"),
        *(c for each in TRAITS.values() for c in news.of_kind(each.field, "error", each.lost)),
        *news.of_kind("replaced", "warning", "Most of the text is replaced or lost"),
        *_causes_of(new_findings),
        *news.of_kind("robots", "warning", "robots.txt changed"),
        *news.of_kind("sitemap", "warning", "A sitemap lists nothing any more"),
        *news.of_values("removed", "warning"),
        *news.of_pages("not-compared", "warning", _NOT_COMPARED),
        *news.of_kind("redirect", "warning", "A redirect changed"),
        *moved,
        *news.of_values("changed", "info"),
        *news.of_kind("text", "info", "The text changed"),
        *news.of_pages("added", "info", _ADDED),
        *news.of_pages("not-reached", "info", _NOT_REACHED),
        *news.of_pages(f"{FIXED}shown", "info", _SHOWN, [bool(comparison.hosts)]),
        *news.of_pages(f"{FIXED}restored", "info", _RESTORED),
        *(
            replace(cause, id=FIXED + cause.id, severity="info", fix=None)
            for cause in _causes_of(fixed)
        ),
    ]
    causes.sort(key=lambda cause: SEVERITIES.index(cause.severity))
    # What reaches most of the site explains the rest, and comes first even if it is no fault.
    widest = max((cause.pages for cause in lost), default=0)
    leading = [cause for cause in moved if is_migration and cause.pages > widest]
    if not lost and comparison.value("SELECT EXISTS (FROM opened_sites)"):
        leading += [cause for cause in causes if cause.id == f"{FIXED}shown"]
    return [*leading, *(cause for cause in causes if cause not in leading)]


def _causes_of(findings: Findings) -> list[Cause]:
    return causes_of(findings) if findings.counts else []


def _false_if_null(condition: str) -> str:
    return f"coalesce({condition}, false)"


class _News:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def of_pages(
        self, name: str, severity: Severity, query: str, values: Sequence[Any] = ()
    ) -> Iterator[Cause]:
        rows = self._comparison.rows(
            f"""SELECT heading, count(*) AS pages,
                    min_by((url, nullif(note, '')), (length(key), key), {MOST_EXAMPLES}),
                    histogram(family)
                FROM ({query}) page(url, key, note, family, heading)
                GROUP BY heading ORDER BY pages DESC, heading""",
            values,
        )
        for heading, pages, examples, families in rows:
            shown = tuple(map(Example._make, examples))
            if heading.startswith(("The whole site", "The old site")):
                pattern, shown = None, shown[:1]
            else:
                pattern = _pattern(families or {}, pages)
            yield Cause(heading, severity, (), pages, pattern, shown, _FIXES.get(name), name)

    def of_kind(self, kind: str, severity: Severity, title: str) -> Iterator[Cause]:
        told = self._told_already(kind)
        examples = [
            Example(url, change.detail or _in_words(as_text(change.old), as_text(change.new)))
            for url, changes in self._comparison.changes(kind)
            for change in changes[:1]
            if url not in told
        ]
        if examples:
            shown = tuple(examples[:MOST_EXAMPLES])
            yield Cause(title, severity, (), len(examples), None, shown, None, kind)

    def _told_already(self, kind: str) -> set[str]:
        query = {
            "replaced": "SELECT url FROM changes WHERE kind = 'emptied'",
            "sitemap": "SELECT url FROM news WHERE rule = 'sitemap-broken'",
            "redirect": "SELECT url FROM restored UNION ALL SELECT url FROM gone",
        }.get(kind)
        return {url for (url,) in self._comparison.rows(query)} if query else set()

    def of_values(self, kind: str, severity: Severity) -> Iterator[Cause]:
        """One cause for an edit that many pages share, and one for each tag's other changes."""
        by_edit: defaultdict[tuple[str, str, str], list[Example]] = defaultdict(list)
        for url, tags, was, now in self._value_changes(kind):
            by_edit[tags, *_edit(was, now)].append(Example(url, _in_words(was, now)))
        by_tags: defaultdict[str, list[Example]] = defaultdict(list)
        verb = "vanished" if kind == "removed" else "changed"
        groups = []
        for (tags, went, came), examples in by_edit.items():
            if len(examples) >= _FEWEST_ALIKE and kind != "removed":
                alike = [Example(example.url) for example in examples]
                groups.append((f"{tags} {verb}: {_in_words(went, came)}", alike))
            else:
                by_tags[f"{tags} {verb}"] += examples
        for title, examples in sorted([*groups, *by_tags.items()], key=lambda g: -len(g[1])):
            pages = len({example.url for example in examples})
            shown = tuple(examples[:MOST_EXAMPLES])
            yield Cause(title, severity, (), pages, None, shown, None, kind)

    def _value_changes(self, kind: str) -> Iterator[tuple[str, str, str | None, str | None]]:
        """The URL, the tags and the two values of each change that no graver cause explains."""
        comparison = self._comparison
        hides = matcher((*HIDING_FIELDS, "canonical", "canonicals"))
        turned = {url for (url,) in comparison.rows(_TURNED)}
        faults = {
            (url, tag_of(field))
            for url, field in comparison.rows(
                """SELECT DISTINCT url, field FROM came JOIN rules USING (rule)
                   WHERE field IS NOT NULL AND (? OR is_urgent)""",
                [kind == "removed"],
            )
        }
        for url, changes in comparison.changes(kind):
            if url in turned:
                changes = [change for change in changes if not hides(change.field)]
            for entry in entries_of_page(url, changes):
                tags = (entry.label or "").split(", ")
                if not any((url, tag) in faults for tag in tags):
                    was, now = (None if v == NOTHING else v for v in (entry.was, entry.value))
                    own = [tag for tag in tags if not tag.startswith("merged ")] or tags
                    yield url, ", ".join(own), was, now


def _pattern(families: dict[str, int], pages: int) -> str | None:
    """The family that most of many pages are in."""
    for family, members in Counter(families).most_common(1):
        if pages > MOST_EXAMPLES and members * 2 > pages:
            return family if members == pages else f"{family} ({counted(members, 'page')})"
    return None


def _edit(was: str | None, now: str | None) -> tuple[str, str]:
    """The words that went and those that came, without what both values begin and end with."""
    old, new = _WORD.findall(was or ""), _WORD.findall(now or "")
    start = len(commonprefix([old, new]))  # noqa: RUF071
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    return "".join(old[start : len(old) - end]), "".join(new[start : len(new) - end])


def _in_words(was: str | None, now: str | None) -> str:
    if was and now and max(len(was), len(now)) > _LONGEST_VALUE:
        was, now = (f"…{part}…" for part in _edit(was, now))
    return " → ".join(f"“{_cut(value)}”" if value else NOTHING for value in (was, now))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
