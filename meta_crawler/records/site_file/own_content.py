"""Each page's own content: its blocks, less those that the site repeats on many pages.

A repeated block is the template's, unless most of the pages that have it have little else. Then it
is text that was copied, such as for a page about each town. It is nobody's own, but pages are
compared with it.
"""

from meta_crawler.records.page import BlockKind
from meta_crawler.records.site_file.database import Connection

# Or half of a smaller site's.
MANY_PAGES = 8
# A teaser is in each list that its page is filed in, and is a widget only on more pages than this.
_SHARE_OF_A_WIDGET = 0.2
# In a list, each entry comes with fewer words than this.
_WORDS_AN_ENTRY = 25
_WORDS_OF_AN_ARTICLE = 50

_PROSE = int(BlockKind.PROSE)


def derive_repeated_blocks(db: Connection) -> None:
    """Make the table `repeated_blocks`, from `urls` and the pages' blocks."""
    db.execute(_PAGES + _REPEATED)


def derive_own_content(db: Connection) -> None:
    """Make the table `own_content`, after `repeated_blocks`."""
    db.execute(_OWN)


# The pages that `count` are those that search engines may show, or on a hidden site would.
# Copies of a page count once.
_PAGES = """
    CREATE TABLE content_pages AS
    WITH page AS (
        SELECT id, split_part(pages.key, '/', 1) AS site, content_id, content_hash, language,
            urls.family, coalesce(urls.depth = 0, false) OR pages.key = site || '/' AS is_start,
            coalesce(urls.noindex OR urls.disallowed, false) AS is_hidden,
            coalesce(urls.canonical_id <> id AND urls.canonical_id IN (SELECT id FROM pages), false)
                AS is_copy
        FROM pages JOIN urls USING (id) WHERE content_id IS NOT NULL
    ), judged AS (
        SELECT * EXCLUDE (is_hidden, is_copy),
            (NOT is_hidden OR bool_or(is_hidden AND is_start) OVER site)
            AND (NOT is_copy OR count_if(NOT is_copy) OVER site < 2) AS counts
        FROM page WINDOW site AS (PARTITION BY site)
    )
    SELECT *, 1 = row_number() OVER (
            PARTITION BY site, content_hash ORDER BY counts DESC, is_start DESC, id
        ) AS is_first
    FROM judged;

    CREATE VIEW page_blocks AS
    SELECT page.id, page.site, counts, is_start, is_first, unnest(block_ids) AS block_id,
        unnest(block_kinds) AS kind, unnest(block_words) AS words
    FROM page_contents JOIN content_pages page ON page.id = page_id;
"""

_REPEATED = f"""
    CREATE TABLE frequent AS
    WITH holder AS (
        SELECT page.site, counts, is_start, unnest(list_distinct(block_ids)) AS block_id
        FROM page_contents JOIN content_pages page ON id = page_id WHERE is_first
    ), size AS (
        SELECT site, count_if(counts) AS pages FROM content_pages WHERE is_first GROUP BY ALL
    ), block AS (
        SELECT site, block_id, bool_or(is_start) AS is_on_start,
            coalesce(nullif(count_if(counts), 0), count(*)) AS holders
        FROM holder GROUP BY ALL HAVING count(*) > 1
    )
    SELECT site, block_id, is_on_start AND holders > 2 AS is_on_start, holders / pages AS share
    FROM block JOIN size USING (site)
    WHERE holders >= least({MANY_PAGES}, greatest(3, pages / 2), greatest(2, pages));

    CREATE TABLE repeated_blocks AS
    WITH page AS (
        SELECT id, 4 * coalesce(sum(words) FILTER (is_on_start IS NULL), 0)
            >= coalesce(sum(words) FILTER (NOT is_on_start), 0) AS stands_alone
        FROM page_blocks LEFT JOIN frequent USING (site, block_id)
        WHERE kind = {_PROSE} AND is_first GROUP BY id
    )
    SELECT (SELECT max(crawled_at) FROM crawls) AS crawled_at, site, block_id,
        bool_and(kind = {_PROSE} AND NOT is_on_start)
            AND avg(coalesce(stands_alone, true)::INTEGER) < 0.25 AS is_copied
    FROM page_blocks JOIN frequent USING (site, block_id) LEFT JOIN page USING (id)
    WHERE is_first AND NOT (kind = {BlockKind.TEASER:d} AND share < {_SHARE_OF_A_WIDGET})
    GROUP BY site, block_id;

    DROP TABLE frequent;
"""

_OWN = f"""
    CREATE TABLE own_content AS
    WITH block AS (
        SELECT id, block_id, kind, words, is_copied, is_copied IS NULL AS is_own
        FROM page_blocks LEFT JOIN repeated_blocks USING (site, block_id)
    ), page AS (
        SELECT id,
            coalesce(sum(words) FILTER (is_own AND kind = {_PROSE}), 0)::INTEGER AS own_words,
            coalesce(sum(words) FILTER (is_copied), 0)::INTEGER AS copied_words,
            (sum(hash(block_id, words) >> 20)
                FILTER (kind = {_PROSE} AND (is_own OR is_copied)))::BIGINT AS own_hash,
            count_if(is_own AND kind = {BlockKind.LINKS:d}) AS links,
            count_if(is_own AND kind = {BlockKind.ENTRY:d}) + if(links > 2, links, 0) AS entries,
            count_if(is_own AND kind = {BlockKind.TEASER:d}) AS teasers,
            count_if(is_own AND kind = {BlockKind.PICTURE:d}) AS pictures,
            count_if(is_own AND kind = {BlockKind.FEATURE:d}) AS features,
            list(block_id) FILTER (NOT is_copied AND kind = {_PROSE}) AS template_ids
        FROM block GROUP BY id
    ), article AS (
        -- What nearly all the articles of a family have, such as related posts, makes none a list.
        SELECT site, family, quantile_disc(entries, 0.1) AS usual,
            quantile_disc(teasers, 0.1) AS usual_teasers,
            quantile_disc(greatest(pictures - 1, 0), 0.1) AS usual_pictures
        FROM content_pages JOIN page USING (id) WHERE own_words >= {_WORDS_OF_AN_ARTICLE}
        GROUP BY ALL HAVING count(*) >= {MANY_PAGES}
    )
    SELECT id, coalesce(own_words, 0) AS own_words, copied_words, own_hash, template_ids, CASE
        WHEN own_words + copied_words < {_WORDS_AN_ENTRY} * (entries - coalesce(usual, 0))
            THEN 'list'
        WHEN own_words + copied_words < {_WORDS_OF_AN_ARTICLE}
            AND teasers > coalesce(usual_teasers, 0) THEN 'list'
        WHEN features > 0 OR pictures > 1 + coalesce(usual_pictures, 0) THEN 'media'
        ELSE 'text'
    END AS content_kind
    FROM content_pages LEFT JOIN page USING (id) LEFT JOIN article USING (site, family)
"""
