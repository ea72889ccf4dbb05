"""Redirects that are long, temporary, or not what a migration's plan says."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import (
    ENDLESS,
    ENDS_IN_PRIVATE,
    LED_FROM,
    RIGHTLY_TEMPORARY,
)
from meta_crawler.auditing.rules.thresholds import Thresholds


# A feed knows a redirect only if the crawl came to the page by it before it came directly.
@site_rule(
    "redirect-chain",
    "warning",
    "Chain of redirects",
    "Link to the final URL, and redirect the first one straight to it.",
    steady_with="site file",
    of_answer=True,
)
def redirect_chain(thresholds: Thresholds) -> str:
    return f"""
        WITH RECURSIVE walk AS (
            SELECT url AS first_url, key AS first_key, url AS chain, target_id, hops FROM urls
            WHERE internal AND final_id IS NOT NULL AND hops > {thresholds.redirects_max} AND (
                id NOT IN (SELECT target_id FROM redirects) OR in_sitemap
                OR id IN (SELECT target_id FROM link_forms)
            )
            UNION ALL
            SELECT first_url, first_key, chain || ' → ' || next.url, next.target_id, walk.hops - 1
            FROM walk JOIN urls next ON next.id = walk.target_id WHERE walk.hops > 1
        )
        SELECT if(last.internal, last.url, first_url) AS url,
            if(last.internal, last.key, first_key) AS key,
            chain || ' → ' || last.url AS value, first_url AS subject,
            if(last.inlinks IS NULL, {LED_FROM}, NULL) AS detail
        FROM walk JOIN urls last ON last.id = walk.target_id LEFT JOIN pages USING (id)
        WHERE walk.hops = 1 AND NOT {ENDS_IN_PRIVATE}
    """


@site_rule(
    "redirect-temporary",
    "warning",
    "Temporary redirect",
    "If the move is for good, answer 301 or 308, so that search engines list the new URL.",
    needs="site file",
    of_answer=True,
    explains=("link-redirects",),
)
def redirect_temporary(thresholds: Thresholds) -> str:
    return f"""
        SELECT hop.url, target.key, hop.target AS value, 'HTTP ' || hop.status AS detail
        FROM redirects hop JOIN urls target USING (id)
        LEFT JOIN urls last ON last.id = target.final_id
        WHERE target.internal AND hop.status IN (302, 303, 307) AND NOT target.broken
            AND NOT {RIGHTLY_TEMPORARY}
    """


@site_rule(
    "redirect-wrong",
    "error",
    "Old URL does not lead where the redirect map says",
    "Redirect it with one 301 or 308 to its new URL, and make that a page that may be indexed.",
    needs="--redirect-map",
    of_answer=True,
    cost="breaks",
)
def redirect_wrong(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, expected AS value, url AS subject, CASE
            WHEN ends_at IS NULL THEN {ENDLESS}
            WHEN ends_at = url AND url <> expected
                THEN 'does not redirect: ' || coalesce(error, 'HTTP ' || status)
            WHEN coalesce(try(url_decode(ends_at) <> url_decode(expected)), ends_at <> expected)
                THEN 'ends on ' || ends_at
            WHEN error IS NOT NULL OR status IS DISTINCT FROM 200
                THEN 'ends in ' || coalesce(error, 'HTTP ' || status)
            WHEN hidden_as IS NOT NULL THEN 'ends on a page that is ' || hidden_as
            WHEN hop IS NOT NULL THEN 'goes by ' || hop
            WHEN hops > {thresholds.redirects_max} THEN 'takes a chain of ' || hops || ' redirects'
        END AS detail
        FROM moves WHERE detail IS NOT NULL
    """
