"""Families of URLs that a site makes by itself, and leaves open to search engines."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.thresholds import Thresholds

_FEWEST_MEMBERS = 8
_SHARE_OF_THE_FAMILY = 0.8
_NEEDS_NO_WORDS = (
    "(?i)/((ph|f)otos?|gall?er\\w+|pictures|images|bilder|videos?|map|info|contact)/?$"
)


@site_rule(
    "family-indexable",
    "warning",
    "Indexable pages with no content of their own",
    "Make the whole family noindex, or point each one's canonical at the page that it belongs to.",
    cost="dilutes",
    explains=(
        "*-duplicate",
        "content-*",
        "canonical-missing",
        "sitemap-omits",
        "page-deep",
        "title-*",
    ),
    of_content=True,
    of_family=True,
)
def family_indexable(thresholds: Thresholds) -> str:
    # A page is `derived` if it is another's URL with a query, or with a fixed ending such as
    # /reviews/add/. Archives and galleries are not, and need no words. A feed has no own content,
    # so there a shared title is the sign. A filter is one thing to fix on whichever lists and with
    # whichever other parameters it comes, so those pages are `kin` by their commonest parameter.
    return rf"""
        WITH page AS MATERIALIZED (
            SELECT *, count(title) OVER (PARTITION BY site, title) > 1 AS shares_title,
                count(own_hash) OVER (PARTITION BY site, own_hash) > 1 AS shares_text,
                split_part(if(is_later_page, list_key, key), '?', 2) AS query
            FROM read_pages WHERE indexable AND (NOT is_later_page OR query <> '')
        ), parameter AS (
            SELECT id, site, unnest(regexp_extract_all(query, '(?:^|&)([^&=]+)=', 1)) AS name
            FROM page WHERE query <> '' AND split_part(key, '?', 1) IN (
                SELECT key FROM page WHERE NOT regexp_matches(key, '^[^/]*/(index[.]\w+)?$')
            )
        ), filtered AS (
            SELECT id, '/*?' || arg_min(name, (-uses, name)) || '=*' AS filter
            FROM (SELECT *, count(DISTINCT id) OVER (PARTITION BY site, name) AS uses FROM parameter)
            GROUP BY id
        ), member AS (
            SELECT *, coalesce(filter, family) AS kin,
                filter IS NOT NULL OR regexp_matches(family, '\*[^?]*/[^/*?]+/?$')
                    AND NOT regexp_matches(family, '{_NEEDS_NO_WORDS}') AS is_derived
            FROM page LEFT JOIN filtered USING (id)
            WHERE filter IS NOT NULL OR NOT (is_later_page OR regexp_matches(family, '^/[^/?]*/?$'))
        ), judged AS (
            SELECT url, key, site, family, kin, CASE
                WHEN own_words IS NULL THEN shares_title AND (is_derived OR '?' IN key)
                WHEN own_words >= {thresholds.words_min}
                    THEN (alike_group IS NOT NULL OR shares_text) AND (is_derived OR '?' IN key)
                ELSE is_derived OR (shares_title AND ('?' IN key OR content_kind <> 'list'))
                    OR (content_kind = 'text' AND own_words + copied_words < {thresholds.words_min})
            END AS is_bare FROM member
        )
        SELECT url, key, if(min(family) OVER members = max(family) OVER members, family, kin) AS value,
            value AS subject
        FROM judged WINDOW members AS (PARTITION BY site, kin)
        QUALIFY is_bare AND count_if(is_bare) OVER members
            >= greatest({_FEWEST_MEMBERS}, {_SHARE_OF_THE_FAMILY} * count(*) OVER members)
    """  # noqa: E501
