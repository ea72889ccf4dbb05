"""Which page of the old side is which of the new one, and what became of each URL."""

from meta_crawler.auditing.diff.hosts import HostChange
from meta_crawler.auditing.tables import Schema
from meta_crawler.net.cache_busters import PATTERNS
from meta_crawler.records.site_file.database import quoted
from meta_crawler.records.site_file.known import SILENT, WORTH

# So many pages that are sent to one address were not moved there.
_FEWEST_LOST = 3

# A row for each key. `state` is up, redirect, gone, down, absent (no longer met) or unknown.
# `is_read` says that there is a reading of the page, which may be from before it lapsed. A URL
# `matters` if it can be indexed, or could be if its whole site were not hidden.
_STATES = f"""
    CREATE TABLE {{table}} AS
    WITH answer AS (
        SELECT *, {WORTH} AS worth FROM {{side}}.urls
    ), joined AS (
        SELECT {{key}} AS key, answer.* EXCLUDE (key, status, error, start_url, worth),
            if(lapse.state IN ('gone', 'down'), lapse.status, answer.status) AS status,
            coalesce(lapse.error, answer.error) AS error,
            CASE
                WHEN lapse.state = 'absent' THEN 'absent'
                WHEN worth = {SILENT} THEN 'unknown'
                WHEN coalesce(lapse.status, answer.status) IN (404, 410) THEN 'gone'
                WHEN lapse.state IS NOT NULL OR kind = 'failed' THEN 'down'
                WHEN kind = 'redirect' THEN 'redirect'
                ELSE 'up'
            END AS state,
            page.id IS NOT NULL AS has_record, has_record AND page.error IS NULL AS is_read,
            page.title, page.words, page.schema, page.referrer, page.outline_id,
            coalesce(page.start_url, answer.start_url) AS start_url,
            page.crawled_at IN (SELECT crawled_at FROM {{side}}.crawls) AS is_read_anew,
            coalesce(standing.indexable, answer.indexable, false) AS matters
        FROM answer LEFT JOIN {{side}}.lapses lapse USING (id)
        LEFT JOIN {{side}}.pages page USING (id) LEFT JOIN {{side}}.standing USING (id)
    )
    FROM joined QUALIFY 1 = row_number() OVER (
        PARTITION BY key ORDER BY is_read DESC, state = 'unknown', state = 'redirect', url
    );

    CREATE TABLE {{table}}_hidden_sites AS
    SELECT DISTINCT site_of({{key}}) FROM {{side}}.read_pages answer WHERE hidden_by IS NOT NULL;
"""

_LATEST_VARIANT = """
    SELECT steady(key) AS steady_key, max(key) AS key, arg_max(url, key) AS url
    FROM {} ANTI JOIN {} USING (key) WHERE is_read AND '?' IN key GROUP BY steady_key
"""

_PAIRS = f"""
    -- The sites that have come to be hidden as a whole, and those that no longer are.
    CREATE TABLE closed_sites AS FROM now_hidden_sites EXCEPT FROM was_hidden_sites;
    CREATE TABLE opened_sites AS FROM was_hidden_sites EXCEPT FROM now_hidden_sites;
    CREATE VIEW turned_sites AS FROM closed_sites UNION ALL FROM opened_sites;

    -- Pages that now redirect, with where that ends.
    CREATE TABLE redirected AS
    SELECT was.key, now.url, now.status, now.hops, was.id AS old_id, was.status AS old_status,
        was.title, was.matters, last.key AS to_key, last.url AS to_url, last.id AS to_id,
        last.state AS to_state, last.status AS to_status, coalesce(last.is_read, false) AS to_page,
        was.title IS NOT DISTINCT FROM last.title AS is_alike,
        count(*) FILTER (NOT is_alike) OVER (PARTITION BY last.key) AS sharers,
        regexp_matches(last.key, '^[^/]*/$') AND last.internal AND NOT is_alike AS to_home
    FROM was JOIN now USING (key) LEFT JOIN new.urls final ON final.id = now.final_id
    LEFT JOIN now last ON last.key = final.key
    WHERE was.is_read AND was.state IN ('up', 'down') AND now.state = 'redirect';

    CREATE TABLE gone AS
    SELECT key, now.url, now.status, now.error, was.status AS old_status, was.title AS old_title,
        NULL AS sent_to, was.matters, was.family
    FROM now JOIN was USING (key)
    WHERE now.state = 'gone' AND was.has_record AND was.state IN ('up', 'down')
    UNION ALL
    SELECT key, redirected.url, if(to_state = 'gone', to_status, redirected.status),
        if(to_state = 'gone', 'HTTP ' || to_status || ' after a redirect', 'redirects') || ' to '
            || to_url,
        old_status, redirected.title, if(to_state = 'gone', NULL, to_url), was.matters, family
    FROM redirected JOIN was USING (key)
    WHERE to_state = 'gone' OR (sharers >= {_FEWEST_LOST} AND NOT is_alike);

    CREATE TABLE moved AS
    SELECT *, to_page AND to_key NOT IN (SELECT key FROM was WHERE is_read AND state = 'up')
        AND 1 = row_number() OVER (PARTITION BY to_key ORDER BY is_alike DESC, key) AS is_paired
    FROM redirected ANTI JOIN gone USING (key) WHERE to_key IS NOT NULL;

    -- A page that has another key: it moved, or its URL has the time in it.
    CREATE TABLE renamed AS
    SELECT key AS old_key, url AS old_url, to_key AS key, to_url AS url FROM moved WHERE is_paired
    UNION ALL
    SELECT left_page.key, paired(left_page.url), new_page.key, new_page.url
    FROM ({_LATEST_VARIANT.format("was", "now")}) left_page
    JOIN ({_LATEST_VARIANT.format("now", "was")}) new_page USING (steady_key);

    -- The old side, by the keys of the new one.
    CREATE TABLE before AS
    SELECT was.* REPLACE (coalesce(renamed.key, was.key) AS key), renamed.key IS NOT NULL AS is_renamed
    FROM was LEFT JOIN renamed ON old_key = was.key
    QUALIFY 1 = row_number() OVER (PARTITION BY coalesce(renamed.key, was.key) ORDER BY is_renamed DESC);

    CREATE TABLE pairs AS
    SELECT key, now.url, now.id, before.id AS old_id, is_renamed
    FROM now JOIN before USING (key) WHERE now.is_read AND before.is_read;

    -- Pages that are there at a new URL, to which the old one does not redirect.
    CREATE TABLE unredirected AS
    WITH old_page AS (
        SELECT key, url, old_title AS title FROM gone
        UNION ALL SELECT key, url, title FROM moved WHERE NOT is_paired
    ), new_page AS (FROM now ANTI JOIN pairs USING (key) WHERE is_read),
    named AS (
        SELECT *, regexp_extract(key, '([^/]*)/?$', 1) AS name FROM (
            SELECT key, url, title, false AS is_new FROM old_page
            UNION ALL SELECT key, url, title, true FROM new_page
        ) WHERE title IS NOT NULL
    ), told_apart AS (
        SELECT *, if(count(*) OVER (PARTITION BY title) > 2, name, '') AS mark FROM named
    )
    SELECT arg_min(key, is_new) AS old_key, arg_min(url, is_new) AS old_url,
        arg_max(key, is_new) AS key, arg_max(url, is_new) AS url
    FROM told_apart GROUP BY title, mark HAVING count(*) = 2 AND count_if(is_new) = 1;

    -- A page with the time in its URL is met under more of them on one night than on another, or
    -- without a query, if the crawl took the time for a session's id.
    CREATE TABLE further_variants AS
    WITH met AS MATERIALIZED (
        SELECT *, steady(key) AS steady_key, split_part(key, '?', 1) AS path FROM (
            SELECT key, is_read, true AS is_new FROM now UNION ALL SELECT key, is_read, false FROM was
        )
    ), page AS (
        SELECT *, if(steady_key <> key OR path = key, path, NULL) AS bare FROM met
    )
    SELECT DISTINCT key FROM page ANTI JOIN pairs USING (key)
    WHERE steady_key <> key AND steady_key IN (
        SELECT steady_key FROM page WHERE is_read GROUP BY ALL HAVING count(DISTINCT is_new) = 2
    ) OR bare IN (
        SELECT bare FROM page WHERE is_read GROUP BY ALL
        HAVING count(DISTINCT is_new) = 2 AND bool_or(steady_key <> key) AND bool_or(path = key)
    );

    CREATE VIEW varying AS SELECT unnest([key, split_part(key, '?', 1)]) AS key FROM further_variants;

    CREATE VIEW successors AS FROM renamed UNION ALL FROM unredirected;

    CREATE VIEW read_now AS SELECT * REPLACE (matters AS indexable) FROM now WHERE is_read;
"""  # noqa: E501

_EVENTS = """
    -- Pages that may have been there all along: the old side could not see them, or the way to them.
    CREATE TABLE first_read AS
    WITH RECURSIVE unpaired AS MATERIALIZED (FROM read_now ANTI JOIN pairs USING (key)),
    behind AS (
        SELECT key, url, before.state = 'down' AS was_down
        FROM (SELECT key, url FROM unpaired) JOIN (SELECT key, state FROM before) before USING (key)
        WHERE before.state IN ('unknown', 'down') AND (before.state = 'down' OR (FROM have_links))
        UNION
        SELECT key, url, true FROM unpaired WHERE start_url IN (FROM starts_failed_before)
        UNION
        SELECT key, url, false FROM unpaired
        WHERE id IN (SELECT id FROM new.pages WHERE found_by = 'sitemap') AND (FROM old_was_cut)
        UNION
        SELECT unpaired.key, unpaired.url, was_down
        FROM unpaired JOIN behind ON referrer = behind.url
    )
    SELECT key, bool_or(was_down) AS was_down FROM behind GROUP BY key;

    CREATE VIEW not_compared AS
    SELECT key, url, status FROM read_now SEMI JOIN first_read USING (key)
    WHERE start_url IN (FROM starts_failed_before) AND url <> start_url;

    -- The URLs with a query that cannot be indexed are as many as a site's links make them. Which
    -- those are cannot be seen while the whole site is hidden.
    CREATE MACRO is_counted(key, matters) AS
        '?' NOT IN key OR matters AND site_of(key) NOT IN (FROM turned_sites);

    CREATE TABLE added AS
    SELECT key, now.url, now.status, now.title, now.matters, now.family,
        coalesce(before.is_read, false) AS is_back
    FROM read_now now LEFT JOIN before USING (key) ANTI JOIN first_read USING (key)
    WHERE is_counted(key, now.matters) AND now.state = 'up' AND (
        NOT coalesce(before.is_read, false) OR before.state = 'absent'
        OR (is_linked(now.depth, now.in_sitemap) AND NOT before.is_read_anew AND before.state = 'up'
            AND NOT is_linked(before.depth, before.in_sitemap) AND (FROM have_links))
    );

    -- A page that was asked for only because it was known, and answered, is `is_unlinked`.
    CREATE TABLE not_reached AS
    SELECT key, before.url, before.status, before.title, before.matters, now.is_read AS is_unlinked,
        now.reason
    FROM before LEFT JOIN now USING (key)
    WHERE before.is_read AND before.state IN ('up', 'down') AND is_counted(key, before.matters)
        AND paired(before.start_url) NOT IN (FROM starts_failed_now)
        AND (before.is_read_anew OR is_linked(before.depth, before.in_sitemap) OR NOT (FROM have_links))
        AND CASE
            WHEN now.key IS NULL THEN true
            WHEN now.is_read THEN NOT now.is_read_anew AND (FROM have_links)
                AND NOT is_linked(now.depth, now.in_sitemap)
                AND is_linked(before.depth, before.in_sitemap)
            ELSE now.state = 'unknown' AND NOT now.has_record AND before.matters
        END;

    -- URLs that ceased to work, and those that work again. An error for another is neither.
    CREATE TABLE down AS
    SELECT key, now.url, now.status, now.error, now.internal, now.has_record OR before.has_record AS is_page,
        before.status AS old_status
    FROM now JOIN before USING (key)
    WHERE now.state = 'down' AND before.state IN ('up', 'redirect')
    UNION ALL
    SELECT key, failure.url, failure.status, failure.error, true, true, NULL
    FROM new.failures failure WHERE NOT of_start
        AND key NOT IN (SELECT paired(key) FROM old.failures);

    CREATE TABLE restored AS
    SELECT key, now.url, now.status, now.has_record AS is_page, before.status AS old_status,
        before.error AS old_error
    FROM now JOIN before USING (key)
    WHERE now.state = 'up' AND before.state IN ('down', 'gone') AND NOT is_renamed
    UNION ALL
    SELECT now.key, now.url, now.status, false, NULL, failure.error
    FROM old.failures failure JOIN now ON now.key = paired(failure.key)
    WHERE NOT of_start AND now.state = 'up' AND now.key NOT IN (SELECT key FROM new.failures);

    -- Where the status changed, that says it all.
    CREATE TABLE verdicts AS
    SELECT key, now.url, now.indexable, coalesce(before.reason, 'indexable') AS old_verdict,
        coalesce(now.reason, 'indexable') AS verdict, now.family,
        CASE now.reason WHEN 'blocked by robots.txt' THEN now.robots_rule
            WHEN 'canonical elsewhere' THEN canonical.url
        END AS detail
    FROM now JOIN before USING (key) LEFT JOIN new.urls canonical ON canonical.id = now.canonical_id
    WHERE now.indexable <> before.indexable
        AND now.kind IN ('page', 'file', 'blocked') AND before.kind IN ('page', 'file', 'blocked')
        AND (before.state <> 'absent' OR NOT now.indexable);
"""  # noqa: E501


def pair_pages(diff: Schema, hosts: HostChange, *, have_links: bool, old_was_cut: bool) -> None:
    """Make the tables above. `have_links` says that both sides are site files.

    The macro `paired` reads the old host as the new one, and `steady` drops cache busters.
    """
    steady = "text"
    for pattern in PATTERNS:
        steady = f"regexp_replace({steady}, {quoted(pattern)}, '\\1', 'g')"
    # A URL that has the time in one parameter may spell it out in another.
    undated = f"regexp_replace({steady}, '=[^&#]*(%3A|:)\\d\\d[^&#]*', '=', 'g')"
    diff.run(f"""
        CREATE MACRO paired(text) AS {hosts.as_sql("text")};
        CREATE MACRO steady(text) AS if('?' IN text AND {steady} <> text, {undated}, text);
        CREATE MACRO site_of(key) AS split_part(key, '/', 1);
        CREATE MACRO is_linked(depth, in_sitemap) AS depth IS NOT NULL OR in_sitemap;
        CREATE VIEW have_links AS SELECT {have_links};
        CREATE VIEW old_was_cut AS SELECT {old_was_cut};
        {_STATES.format(table="was", side="old", key="paired(answer.key)")}
        {_STATES.format(table="now", side="new", key="answer.key")}
        CREATE TABLE starts_failed_before AS
        SELECT paired(url) FROM old.failures
        WHERE NOT of_start OR paired(key) NOT IN (SELECT key FROM was WHERE is_read);
        CREATE TABLE starts_failed_now AS SELECT url FROM new.failures;
        {_PAIRS}
        {_EVENTS}
    """)
