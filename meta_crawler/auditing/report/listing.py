"""The rows of the table of pages, and the filters that each URL is counted in."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.report.filters import Filter, Filters, count_in
from meta_crawler.auditing.report.texts import readable, short_name
from meta_crawler.auditing.rules import SEVERITIES
from meta_crawler.auditing.rules.registry import COSTS
from meta_crawler.records.site_file.ids import url_id

MOST_URLS = 25_000
_DEEPEST_BAR = 6
_UNTITLED = {"redirect": "A redirect", "file": "A file", "blocked": "Not read", "page": "No title"}

Row = dict[str, Any]


class _Url(NamedTuple):
    id: int
    url: str
    number: int | None
    kind: str | None
    status: int | None
    error: str | None
    broken: bool | None
    indexable: bool | None
    reason: str | None
    depth: int | None
    inlinks: int | None
    words: int | None
    own_words: int | None
    content_inlinks: int | None
    score: float | None
    clicks: int | None
    is_page: bool
    is_asset: bool
    is_sound: bool
    counts: list[int]


def choose_listed(audit: Audit, explained: str, mentioned: Iterable[str]) -> None:
    """Make the table `listed`, of the URLs that get a row. The `mentioned` come first.

    `explained` is the table of the findings, with their causes.
    """
    unmet = audit.rows(f"SELECT DISTINCT url FROM {explained} ANTI JOIN urls USING (url)")
    urls = chain(mentioned, (url for (url,) in unmet))
    rows = ({"id": url_id(url), "url": url} for url in urls)
    audit.fill("mentioned", {"id": "BIGINT", "url": "VARCHAR"}, rows)
    audit.run(_SITE_URLS.format(explained=explained, worth=audit.worth))
    audit.run(_LISTED, [MOST_URLS])


def listed_rows(audit: Audit, filters: Filters, origin: str | None) -> dict[int, Row]:
    """By id, in the order of their numbers. Every URL is counted in `filters`, listed or not."""
    filters.add("pages", "URLs", "All pages")
    filters.add("error", "URLs", "With errors")
    filters.add("warning", "URLs", "With warnings")
    filters.add("info", "URLs", "With notices")
    filters.add("sound", "URLs", "For search, with no fault of their own")
    filters.add("urls", "URLs", "All URLs, with redirects and files")
    filters.add("indexable", "Indexing", "Indexable")
    filters.add("indexable-files", "Indexing", "Indexable files")
    rows = {}
    query = f"""SELECT {", ".join(_Url._fields)}
                FROM site_urls LEFT JOIN listed USING (id) ORDER BY number"""
    for url in map(_Url._make, audit.rows(query)):
        numbers = count_in(_filters_of(url, filters))
        if url.number is not None:
            rows[url.id] = _row(url, origin) | {"filters": numbers}
    return rows


def _row(url: _Url, origin: str | None) -> Row:
    untitled = url.error or ("Not read" if url.kind == "page" and not url.is_page else None)
    return {
        "number": url.number,
        "url": url.url,
        "address": readable(url.url),
        "name": short_name(url.url, origin),
        "untitled": untitled or _UNTITLED.get(url.kind or ""),
        "status": url.status,
        "isBroken": url.broken,
        "indexable": url.indexable,
        "reason": url.reason,
        "depth": url.depth,
        "inlinks": url.inlinks,
        "words": url.words,
        "ownWords": url.own_words,
        "contentInlinks": url.content_inlinks,
        "score": url.score,
        "clicks": url.clicks,
        "counts": dict(zip(SEVERITIES, url.counts, strict=True)),
    }


def _filters_of(url: _Url, filters: Filters) -> Iterator[Filter]:
    yield from (filters[name] for name, count in zip(SEVERITIES, url.counts, strict=True) if count)
    if url.kind is None:
        return
    yield filters["urls"]
    if url.is_page:
        yield filters["pages"]
        if url.is_sound:
            yield filters["sound"]
        if url.error is None:
            yield _depth_filter(url.depth, filters)
    if url.is_asset or url.reason in ("another spelling", "another site"):
        return
    if reason := url.reason:
        name = reason.lower().replace(" ", "-")
        yield filters.add(f"reason:{name}", "Indexing", reason[0].upper() + reason[1:])
    else:
        yield filters["indexable" if url.is_page else "indexable-files"]


def _depth_filter(depth: int | None, filters: Filters) -> Filter:
    if depth is None:
        return filters.add("depth:none", "Depth", "Not linked")
    if depth >= _DEEPEST_BAR:
        return filters.add(f"depth:{_DEEPEST_BAR}", "Depth", f"{_DEEPEST_BAR} clicks or more")
    label = ("The start", "1 click")[depth] if depth < 2 else f"{depth} clicks"
    return filters.add(f"depth:{depth}", "Depth", label)


# What a template gives every page is no fault of a page, and neither is a custom that it breaks.
_SITE_URLS = f"""
    CREATE TABLE site_urls AS
    WITH counts AS (
        SELECT url, [{", ".join(f"count(*) FILTER (severity = '{name}')" for name in SEVERITIES)}]
            AS counts, bool_or(
                severity <> 'info' AND (part IS NULL OR kind = 'family') AND kind <> 'menu'
                AND cost <> {COSTS.index("custom")}
            ) AS has_own_fault
        FROM {{explained}} GROUP BY url
    ), assets AS (
        SELECT target_id FROM link_forms WHERE target_id IS NOT NULL
        GROUP BY target_id HAVING bool_and(role = 'asset')
    )
    SELECT id, coalesce(urls.url, mention.url) AS url, kind, urls.status,
        coalesce(pages.error, urls.error) AS error, broken, indexable,
        if(kind IS NULL, 'not reached', reason) AS reason, depth, inlinks, words,
        own_words, content_inlinks, score, clicks,
        pages.id IS NOT NULL AS is_page, NOT is_page AND id IN (FROM assets) AS is_asset,
        coalesce(counts, [0, 0, 0]) AS counts, mention.id IS NOT NULL AS is_mentioned,
        has_own_fault IS NOT TRUE AND id IN (SELECT id FROM read_pages WHERE indexable) AS is_sound
    FROM urls
    FULL JOIN (SELECT DISTINCT * FROM mentioned) mention USING (id)
    LEFT JOIN pages USING (id)
    LEFT JOIN (SELECT id, clicks FROM ({{worth}})) USING (id)
    LEFT JOIN counts ON counts.url = coalesce(urls.url, mention.url)
    WHERE internal OR is_page OR is_mentioned OR counts.url IS NOT NULL
"""

# Of a site that is too large, the pages with errors are listed, and of the rest an even spread.
# They are numbered so that those with errors are the last to lose their details.
_LISTED = """
    CREATE TABLE listed AS
    SELECT id, row_number() OVER (ORDER BY NOT is_mentioned, counts[1] = 0, url) - 1 AS number
    FROM (FROM site_urls ORDER BY NOT is_mentioned, counts[1] = 0, NOT is_page, id LIMIT ?)
"""
