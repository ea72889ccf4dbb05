"""How each page stands with search engines, which decides what the rules ask of it."""

# Not all, since a build often has a stray file that no template made.
_SHARE_OF_A_WHOLE_SITE = 0.9

_PAGE_WORD = "(?:page|paged|pagina|seite|strona|pg)"
# A page key without its page number, the same for all pages of one list.
LIST_KEY = rf"""rtrim(regexp_replace(
    regexp_replace(
        key, '([?&])(?:(?:[^&=]*[_-])?{_PAGE_WORD}|start|offset)=\d+(&|$)', '\1', 'i'
    ),
    '/(?:comment-)?{_PAGE_WORD}[/_-]?\d+(?:/|/index\.html?|\.html?)?($|[?])', '/\1', 'i'
), '/?&')"""

# What may end another URL of a folder's page, or of a list's first.
_ALIAS = rf"(/index\.(html?|php)|[?&]{_PAGE_WORD}=1|/{_PAGE_WORD}/1/?)$"

# /guide/2/ is a page of /guide/ where the numbers begin with 2, and an id where there is a 1.
_NUMBERED = r"""
    numbered AS (
        SELECT id, regexp_replace(key, '/\d+/?$', '') AS stem
        FROM page WHERE regexp_matches(key, '^[^?]*/.*/[1-9]\d{0,2}/?$')
        QUALIFY min(regexp_extract(key, '(\d+)/?$', 1)::INTEGER) OVER (PARTITION BY stem) = 2
    ), continued AS (
        SELECT id FROM numbered WHERE stem IN (SELECT rtrim(key, '/') FROM page)
    )
"""

# `hidden_by` is what hides the page together with its whole site; a list of pages that are hidden
# on purpose is no site, unless the home page is among them. `indexable` is as if the site were not
# hidden, and its canonicals did not mostly name pages elsewhere, such as on production.
STANDING = rf"""
    CREATE TABLE standing AS
    WITH page AS MATERIALIZED (
        SELECT this.id, this.key, this.depth, this.robots_rule, this.disallowed,
            title, words, found_by, pages.status,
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
    ), {_NUMBERED}
    SELECT id, site,
        CASE
            WHEN NOT is_whole THEN NULL
            WHEN all_disallowed AND disallowed THEN robots_rule
            WHEN all_noindex AND noindex THEN 'noindex'
        END AS hidden_by,
        (all_noindex OR NOT noindex) AND (all_disallowed OR NOT disallowed)
            AND (NOT is_copy OR (is_mirror AND is_mirrored)) AS indexable,
        id IN (FROM alias) AS is_alias,
        {LIST_KEY} <> rtrim(key, '/?&') OR id IN (FROM continued) AS is_later_page
    FROM page JOIN site USING (site)
"""
