"""Whether the sitemaps and the site agree."""

from meta_crawler.auditing.rules.registry import site_rule
from meta_crawler.auditing.rules.shared_sql import LED_FROM, PRIVATE_PATH, TURNED_AWAY
from meta_crawler.auditing.rules.thresholds import Thresholds

# The protocol's limit for one file, which Google enforces.
_MOST_URLS = 50_000
_FEWEST_IN_A_FAMILY = 3


@site_rule(
    "sitemap-broken",
    "error",
    "Broken sitemap",
    "Restore, repair or split the sitemap, or correct its URL where it is named.",
    when_milder=(
        "Sitemap lists only another host",
        "List this site's URLs, unless it is a staging copy of that host.",
    ),
    needs="site file",
)
def sitemap_broken(thresholds: Thresholds) -> str:
    # A site need not have a /sitemap.xml, so that counts only if something is there. One that lists
    # only another host may be a copy's, or be meant for that host.
    return f"""
        SELECT url, url AS key, error AS value, 'named in ' || named_by AS detail FROM sitemaps
        WHERE (named_by IS NOT NULL OR status = 200 OR error IN slips)
            AND error_code <> 'robots_forbidden' AND NOT {TURNED_AWAY}
        UNION ALL BY NAME
        SELECT url, url AS key, slip AS value, split_part(slip, ':', 1) AS subject
        FROM (SELECT url, error, unnest(slips) AS slip FROM sitemaps)
        WHERE slip IS DISTINCT FROM error
        UNION ALL BY NAME
        SELECT url, url AS key, format('{{:,}} URLs', entries) AS value,
            'a sitemap may list {_MOST_URLS:,}' AS detail
        FROM sitemaps WHERE error IS NULL AND entries > {_MOST_URLS}
        UNION ALL BY NAME
        SELECT sitemap AS url, sitemap AS key, 'all its URLs are on another host' AS value,
            'such as ' || min(url) AS detail, 'another host' AS subject, 'warning' AS severity
        FROM sitemap_entries JOIN urls ON id = url_id
        WHERE sitemap NOT IN (SELECT url FROM sitemaps WHERE len(slips) > 0)
        GROUP BY sitemap HAVING NOT bool_or(internal)
    """


@site_rule(
    "sitemap-not-indexable",
    "error",
    "Sitemap lists a URL that cannot be indexed",
    "Let the page be indexed, or list only the final, canonical URLs of pages that may be.",
    needs="site file",
    steady_with="sitemaps",
    of_answer=True,
    explains=("noindex",),
)
def sitemap_not_indexable(thresholds: Thresholds) -> str:
    return """
        SELECT listed.url, listed.key, judged.reason AS value, 'listed in ' || min(sitemap) AS detail
        FROM sitemap_entries JOIN urls listed ON listed.id = url_id
        JOIN urls judged ON judged.id = if(listed.kind = 'unchecked' AND NOT listed.disallowed, listed.final_id, listed.id)
        WHERE NOT judged.indexable AND judged.status IS DISTINCT FROM 429
            AND judged.id NOT IN (SELECT id FROM read_pages WHERE indexable)
        GROUP BY listed.url, listed.key, judged.reason
    """  # noqa: E501


@site_rule(
    "sitemap-omits",
    "warning",
    "Page is not in the sitemap",
    "Add it to the sitemap, or make it noindex if it is not meant to be found.",
    needs="sitemaps",
    cost="custom",
    when_milder=(
        "The sitemap leaves out a whole family of pages",
        "Add them if they should be found. If not, as with many archives, consider noindex.",
    ),
)
def sitemap_omits(thresholds: Thresholds) -> str:
    # A family that is left out as a whole, such as the archives by month, is left out on purpose.
    return f"""
        WITH page AS (
            -- Dates are a family of their own.
            SELECT *, (site, family, regexp_matches(key, '^[^/]*[/\\d]*$')) AS kin FROM read_pages
        ), omitted AS (
            SELECT url, key, kin, family, count(*) OVER (PARTITION BY kin) AS members,
                members >= {_FEWEST_IN_A_FAMILY}
                AND kin NOT IN (SELECT kin FROM page WHERE in_sitemap) AS is_whole
            FROM page
            WHERE indexable AND NOT in_sitemap AND NOT is_later_page
                AND NOT regexp_matches(key, '{PRIVATE_PATH}[^/]*$')
                AND split_part(key, '/', 1) IN (
                    SELECT split_part(key, '/', 1) FROM urls WHERE in_sitemap
                )
        )
        SELECT url, key FROM omitted WHERE is_whole IS NOT TRUE
        UNION ALL BY NAME
        SELECT arg_min(url, key) AS url, min(key) AS key, family AS subject, family AS value,
            format('{{:,}} pages', count(*)) AS detail, count(*) AS pages,
            'info' AS severity
        FROM omitted WHERE is_whole GROUP BY kin, family
    """


@site_rule(
    "sitemap-only",
    "info",
    "Only the sitemap knows the page",
    "Link to the page from the site, or take it out of the sitemap.",
    of_reach=True,
)
def sitemap_only(thresholds: Thresholds) -> str:
    return f"""
        SELECT url, key, {LED_FROM} AS detail FROM read_pages
        WHERE found_by = 'sitemap' AND coalesce(inlinks, 0) = 0
    """
