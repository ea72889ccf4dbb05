"""Links between the language versions of a page."""

from collections.abc import Iterator

from meta_crawler.auditing.rules.language_codes import is_hreflang
from meta_crawler.auditing.rules.registry import Fault, page_rule, site_rule
from meta_crawler.auditing.rules.shared_sql import LAST_ERROR
from meta_crawler.auditing.rules.thresholds import Thresholds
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


# `lists` has each page with the key of each version that it names, and of where that redirects.
# `link` leaves out the links of a copy, which are the original's, and of a page without a URL.
# Keys are hashed, since there may be many times as many links as pages.
_VERSIONS = """
    WITH version AS MATERIALIZED (
        SELECT page_id, url_id, key, last_key, broken
        FROM (SELECT page_id, url_id FROM alternates)
        JOIN (SELECT id AS url_id, hash(key) AS key, final_id, broken FROM urls) USING (url_id)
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
