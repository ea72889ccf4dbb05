"""The causes in what became of URLs: hidden, gone, down, moved, new or back."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import orjson

from meta_crawler.auditing.cause import Cause, Example
from meta_crawler.auditing.causes.examples import MOST_EXAMPLES
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.rules import RULES, SEVERITIES, Severity
from meta_crawler.records.indexing import HIDING_DIRECTIVES
from meta_crawler.records.site_file.database import quoted
from meta_crawler.terminal.messages import counted

# The id of a cause that is good news begins so.
FIXED = "fixed-"

# The URLs whose own cause explains the findings on them, and on the links to them.
EXPLAINED = """
    CREATE TABLE lost AS SELECT key FROM gone UNION SELECT key FROM down;
    CREATE VIEW hidden AS FROM verdicts WHERE NOT indexable;
    CREATE VIEW shown AS FROM verdicts WHERE indexable;
    CREATE MACRO linked_from(target) AS (
        SELECT format('linked from {:,} page{}', nullif(pages, 0), if(pages = 1, '', 's')) FROM (
            SELECT count(DISTINCT link.key) AS pages FROM came link
            WHERE link.other_key = target AND link.rule IN (SELECT rule FROM rules WHERE of_link)
        )
    );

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

# Each gives a URL, its key, a note, its family, and a heading. Each heading is a cause.
_NOT_BY_A_MOVE = "key NOT IN (SELECT to_key FROM faulty_moves)"
_HIDDEN = f"""
    SELECT url, key, if(verdict = 'canonical elsewhere', 'names ' || detail, NULL), family,
        if(site_of(key) IN (FROM closed_sites) AND verdict <> 'canonical elsewhere',
            'The whole site is', 'Now')
        || ' hidden from search engines: ' || verdict
        || if(verdict = 'blocked by robots.txt', coalesce(', ' || detail, ''), '')
    FROM hidden WHERE {_NOT_BY_A_MOVE}
"""
_UNREDIRECTED = "moved without a redirect"
_GONE = f"""
    SELECT gone.url, gone.key, concat_ws(
            ', ', if(error LIKE '%redirect to%', error, NULL), 'is now at ' || successor.url,
            linked_from(gone.key)
        ), family,
        'Gone: ' || CASE
            WHEN regexp_matches(sent_to, '^https?://[^/]*/$') THEN 'all redirect to the home page'
            WHEN sent_to IS NOT NULL THEN 'all redirect to ' || sent_to
            WHEN count(successor.url) OVER same * 2 > count(*) OVER same
                THEN 'HTTP ' || status || ', {_UNREDIRECTED}'
            ELSE 'HTTP ' || status
        END
    FROM gone LEFT JOIN unredirected successor ON old_key = gone.key
    WINDOW same AS (PARTITION BY status, sent_to)
"""
_DOWN = f"""
    SELECT url, key, linked_from(key), NULL,
        if(internal, 'Down: ', 'Down on another site: ')
        || replace(error, 'the site went down: ', 'the whole site, with ')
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
    WHERE key NOT IN (SELECT key FROM unredirected UNION ALL SELECT key FROM shown)
"""
_NOT_REACHED = """
    SELECT url, key, NULL, NULL, if(is_unlinked, 'No longer linked, but still there', 'Not reached')
    FROM not_reached WHERE key NOT IN (SELECT key FROM hidden)
"""
_SHOWN = """
    SELECT url, key, NULL, family, CASE
        WHEN site_of(key) NOT IN (FROM opened_sites) THEN 'Can be indexed again'
        WHEN (FROM other_host)
            THEN 'The old site is hidden as a whole (' || old_verdict || '), the new one is not'
        ELSE 'The whole site can be indexed again'
    END FROM shown
"""
_RESTORED = """
    SELECT url, key, if(starts_with(old_error, 'HTTP'), 'was ', 'had failed: ') || old_error, NULL,
        'Works again'
    FROM restored
"""


class _Event(NamedTuple):
    severity: Severity
    query: str
    fix: str | None = None
    # SQL for the rules that find the same in an audit. A project file may regrade them.
    rules: str = "[]"


_OF_A_BROKEN_PAGE = "['broken-page', 'link-broken']"
_OF_A_HIDDEN_PAGE = """CASE
    WHEN starts_with(heading, 'The whole site') THEN ['site-hidden']
    WHEN ': noindex' IN heading THEN ['noindex']
    WHEN 'robots.txt' IN heading THEN ['robots-blocked']
END"""

_EVENTS = {
    "hidden": _Event(
        "error",
        _HIDDEN,
        "If that is not meant, undo the setting, tag, header or rule behind it.",
        _OF_A_HIDDEN_PAGE,
    ),
    "gone": _Event(
        "error",
        _GONE,
        "Restore each page, or redirect it with 301 to the page that replaces it.",
        _OF_A_BROKEN_PAGE,
    ),
    "down": _Event("error", _DOWN, None, _OF_A_BROKEN_PAGE),
    "faulty-moves": _Event(
        "error",
        _FAULTY_MOVES,
        "Redirect each with one 301 to its own new page, and let that be indexed.",
    ),
    "not-compared": _Event("warning", _NOT_COMPARED),
    "moved": _Event("info", _MOVED),
    "added": _Event("info", _ADDED),
    "not-reached": _Event("info", _NOT_REACHED),
    f"{FIXED}shown": _Event("info", _SHOWN),
    f"{FIXED}restored": _Event("info", _RESTORED),
}


def page_causes(diff: Comparison, *events: str) -> list[Cause]:
    """The widest first. `EXPLAINED` must have run."""
    causes = []
    for name in events:
        usual, query, fix, of_rules = _EVENTS[name]
        for heading, pages, examples, families, rules in diff.rows(f"""
            SELECT heading, count(*),
                min_by((url, nullif(note, '')), (NOT is_start, length(key), key), {MOST_EXAMPLES}),
                histogram(family), {of_rules}
            FROM (
                SELECT *, key IN (SELECT key FROM now WHERE depth = 0) AS is_start
                FROM ({query}) page(url, key, note, family, heading)
            ) GROUP BY heading ORDER BY heading
        """):
            pattern, shown = _pattern(families or {}, pages), tuple(map(Example._make, examples))
            severity = _lowered(diff, rules or []) or usual
            if name == "hidden" and heading.endswith("noindex"):
                shown = _with_header_noted(diff, shown)
            cause = Cause(heading, severity, (), pages, pattern, shown, fix, name)
            if heading.endswith(_UNREDIRECTED):
                cause = replace(cause, fix="Redirect each old URL with 301 to its new one.")
            if heading.startswith(("The whole site", "The old site")):
                cause = replace(
                    cause, pattern=None, examples=shown[:1], reach=counted(pages, "page")
                )
            causes.append(cause)
    return sorted(causes, key=lambda cause: -cause.pages)


def _with_header_noted(diff: Comparison, examples: tuple[Example, ...]) -> tuple[Example, ...]:
    """One who looks for the noindex in the page's source would not find it there."""
    urls = ", ".join(quoted(example.url) for example in examples)
    in_header = set()
    for url, text in diff.new.records("url", f"page_records WHERE url IN ({urls})"):
        from_headers = orjson.loads(text)["source"]["html_meta"].get("from_headers") or {}
        if any(each in HIDING_DIRECTIVES for each in from_headers.get("robots", ())):
            in_header.add(url)
    return tuple(
        Example(url, "by the header X-Robots-Tag" if url in in_header else note)
        for url, note in examples
    )


def _lowered(diff: Comparison, rules: list[str]) -> Severity | None:
    """The project file's severity for one of the rules. To raise a rule never lowers its news."""
    for rule in rules:
        grade = diff.new.rule_set.project.severities.get(rule)
        if grade and SEVERITIES.index(grade) >= SEVERITIES.index(RULES[rule].severity):
            return grade
    return None


def _pattern(families: dict[str, int], pages: int) -> str | None:
    """The family that most of many pages are in."""
    for family, members in Counter(families).most_common(1):
        if pages > MOST_EXAMPLES and members * 2 > pages:
            return family if members == pages else f"{family} ({counted(members, 'page')})"
    return None
