"""Add to `urls` what takes the whole site to know: each page's own content and its worth."""

from meta_crawler.records.site_file import reach
from meta_crawler.records.site_file.database import Connection, run_steps
from meta_crawler.records.site_file.likeness import derive_likeness
from meta_crawler.records.site_file.own_content import derive_own_content, derive_repeated_blocks
from meta_crawler.records.site_file.score import derive_scores
from meta_crawler.records.site_file.tables import TABLES

_COLUMNS = (
    *("score", "content_inlinks", "own_words", "copied_words", "own_hash", "content_kind"),
    *("alike_group", "likeness"),
)


def add_measures(db: Connection, *, is_small: bool) -> None:
    """Also makes the table `repeated_blocks`. It needs `routes`."""
    if db.execute(reach.HAS_LINKS).fetchall() != [(True,)]:
        kinds = TABLES["crawl_urls"]
        db.execute(";".join(f"ALTER TABLE urls ADD {name} {kinds[name]}" for name in _COLUMNS))
        db.execute("CREATE VIEW repeated_blocks AS FROM stored.crawl_repeated_blocks LIMIT 0")
        db.execute(CONTENT_LINKS)
        return
    run_steps(db, derive_repeated_blocks, derive_scores, at_once=is_small)

    def compare_contents(cursor: Connection) -> None:
        derive_own_content(cursor)
        derive_likeness(cursor, is_small=is_small)

    run_steps(db, compare_contents, _count_content_inlinks, at_once=is_small)
    db.execute(_MEASURED)


def _count_content_inlinks(db: Connection) -> None:
    db.execute(CONTENT_LINKS)
    db.execute("CREATE TABLE content_inlinks (id BIGINT, sources BIGINT)")
    parts = reach.parts_for_links(db)
    for part in range(parts):
        db.execute(_CONTENT_INLINKS.format(parts=parts, part=part))


# The anchors that are in no block which the site repeats. One may be there several times.
CONTENT_LINKS = """
    CREATE VIEW content_links AS
    SELECT source_id, form_id FROM (
        SELECT page_id AS source_id, site, unnest(link_ids) AS form_id,
            unnest(link_blocks) AS block_id
        FROM page_contents
    ) ANTI JOIN (FROM repeated_blocks WHERE NOT is_copied) USING (site, block_id)
"""

_CONTENT_INLINKS = """
    INSERT INTO content_inlinks
    SELECT passed_id, count(DISTINCT source_id) FROM content_links JOIN (
        SELECT form.id AS form_id, passed_id FROM link_forms form
        JOIN routes ON routes.id = target_id WHERE hash(passed_id) % {parts} = {part}
    ) USING (form_id)
    WHERE source_id <> passed_id GROUP BY passed_id
"""

_MEASURED = f"""
    CREATE OR REPLACE TABLE urls AS
    SELECT urls.*, {", ".join(_COLUMNS)}
    FROM urls LEFT JOIN scores USING (id) LEFT JOIN (
        SELECT id, coalesce(sources, 0)::INTEGER AS content_inlinks
        FROM urls LEFT JOIN content_inlinks USING (id) WHERE EXISTS (FROM content_pages)
    ) USING (id)
    LEFT JOIN (FROM own_content LEFT JOIN alike USING (own_hash)) USING (id);

    DROP VIEW page_blocks; DROP TABLE content_pages; DROP TABLE own_content; DROP TABLE samples;
    DROP TABLE neighbours; DROP TABLE alike; DROP TABLE scores;
    DROP TABLE content_inlinks;
"""
