"""Canonical URLs."""

from collections.abc import Iterator

from meta_crawler.auditing.rules.registry import Fault, page_rule, site_rule
from meta_crawler.auditing.rules.shared_sql import HIDDEN_WITH_SITE, LAST_ERROR
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.types import Record

_FIELD = "html_meta.canonical"
_FEWEST_WORDS_OF_A_COPY = 30
_ENDING = "(/index)?([.](html?|php))?/?([?].*)?$"


@site_rule(
    "canonical-several",
    "error",
    "Several different canonical URLs",
    "Keep one: search engines may ignore them all when they disagree.",
)
def canonical_several(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, '{_FIELD}' AS field, array_to_string(distinct_urls, ', ') AS value
        FROM (
            SELECT url, key,
                [split_part(each.url, '#', 1) FOR each IN canonicals IF each.ignored IS NULL]
                    AS trusted,
                list_filter(trusted, lambda one, place: list_position(trusted, one) = place)
                    AS distinct_urls
            FROM pages WHERE len(canonicals) > 1
        )
        WHERE len(distinct_urls) > 1
    """


def _naming(condition: str, detail: str = "NULL") -> str:
    """Pages by their trusted canonical, `named`. `last` is where its redirects end."""
    return f"""
        SELECT page.url, page.key, '{_FIELD}' AS field, named.url AS value, {detail} AS detail,
            last.key AS other_key
        FROM read_pages page JOIN urls named ON named.id = page.canonical_id
        LEFT JOIN urls last ON last.id = named.final_id
        LEFT JOIN urls next ON next.id = last.canonical_id
        WHERE named.id <> page.id AND {condition}
    """


@site_rule(
    "canonical-broken",
    "error",
    "Canonical URL is broken",
    "Point it at a page that works.",
    cost="hides",
)
def canonical_broken(thresholds: Thresholds) -> str:
    return _naming("named.broken", LAST_ERROR)


@site_rule(
    "canonical-redirects",
    "warning",
    "Canonical URL redirects",
    "Point it at the URL where the redirect ends.",
    steady_with="site file",
)
def canonical_redirects(thresholds: Thresholds) -> str:
    return _naming("named.kind = 'redirect'", "'redirects to ' || last.url")


@site_rule(
    "canonical-noindex",
    "error",
    "Canonical URL is hidden from search engines",
    "Point it at a page that may be indexed, or remove that page's noindex.",
    cost="hides",
)
def canonical_noindex(thresholds: Thresholds) -> str:
    return _naming(f"last.noindex AND last.id <> page.id AND last.id NOT IN {HIDDEN_WITH_SITE}")


@site_rule(
    "canonical-shared",
    "error",
    "Most pages name one page as their canonical",
    "Make the template give each page its own URL: search engines may list none but that one.",
    cost="hides",
)
def canonical_shared(thresholds: Thresholds) -> str:
    # Pages with one title, and URLs with a query, may well be copies.
    return f"""
        SELECT page.url, page.key, '{_FIELD}' AS field, named.url AS value
        FROM (
            SELECT *, count(*) OVER (PARTITION BY site) AS in_site FROM read_pages
            WHERE '?' NOT IN key AND NOT is_later_page
        ) page JOIN urls named ON named.id = page.canonical_id
        WHERE named.key <> page.key
        WINDOW same AS (PARTITION BY site, named.id)
        QUALIFY count(DISTINCT title) OVER same >= 5 AND count(*) OVER same * 2 > in_site
    """


@site_rule(
    "canonical-chain",
    "warning",
    "Canonical URL names yet another",
    "Point it straight at the page that is its own canonical.",
)
def canonical_chain(thresholds: Thresholds) -> str:
    return _naming("last.id <> page.id AND next.key <> last.key", "'which names ' || next.url")


@site_rule(
    "canonical-blocked",
    "error",
    "Canonical URL is forbidden by robots.txt",
    "Point it at a page that Googlebot may read, or allow that one.",
    needs="site file",
    cost="hides",
)
def canonical_blocked(thresholds: Thresholds) -> str:
    return _naming(
        f"(named.disallowed OR last.disallowed) AND last.id NOT IN {HIDDEN_WITH_SITE}",
        "coalesce(named.robots_rule, last.robots_rule)",
    )


@site_rule(
    "canonical-ignored",
    "error",
    "Canonical URL is written so that Google ignores it",
    "Put the <link> in the <head>, above any tag of the body, with only rel and href.",
    needs="site file",
)
def canonical_ignored(thresholds: Thresholds) -> str:
    return f"""
        SELECT DISTINCT page.url, key, '{_FIELD}' AS field, named.url AS value, ignored AS detail,
            ignored AS subject
        FROM canonicals named JOIN urls page ON page.id = page_id
        ANTI JOIN (FROM canonicals WHERE ignored IS NULL) trusted USING (page_id, url_id)
        WHERE named.ignored IS NOT NULL
    """


@page_rule(
    "canonical-fragment",
    "warning",
    "Canonical URL has a fragment",
    "Leave out the # and what follows it, which Google does not support there.",
)
def canonical_fragment(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for url in record["source"]["html_meta"]["canonicals"]:
        if url.partition("#")[2]:
            yield Fault(_FIELD, url)


@site_rule(
    "canonical-missing",
    "warning",
    "Page has several URLs and names no canonical",
    'Name the one to be listed in a <link rel="canonical">, or redirect the others to it.',
    cost="dilutes",
    needs="site file",
)
def canonical_missing(thresholds: Thresholds) -> str:
    # Another URL is a spelling that does not redirect, such as one with a tracking parameter, or
    # a page with the same title and text. Language versions, and pages that say little, may be
    # alike without being one page: they must also have the same path but for its ending.
    return f"""
        WITH page AS MATERIALIZED (
            SELECT id, url, key, indexable, hash(title, content_hash, if(
                words >= {_FEWEST_WORDS_OF_A_COPY} AND id NOT IN (
                    SELECT page_id FROM alternates UNION ALL SELECT page_id FROM sitemap_alternates
                ), '', regexp_replace(lower(key), '{_ENDING}', '')
            )) AS likeness
            FROM read_pages SEMI JOIN (FROM urls WHERE NOT noindex AND NOT disallowed) USING (id)
        ), bare AS MATERIALIZED (
            FROM page SEMI JOIN (FROM pages WHERE len(canonicals) = 0) USING (id) WHERE indexable
        ), copies AS (
            SELECT likeness, min(url) AS first, max(url) AS last FROM page
            SEMI JOIN (FROM read_pages WHERE content_hash IS NOT NULL) USING (id)
            GROUP BY ALL HAVING count(*) > 1
        ), other AS (
            SELECT bare.id, spelling.url FROM bare JOIN urls spelling USING (key)
            WHERE spelling.id <> bare.id AND NOT spelling.disallowed AND (
                spelling.kind = 'page' OR (
                    spelling.final_id = bare.id AND spelling.hops = 0
                    AND rtrim(spelling.url, '/') <> rtrim(bare.url, '/')
                )
            )
            UNION ALL
            SELECT id, if(url = first, last, first) FROM bare JOIN copies USING (likeness)
        )
        SELECT bare.url, key, '{_FIELD}' AS field, 'also at ' || min(other.url) AS detail
        FROM bare JOIN other USING (id) GROUP BY bare.url, key
    """
