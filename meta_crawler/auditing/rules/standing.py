"""How each page stands with search engines, which decides what the rules ask of it."""

from meta_crawler.net.families import LAST_NUMBER, PAGE_PARAMETER, PAGE_SEGMENT, PAGE_WORD

# Not all, since a build often has a stray file that no template made.
_SHARE_OF_A_WHOLE_SITE = 0.9

# What may end another URL of a folder's page, or of a list's first.
_ALIAS = rf"(/(index|default)\.(html?|php|aspx?)|[?&]{PAGE_WORD}=1|/{PAGE_WORD}/1/?)$"

# /guide/2/ is a page of /guide/ where the numbers begin with 2, and an id where there is a 1. In
# any other shape, as /guide/p2 or /guide?blad=2, it must also have the same heading; and with no
# query it must be a list, since a post's copy is named /guide-2 too.
_CONTINUED = rf"""
    numbered AS (
        SELECT id, key, title, h1, content_kind, regexp_replace(key, '{LAST_NUMBER}', '') AS stem
        FROM page WHERE regexp_matches(key, '/(.*\D)?[1-9]\d?\d?(/|\.html?)?$')
        QUALIFY min(regexp_extract(key, '{LAST_NUMBER}', 1)::INTEGER)
            OVER (PARTITION BY stem, '?' IN key) IN (2, if('?p=' IN key, 1, 2))
    ), continued AS (
        SELECT later.id, min(first.key) AS first_key
        FROM (
            SELECT *, unnest([rtrim(stem, '/'), regexp_replace(stem, '/[a-z]+$', '')]) AS start
            FROM numbered
        ) later JOIN page first ON start = regexp_replace(first.key, '(/index)?\.html?$|/$', '')
        WHERE '/' IN start AND regexp_matches(later.key[length(start) + 1:], '^/\d+/?$')
            OR (later.content_kind = 'list' OR '?' IN later.key)
                AND (later.title = first.title OR starts_with(later.h1[1], first.h1[1]))
        GROUP BY later.id
    )
"""

# `hidden_by` is what hides the page together with its whole site; a list of pages that are hidden
# on purpose is no site, unless the home page is among them. `indexable` is as if the site were not
# hidden, and its canonicals did not mostly name pages elsewhere, such as on production.
# `list_key` is the same for all pages of one list.
STANDING = rf"""
    CREATE TABLE standing AS
    WITH page AS MATERIALIZED (
        SELECT this.id, this.key, this.depth, this.robots_rule, this.disallowed,
            title, h1, words, this.content_kind, found_by, pages.status,
            coalesce(this.noindex, false) AS noindex,
            regexp_extract(pages.start_url, '//(www[.])?([^/]*)', 2) AS site,
            coalesce(named.final_id <> this.id AND NOT named.broken, false) AS is_copy,
            coalesce(
                is_copy AND named.kind = 'unchecked' AND named.final_id = named.id
                AND split_part(named.key, '?', 2) = split_part(this.key, '?', 2), false
            ) AS is_mirror
        FROM pages JOIN urls this USING (id) LEFT JOIN urls named ON named.id = this.canonical_id
        WHERE pages.error IS NULL
    ), site AS (
        SELECT site,
            avg((noindex OR disallowed)::INTEGER) >= {_SHARE_OF_A_WHOLE_SITE} AS is_mostly_hidden,
            is_mostly_hidden AND count(*) FILTER (depth = 0 AND noindex) > 0 AS all_noindex,
            is_mostly_hidden AND count(*) FILTER (depth = 0 AND disallowed) > 0 AS all_disallowed,
            bool_or(
                found_by <> 'start' OR (status IS NOT NULL AND regexp_matches(key, '^[^/]*/?$'))
            ) AS is_whole,
            count(*) FILTER (is_mirror) * 2 > count(*) FILTER (is_mirror OR NOT is_copy)
                AS is_mirrored
        FROM page GROUP BY site
    ), alias AS (
        SELECT named.id FROM page named JOIN page folder
            ON rtrim(folder.key, '/') = rtrim(regexp_replace(named.key, '{_ALIAS}', ''), '/')
        WHERE regexp_matches(named.key, '{_ALIAS}') AND NOT folder.is_copy
            AND (named.title, named.words) IS NOT DISTINCT FROM (folder.title, folder.words)
    ), {_CONTINUED}
    SELECT id, site,
        CASE
            WHEN NOT is_whole THEN NULL
            WHEN all_disallowed AND disallowed THEN robots_rule
            WHEN all_noindex AND noindex THEN 'noindex'
        END AS hidden_by,
        (all_noindex OR NOT noindex) AND (all_disallowed OR NOT disallowed)
            AND (NOT is_copy OR (is_mirror AND is_mirrored)) AS indexable,
        id IN (FROM alias) AS is_alias,
        rtrim(regexp_replace(
            regexp_replace(coalesce(first_key, key), '{PAGE_PARAMETER}', '\1'),
            '{PAGE_SEGMENT}', '/\1'
        ), '/?&') AS list_key,
        list_key <> rtrim(key, '/?&') AS is_later_page
    FROM page JOIN site USING (site) LEFT JOIN continued USING (id)
"""
