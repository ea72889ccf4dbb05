"""Changes that no tag shows: how URLs answer, robots.txt, sitemaps, and a page's amount of text."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.auditing.tables import Schema
from meta_crawler.terminal.messages import counted

# A URL, its key, the kind of change (see sections.py) and the change.
Placed = tuple[str, str, str, Change]

_STATUSES = """
    WITH failed_before AS (SELECT * REPLACE (paired_key(key) AS key) FROM old.failures)
    SELECT now.url, key, before.status, now.status, before.error, now.error
    FROM now JOIN before USING (key) ANTI JOIN gone USING (key)
    WHERE before.status IS DISTINCT FROM now.status OR (before.error IS NULL) <> (now.error IS NULL)
    UNION ALL
    SELECT before.url, key, before.status, failure.status, NULL, failure.error
    FROM new.failures failure JOIN before USING (key) ANTI JOIN failed_before USING (key)
    WHERE of_start AND before.error IS NULL
    UNION ALL
    SELECT read_now.url, key, failure.status, read_now.status, failure.error, NULL
    FROM failed_before failure JOIN read_now USING (key) ANTI JOIN new.failures USING (key)
    WHERE of_start
"""

# The site's URLs that both crawls have an answer for.
_URL_PAIRS = """
    FROM old.urls was JOIN new.urls met ON met.url = paired(was.url)
    LEFT JOIN old.urls was_next ON was_next.id = was.target_id
    LEFT JOIN new.urls next ON next.id = met.target_id
    WHERE met.internal AND 'unchecked' NOT IN (was.kind, met.kind)
"""

# A page that turned into a redirect is listed as that. A feed surely knows the redirects only of
# its start URLs. On the way to another site or redirect, a query is often a token for one visit.
_REDIRECTS = f"""
    SELECT met.url, met.key, if(was.refresh, 'refresh', was.status::VARCHAR), was_next.url,
        if(met.refresh, 'refresh', met.status::VARCHAR), next.url
    {_URL_PAIRS} AND 'redirect' IN (was.kind, met.kind)
        AND met.key NOT IN (SELECT key FROM not_reached UNION ALL SELECT key FROM added)
        AND ($1 OR (was.kind = met.kind AND met.url IN (SELECT start_url FROM new.chosen_runs)))
        AND (was.status <> met.status
            OR paired(split_part(was_next.url, '?', 1)) IS DISTINCT FROM split_part(next.url, '?', 1)
            OR (next.internal AND next.kind <> 'redirect' AND paired_key(was_next.key) <> next.key))
"""  # noqa: E501

# Where the status changed, that says it all.
_VERDICTS = f"""
    SELECT met.url, met.key, met.indexable, coalesce(was.reason, 'indexable'),
        coalesce(met.reason, 'indexable'),
        CASE met.reason WHEN 'blocked by robots.txt' THEN met.robots_rule
            WHEN 'canonical elsewhere' THEN (SELECT url FROM new.urls WHERE id = met.canonical_id)
        END
    {_URL_PAIRS} AND was.indexable <> met.indexable
        AND was.kind IN ('page', 'file', 'blocked') AND met.kind IN ('page', 'file', 'blocked')
"""

# What is left of a page whose text is gone is a heading, or a line such as "Loading…".
_LOST_TEXT = """
    SELECT now.url, now.key, was.words, now.words
    FROM read_now now JOIN {before}.pages was ON paired_key(was.key) = now.key
    WHERE was.error IS NULL AND was.words >= 20 AND now.words < 50 AND now.words * 5 <= was.words
"""

# One that cannot be read is the site's failure.
_ROBOTS_FILES = """
    SELECT file.origin || '/robots.txt', paired(coalesce(was.text, '')), paired(coalesce(file.text, ''))
    FROM old.robots was JOIN new.robots file ON file.origin = paired(was.origin)
    WHERE was.status < 500 AND file.status < 500 AND 429 NOT IN (was.status, file.status)
        AND file.origin IN (SELECT regexp_extract(url, '^https?://[^/]+') FROM new.urls WHERE internal)
"""  # noqa: E501

_EMPTIED_SITEMAPS = """
    SELECT file.url, was.entries, file.error
    FROM old.sitemaps was JOIN new.sitemaps file ON file.url = paired(was.url)
    WHERE was.entries > 0 AND file.entries = 0 AND file.status IS DISTINCT FROM 429
"""


def site_changes(diff: Schema, before: str, of_site_files: bool) -> Iterator[Placed]:
    """`before` is the schema that has each page as it was last read."""
    for url, key, old_status, status, old_error, error in diff.rows(_STATUSES):
        if old_status != status:
            yield url, key, "changed", Change("status", old_status, status, error)
        else:
            yield url, key, "changed", Change("error", old_error, error)
    for url, key, *answers in diff.rows(_REDIRECTS, [of_site_files]):
        yield url, key, "redirect", Change("redirect", _answer(*answers[:2]), _answer(*answers[2:]))
    if not of_site_files:
        return
    for url, key, indexable, was, verdict, cause in diff.rows(_VERDICTS):
        yield url, key, "shown" if indexable else "hidden", Change("verdict", was, verdict, cause)
    for url, key, old_words, words in diff.rows(_LOST_TEXT.format(before=before)):
        yield url, key, "text", Change("words", old_words, words)
    for url, old_text, text in diff.rows(_ROBOTS_FILES):
        went, came = _changed_lines(_directives(old_text), _directives(text))
        if went or came:
            yield url, url, "robots", Change("robots.txt", went or None, came or None)
    for url, entries, error in diff.rows(_EMPTIED_SITEMAPS):
        yield url, url, "changed", Change("sitemap", counted(entries, "URL"), error or "no URLs")


def _answer(status: str | None, target: str | None) -> str:
    how = f"HTTP {status}" if status and status.isdecimal() else status
    return f"{how or 'redirect'} to {target}" if target else how or "no answer"


def _directives(text: str) -> list[str]:
    lines = (" ".join(line.partition("#")[0].split()) for line in text.splitlines())
    return [line for line in lines if line]


def _changed_lines(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    steps = [step for step in SequenceMatcher(None, old, new).get_opcodes() if step[0] != "equal"]
    went = [line for _, start, end, _, _ in steps for line in old[start:end]]
    return went, [line for _, _, _, start, end in steps for line in new[start:end]]
