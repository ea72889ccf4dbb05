"""Links between the language versions of a page."""

from collections.abc import Iterator

from meta_crawler.audit.rules.language_codes import is_hreflang
from meta_crawler.audit.rules.registry import Fault, page_rule, site_rule
from meta_crawler.audit.rules.thresholds import Thresholds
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
_VERSIONS = f"""
    WITH version AS MATERIALIZED (
        SELECT DISTINCT page_id, alternates.url, named.key, named.broken,
            last.key AS last_key, last.error
        FROM alternates JOIN urls named ON named.id = url_id
        LEFT JOIN urls last ON last.id = named.final_id
    ), lists AS (
        SELECT page_id, key FROM version UNION ALL SELECT page_id, last_key FROM version
    ), link AS (
        SELECT page.url AS page_url, page.key AS page_key, version.*
        FROM read_pages page JOIN version ON page_id = page.id
        LEFT JOIN urls canonical ON canonical.id = page.canonical_id
        WHERE coalesce(canonical.key, page.key) = page.key AND page.url <> page.key
    )
    SELECT DISTINCT page_url AS url, page_key AS key, '{_FIELD}' AS field
"""
_TARGET = "link.url AS value, link.url AS subject, link.key AS other_key"


@site_rule(
    "hreflang-no-self",
    "warning",
    "hreflang links leave out the page itself",
    "List the page itself among its language versions.",
)
def hreflang_no_self(thresholds: Thresholds) -> str:
    return f"""{_VERSIONS}
        FROM link ANTI JOIN lists ON lists.page_id = link.page_id AND lists.key = page_key
    """


@site_rule(
    "hreflang-no-return",
    "warning",
    "hreflang link is not returned",
    "Make each language version list all the others.",
)
def hreflang_no_return(thresholds: Thresholds) -> str:
    # Not through redirects: x-default often sends each visitor to some language's page.
    return f"""{_VERSIONS}, {_TARGET}, 'does not link back' AS detail
        FROM link JOIN read_pages other ON other.key = link.key
        ANTI JOIN lists ON lists.page_id = other.id AND lists.key = page_key
        WHERE link.key <> page_key
    """


@site_rule(
    "hreflang-broken",
    "error",
    "hreflang link is broken",
    "Point it at a page that works, or remove it.",
)
def hreflang_broken(thresholds: Thresholds) -> str:
    return f"{_VERSIONS}, {_TARGET}, error AS detail FROM link WHERE broken"
