"""Present some of the stored crawls as one crawl, in an SQL schema of its own."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from meta_crawler.records.site_file import known, measures, migration, verdicts
from meta_crawler.records.site_file.database import Connection, make_room
from meta_crawler.records.site_file.tables import FORMAT_VERSION, TABLES

# A view is planned anew for each query, which on a small site takes longer than to store it.
_OFTEN_READ = re.compile(
    r"VIEW(?= (?:pages|page_outlines|link_forms|file_links|chosen_sitemaps) AS)"
)


def unite(db: Connection, aliases: Sequence[str]) -> None:
    """Make `stored.TABLE` of each table in all the attached files, and `runs`."""
    db.execute("CREATE SCHEMA stored")
    stored = {alias: migration.stored_columns(db, alias) for alias in aliases}
    for table in TABLES:
        parts = (
            f"SELECT {number} AS file, * FROM ({migration.as_current(alias, table, stored[alias])})"
            for number, alias in enumerate(aliases)
        )
        db.execute(f"CREATE VIEW stored.{table} AS {' UNION ALL '.join(parts)}")
    db.execute(_RUNS)


def build(
    db: Connection,
    scratch: Path,
    name: str,
    runs: Sequence[tuple[int, datetime, str]],
    past: known.Past | None = None,
    *,
    derive: bool = False,
    is_small: bool = False,
) -> None:
    """`runs` are (file, crawled_at, start_url). What they lack is taken from the `past`."""
    db.execute(f"CREATE SCHEMA {name}; USE memory.{name}")
    try:
        db.execute(
            """CREATE TABLE chosen_runs AS
               SELECT unnest(?::INTEGER[]) AS file, unnest(?::TIMESTAMP[]) AS crawled_at,
                      unnest(?::VARCHAR[]) AS start_url""",
            [[run[column] for run in runs] for column in range(3)],
        )
        [(records,)] = db.execute(_CHOSEN_RECORDS).fetchall()
        make_room(db, records)
        known.carry_forward(db, past)
        db.execute(_CHOICE)
        pages = _PAGES.format(*db.execute(_BOUNDS).fetchall()[0])
        db.execute(_OFTEN_READ.sub("TABLE", pages) if is_small else pages)
        db.execute(_OFTEN_READ.sub("TABLE", _LINKS) if is_small else _LINKS)
        if not derive and db.execute(_IS_ONE_WHOLE_CRAWL).fetchall() == [(True,)]:
            db.execute(_STORED_URLS + measures.CONTENT_LINKS)
        else:
            verdicts.derive_urls(db, scratch, is_small=is_small)
        if past:
            known.mark_broken(db)
        db.execute(_REDIRECTS)
    finally:
        db.execute("USE memory.main")


_RUNS = """
    CREATE TABLE runs AS
    SELECT file, crawled_at, start_url, finished, count(key) AS records,
        count(key) FILTER (error IS NULL) AS readable,
        arg_min(error, position) FILTER (site_failure) AS failure,
        arg_min(error_code, position) FILTER (site_failure) AS failure_code
    FROM (
        SELECT file, position, crawled_at, start_url, key, error, error_code, site_failure
        FROM stored.crawl_pages
        UNION ALL BY NAME
        SELECT file, crawled_at, unnest(start_urls) AS start_url FROM stored.crawls
    )
    JOIN (SELECT file, crawled_at, bool_or(finished) AS finished FROM stored.crawls GROUP BY ALL)
        USING (file, crawled_at)
    GROUP BY ALL
"""

_CHOSEN_RECORDS = """
    SELECT coalesce(sum(records), 0)
    FROM memory.main.runs SEMI JOIN chosen_runs USING (file, crawled_at, start_url)
"""

_CHOICE = """
    CREATE TABLE crawls AS FROM stored.crawls SEMI JOIN chosen_runs USING (file, crawled_at);

    -- Where two workers both read a page, the one that had more luck with it is believed.
    CREATE TABLE chosen_pages AS
    SELECT file, position, crawled_at, id, key, outline_id, is_carried
    FROM (
        SELECT *, false AS is_carried
        FROM stored.crawl_pages SEMI JOIN chosen_runs USING (file, crawled_at, start_url)
        UNION ALL
        SELECT *, true FROM stored.crawl_pages
        SEMI JOIN (FROM carried WHERE source = 'pages') USING (file, crawled_at, position)
    )
    QUALIFY 1 = row_number() OVER (
        PARTITION BY key ORDER BY is_carried DESC, crawled_at DESC, error IS NOT NULL,
            outline_id IS NULL, found_by = 'sitemap', found_at_depth, start_url, file, position
    );
"""

# Not a semi join, which DuckDB may turn round so that it holds every record in memory. The bounds
# spare it the other nights' rows. `pages` has no records, as a recursive query reads all columns.
_PAGES = """
    CREATE VIEW page_records AS
    SELECT * EXCLUDE (file, position) FROM stored.crawl_pages
    WHERE file BETWEEN {} AND {} AND crawled_at IN ({}) AND coalesce(
        (file, position) IN (SELECT (file, position) FROM chosen_pages), false
    );

    CREATE VIEW pages AS SELECT * EXCLUDE (record) FROM page_records;
"""
_BOUNDS = """
    SELECT coalesce(min(file), 0), coalesce(max(file), 0),
        coalesce(string_agg(DISTINCT '''' || crawled_at || ''''), 'NULL')
    FROM chosen_pages
"""

_LINKS = f"""
    CREATE TABLE chosen_outlines AS
    SELECT page.id AS page_id, file, min(outline.position) AS position
    FROM chosen_pages page JOIN stored.outlines outline USING (file)
    WHERE page.outline_id = outline.id GROUP BY ALL;

    CREATE VIEW page_outlines AS
    SELECT page_id, form_ids, element_ids
    FROM stored.outlines JOIN chosen_outlines USING (file, position);

    CREATE VIEW page_links AS
    SELECT page_id AS source_id, unnest(form_ids) AS form_id FROM page_outlines;

    CREATE VIEW element_ids AS SELECT page_id, unnest(element_ids) AS name FROM page_outlines;

    -- Only numbers are grouped and kept, since there may be millions of forms.
    CREATE TABLE chosen_forms AS
    SELECT min((file::BIGINT << 40) + position) AS place FROM stored.link_forms
    WHERE id IN (SELECT form_id FROM page_links GROUP BY ALL) GROUP BY id;

    CREATE VIEW link_forms AS
    SELECT * EXCLUDE (file, position), role = 'anchor' AND NOT coalesce(
        regexp_matches(rel, '(^|[ ,])(nofollow|sponsored|ugc)($|[ ,])'), false
    ) AS is_followed FROM stored.link_forms
    SEMI JOIN chosen_forms ON place = (file::BIGINT << 40) + position;

    CREATE VIEW links AS
    SELECT source_id, coalesce(target_id, source_id) AS target_id,
           fragment, href, text, rel, element, role
    FROM page_links JOIN link_forms ON id = form_id;

    -- Where nearly all pages say nofollow, the site is hidden, and is judged as if it were not.
    CREATE VIEW nofollow_pages AS
    SELECT id FROM pages
    WHERE nofollow AND (SELECT avg(nofollow::INTEGER) FROM pages WHERE error IS NULL) < 0.9;

    CREATE VIEW page_contents AS
    SELECT * EXCLUDE (id, file, position) FROM stored.contents JOIN (
        SELECT page.id AS page_id, split_part(key, '/', 1) AS site, content_id,
            min((file::BIGINT << 40) + position) AS place
        FROM pages page JOIN stored.contents ON contents.id = content_id GROUP BY ALL
    ) ON place = (file::BIGINT << 40) + position;

    CREATE VIEW file_links AS
    SELECT (hash(source_id, href) >> 1)::BIGINT AS id, source_id, target_id, href, text, rel,
        element, role
    FROM (
        FROM stored.crawl_file_links SEMI JOIN chosen_runs USING (file, crawled_at, start_url)
        UNION ALL
        FROM stored.crawl_file_links
        SEMI JOIN (FROM carried WHERE source = 'file_links') USING (file, position)
    );

    CREATE VIEW all_forms AS FROM link_forms UNION ALL BY NAME FROM file_links;
    CREATE VIEW all_links AS FROM page_links UNION ALL SELECT source_id, id FROM file_links;

    CREATE VIEW canonicals AS
    SELECT id AS page_id, unnest(canonicals, recursive := true) FROM pages;

    CREATE VIEW alternates AS
    SELECT page_id, hreflang AS language, url_id, url
    FROM (SELECT id AS page_id, unnest(alternates, recursive := true) FROM pages);

    CREATE VIEW robots AS
    SELECT DISTINCT ON (origin) origin, status, text, error
    FROM (
        SELECT *, false AS is_carried
        FROM stored.crawl_robots SEMI JOIN chosen_runs USING (file, crawled_at)
        UNION ALL
        SELECT *, true FROM stored.crawl_robots
        SEMI JOIN (FROM carried WHERE source = 'robots') USING (file, position)
    )
    ORDER BY origin, is_carried DESC, crawled_at DESC, error IS NOT NULL, file;

    CREATE VIEW sitemap_answers AS
    FROM stored.crawl_sitemaps SEMI JOIN chosen_runs USING (file, crawled_at, start_url)
    UNION ALL
    FROM stored.crawl_sitemaps
    SEMI JOIN (FROM carried WHERE source = 'sitemaps') USING (file, position);

    CREATE VIEW chosen_sitemaps AS
    SELECT DISTINCT ON (url) * FROM sitemap_answers
    ORDER BY url, crawled_at DESC, error IS NOT NULL;

    CREATE VIEW sitemaps AS
    SELECT url, named_by, status, error, error_code, slips, len(url_ids) AS entries
    FROM chosen_sitemaps;

    CREATE VIEW sitemap_alternates AS
    SELECT page_id, unnest(languages) AS language, unnest(url_ids) AS url_id
    FROM stored.crawl_sitemap_versions
    SEMI JOIN sitemap_answers USING (file, crawled_at, start_url);

    CREATE VIEW sitemap_entries AS
    SELECT DISTINCT url AS sitemap, unnest(url_ids) AS url_id FROM (
        SELECT DISTINCT ON (url) url, url_ids FROM sitemap_answers
        ORDER BY url, {known.IS_ANSWERED} DESC, crawled_at DESC, error IS NOT NULL
    );
"""

# If so, the verdicts that were stored with the crawl hold, and need not be derived again.
_IS_ONE_WHOLE_CRAWL = f"""
    SELECT count(*) = 1 AND bool_and(has_links AND format = {FORMAT_VERSION})
    AND NOT EXISTS (FROM carried) AND NOT EXISTS (
        FROM main.runs SEMI JOIN crawls USING (file, crawled_at)
        ANTI JOIN chosen_runs USING (file, crawled_at, start_url)
    ) FROM crawls
"""

_STORED_URLS = """
    CREATE TABLE urls AS
    SELECT * EXCLUDE (file, position)
    FROM stored.crawl_urls SEMI JOIN crawls USING (file, crawled_at);

    CREATE VIEW repeated_blocks AS
    SELECT * EXCLUDE (file, position)
    FROM stored.crawl_repeated_blocks SEMI JOIN crawls USING (file, crawled_at);
"""

_REDIRECTS = """
    CREATE VIEW redirects AS
    SELECT hop.id, hop.url, hop.status, hop.target_id, next.url AS target, hop.refresh
    FROM urls hop JOIN urls next ON next.id = hop.target_id
"""
