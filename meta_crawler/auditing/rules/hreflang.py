"""Links between the language versions of a page."""

from collections.abc import Iterator
from dataclasses import replace

from meta_crawler.auditing.rules.language_codes import is_hreflang
from meta_crawler.auditing.rules.registry import RULES, Fault, page_rule, site_rule
from meta_crawler.auditing.rules.shared_sql import HIDDEN_WITH_SITE, LAST_ERROR
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.auditing.tables import Schema
from meta_crawler.records.types import Record

_FIELD = "html_meta.hreflang"


@page_rule(
    "hreflang-invalid",
    "error",
    "Bad hreflang code",
    "Use a two-letter language and perhaps a two-letter country, as in de or en-GB, or x-default.",
)
def hreflang_invalid(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for link in record["source"]["html_meta"]["hreflang"]:
        if not is_hreflang(code := link["language"]):
            yield Fault(_FIELD, code, f"for {link['url']}", subject=code)


def _list_bad_codes(schema: Schema) -> None:
    codes = schema.rows("SELECT DISTINCT language FROM sitemap_alternates")
    bad = ({"language": code} for (code,) in codes if not is_hreflang(code))
    schema.fill("bad_hreflang", {"language": "VARCHAR"}, bad)


def _invalid_in_sitemaps(thresholds: Thresholds) -> str:
    return f"""
        SELECT page.url, page.key, '{_FIELD}' AS field, language AS value, language AS subject,
            'for ' || min(named.url) || ', in the sitemap' AS detail
        FROM sitemap_alternates SEMI JOIN bad_hreflang USING (language)
        ANTI JOIN alternates USING (page_id, language)
        JOIN read_pages page ON page.id = page_id JOIN urls named ON named.id = url_id
        GROUP BY page.url, page.key, language
    """


RULES["hreflang-invalid"] = replace(
    RULES["hreflang-invalid"], query=_invalid_in_sitemaps, prepare=_list_bad_codes
)


_DECLARED = """(
    SELECT page_id, language, url_id FROM alternates UNION ALL BY NAME FROM sitemap_alternates
)"""
# `lists` has each page with the key of each version that it names, and of where that redirects.
# `link` leaves out the links of a copy, which are the original's, and of a page without a URL.
# Keys are hashed, since there may be many times as many links as pages.
_VERSIONS = f"""
    WITH version AS MATERIALIZED (
        SELECT page_id, url_id, key, last_key, broken, is_hidden, is_default
        FROM (SELECT page_id, url_id, language ILIKE 'x-default' AS is_default FROM {_DECLARED})
        JOIN (
            SELECT id AS url_id, hash(key) AS key, final_id, broken,
                NOT indexable AND NOT broken AND kind <> 'failed' AS is_hidden
            FROM urls
        ) USING (url_id)
        LEFT JOIN (SELECT id AS final_id, hash(key) AS last_key FROM urls) USING (final_id)
    ), lists AS (
        SELECT page_id, key FROM version UNION ALL SELECT page_id, last_key FROM version
        WHERE last_key <> key
    ), link AS (
        SELECT page_key, version.* FROM version JOIN (
            SELECT page.id AS page_id, hash(page.key) AS page_key FROM read_pages page
            LEFT JOIN urls canonical ON canonical.id = page.canonical_id
            WHERE coalesce(canonical.key, page.key) = page.key AND page.url <> page.key
        ) USING (page_id)
    )
"""


def _of_links(links: str, detail: str) -> str:
    return f"""{_VERSIONS}
        SELECT page.url, page.key, '{_FIELD}' AS field, named.url AS value, named.url AS subject,
            {detail} AS detail, named.key AS other_key
        FROM (SELECT DISTINCT link.page_id, url_id FROM {links}) JOIN urls page ON page.id = page_id
        JOIN urls named ON named.id = url_id LEFT JOIN urls last ON last.id = named.final_id
    """


@site_rule(
    "hreflang-no-self",
    "warning",
    "hreflang links leave out the page itself",
    "List the page itself among its language versions.",
)
def hreflang_no_self(thresholds: Thresholds) -> str:
    return f"""{_VERSIONS}
        SELECT url, key, '{_FIELD}' AS field FROM read_pages WHERE id IN (
            SELECT page_id FROM link GROUP BY page_id
            HAVING NOT bool_or(page_key = key OR page_key IS NOT DISTINCT FROM last_key)
        )
    """


@site_rule(
    "hreflang-no-return",
    "warning",
    "hreflang link is not returned",
    "Make each language version list all the others.",
)
def hreflang_no_return(thresholds: Thresholds) -> str:
    # Not through redirects: x-default often sends each visitor to some language's page.
    links = """
        link JOIN (SELECT id AS other_id, hash(key) AS key FROM read_pages) USING (key)
        ANTI JOIN lists ON lists.page_id = other_id AND lists.key = page_key
        WHERE link.key <> page_key
    """
    return _of_links(links, "'does not link back'")


@site_rule(
    "hreflang-broken",
    "error",
    "hreflang link is broken",
    "Point it at a page that works, or remove it.",
)
def hreflang_broken(thresholds: Thresholds) -> str:
    return _of_links("link WHERE broken", LAST_ERROR)


@site_rule(
    "hreflang-not-indexable",
    "warning",
    "hreflang link leads to a URL that cannot be indexed",
    "Point it at the final, canonical URL of a version that may be indexed.",
    steady_with="site file",
)
def hreflang_not_indexable(thresholds: Thresholds) -> str:
    # x-default may be a page that only sends each visitor on.
    links = f"""
        link SEMI JOIN (SELECT id AS page_id FROM read_pages WHERE indexable) USING (page_id)
        WHERE is_hidden AND NOT (is_default AND last_key <> key)
            AND url_id NOT IN {HIDDEN_WITH_SITE}
    """
    return _of_links(links, "if(named.hops > 0, 'redirects to ' || last.url, named.reason)")


@site_rule(
    "hreflang-several",
    "error",
    "One hreflang code has several URLs",
    "Give each code one URL, the same in the page, its headers and the sitemap.",
)
def hreflang_several(thresholds: Thresholds) -> str:
    return f"""
        SELECT page.url, page.key, '{_FIELD}' AS field, code AS value, code AS subject,
            one.url || ' and ' || other.url AS detail
        FROM (
            SELECT page_id, lower(language) AS code, min(url_id) AS one_id, max(url_id) AS other_id
            FROM {_DECLARED} GROUP BY ALL HAVING one_id <> other_id
        )
        JOIN read_pages page ON page.id = page_id
        JOIN urls one ON one.id = one_id JOIN urls other ON other.id = other_id
        WHERE page.indexable
    """


@site_rule(
    "hreflang-ignored",
    "error",
    "hreflang link is outside the head, where Google ignores it",
    "Put the <link> in the <head>, above any tag of the body such as <div> or <img>.",
    needs="site file",
)
def hreflang_ignored(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, '{_FIELD}' AS field, array_to_string(hreflang_in_body, ', ') AS value
        FROM pages SEMI JOIN (FROM read_pages WHERE indexable) USING (id)
        WHERE len(hreflang_in_body) > 0
    """
