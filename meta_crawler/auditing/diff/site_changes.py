"""Changes that no tag shows: how URLs answer, robots.txt, sitemaps, and a page's own content."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.auditing.tables import Schema
from meta_crawler.records.site_file.text_changes import text_changes
from meta_crawler.terminal.messages import counted

# A URL, its key, the kind of change (see sections.py) and the change.
Placed = tuple[str, str, str, Change]

_STATUSES = """
    SELECT url, key, old_status, status, NULL, error FROM down
    WHERE is_page AND old_status IS NOT NULL
    UNION ALL
    SELECT url, key, old_status, status, old_error, NULL FROM restored WHERE is_page
"""

# A page that turned into a redirect is listed as that. A feed surely knows the redirects only of
# its start URLs. On the way to another site or redirect, a query is often a token for one visit.
_REDIRECTS = """
    SELECT met.url, met.key, if(was.refresh, 'refresh', was.status::VARCHAR), was_next.url,
        if(met.refresh, 'refresh', met.status::VARCHAR), next.url
    FROM old.urls was JOIN new.urls met ON met.url = paired(was.url)
    LEFT JOIN old.urls was_next ON was_next.id = was.target_id
    LEFT JOIN new.urls next ON next.id = met.target_id
    LEFT JOIN renamed ON old_key = paired(was_next.key)
    WHERE met.internal AND 'redirect' IN (was.kind, met.kind)
        AND met.key IN (
            SELECT key FROM now WHERE state IN ('up', 'redirect', 'gone')
            INTERSECT SELECT key FROM diff.was WHERE state IN ('up', 'redirect', 'gone')
        )
        AND was.kind IN ('redirect', 'page', 'file', 'failed') AND met.kind <> 'unchecked'
        AND met.key NOT IN (
            SELECT key FROM redirected UNION ALL SELECT key FROM added
            UNION ALL SELECT key FROM renamed
        )
        AND met.id NOT IN (SELECT id FROM random_redirects)
        AND ($1 OR (was.kind = met.kind AND met.url IN (SELECT start_url FROM new.chosen_runs)))
        AND renamed.key IS DISTINCT FROM coalesce(next.key, '')
        AND (was.status <> met.status
            OR paired(split_part(was_next.url, '?', 1)) IS DISTINCT FROM split_part(next.url, '?', 1)
            OR (next.internal AND next.kind <> 'redirect'
                AND steady(paired(was_next.key)) <> steady(next.key)))
"""  # noqa: E501

# What is left of a page whose text is gone is a heading, or a line such as "Loading…".
_LOST_TEXT = """
    SELECT now.url, key, before.words, now.words
    FROM now JOIN before USING (key) SEMI JOIN pairs USING (key)
    WHERE before.words >= 20 AND now.words < 50 AND now.words * 5 <= before.words
"""

_PAIRS_OF_TEXTS = """
    SELECT old_id, pairs.id AS new_id FROM pairs JOIN now USING (key) JOIN before USING (key)
    WHERE now.matters OR before.matters
"""
_TEXTS = f"""
    CREATE TABLE texts AS
    SELECT url, key, words_before, words_after, words_removed, words_added, likeness
    FROM ({text_changes("old", "new", _PAIRS_OF_TEXTS)}) JOIN pairs ON pairs.id = new_id
"""
# A shorter text is a label or a figure, which may well be replaced whole.
_FEWEST_WORDS_REPLACED = 10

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


def site_changes(diff: Schema, of_site_files: bool) -> Iterator[Placed]:
    for url, key, old_status, status, old_error, error in diff.rows(_STATUSES):
        if old_status != status:
            yield url, key, "status", Change("status", old_status, status, error)
        else:
            yield url, key, "status", Change("error", old_error, error)
    for url, key, *answers in diff.rows(_REDIRECTS, [of_site_files]):
        yield url, key, "redirect", Change("redirect", _answer(*answers[:2]), _answer(*answers[2:]))
    diff.run(_TEXTS)
    if not of_site_files:
        return
    verdicts = "SELECT url, key, indexable, old_verdict, verdict, detail FROM verdicts"
    for url, key, indexable, was, verdict, cause in diff.rows(verdicts):
        yield url, key, "shown" if indexable else "hidden", Change("verdict", was, verdict, cause)
    for url, key, old_words, words in diff.rows(_LOST_TEXT):
        yield url, key, "emptied", Change("words", old_words, words)
    yield from _text_changes(diff)
    for url, old_text, text in diff.rows(_ROBOTS_FILES):
        went, came = _changed_lines(_directives(old_text), _directives(text))
        if went or came:
            yield url, url, "robots", Change("robots.txt", went or None, came or None)
    for url, entries, error in diff.rows(_EMPTIED_SITEMAPS):
        yield url, url, "sitemap", Change("sitemap", counted(entries, "URL"), error or "no URLs")


def _text_changes(diff: Schema) -> Iterator[Placed]:
    for url, key, before, after, removed, added, likeness in diff.rows("FROM texts"):
        # `likeness` is of both texts together, and says how many words of a reworded block stayed.
        kept = max(before - removed, likeness * (before + after) / 2)
        if before >= _FEWEST_WORDS_REPLACED and kept * 2 < before:
            lost = round(100 - 100 * kept / before)
            detail = f"{lost}% of its {before:,} words are gone; it now has {after:,}"
            yield url, key, "replaced", Change("text", before, after, detail)
        else:
            yield url, key, "text", Change("text", before, after, _edit_in_words(removed, added))


def _edit_in_words(removed: int, added: int) -> str:
    """New words may stand in place of some that many pages share, such as a common price."""
    if removed and added:
        return f"a passage of {counted(max(removed, added), 'word')} changed"
    return counted(added, "new word") if added else f"{counted(removed, 'word')} removed"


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
