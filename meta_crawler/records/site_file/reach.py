"""How many pages link to each URL, and how few clicks lead to it, in bounded memory."""

from itertools import count

from meta_crawler.records.site_file.database import Connection

# A recursive query holds its links in memory, so it takes over only when this few are left.
MOST_LINKS_IN_MEMORY = 500_000

# A crawl has links if any of its files does: it may be given as a JSON feed and a site file.
HAS_LINKS = """
    SELECT coalesce(bool_and(has_links), false)
    FROM (SELECT bool_or(has_links) AS has_links FROM crawls GROUP BY crawled_at)
"""


def derive_reach(db: Connection) -> None:
    """Make the table `reach`. A link also counts for all that its target leads to, by `routes`."""
    if db.execute(HAS_LINKS).fetchall() != [(True,)]:
        db.execute(_AS_RECORDED)
        return
    db.execute(_CLICKS)
    for depth in count(1):
        [(links_left,)] = db.execute("SELECT count(*) FROM clicks").fetchall()
        if links_left <= MOST_LINKS_IN_MEMORY:
            db.execute(_ALL_FURTHER_LEVELS, [depth - 1])
            break
        if db.execute(_NEXT_LEVEL, [depth]).fetchall() == [(0,)]:
            break
        db.execute(_DROP_SPENT_LINKS, [depth])
    db.execute(_REACH)


_AS_RECORDED = """
    CREATE TABLE reach AS
    SELECT id, NULL::INTEGER AS inlinks, found_at_depth AS depth FROM pages
    WHERE found_by IN ('start', 'link')
"""

_CLICKS = """
    CREATE TABLE arrivals AS
    SELECT form.id AS form_id, passed_id, role = 'anchor' AS is_click
    FROM link_forms form JOIN routes ON routes.id = form.target_id;

    CREATE TABLE clicks AS
    SELECT source_id, passed_id, bool_or(is_click) AS is_click
    FROM page_links JOIN arrivals USING (form_id) WHERE source_id <> passed_id GROUP BY ALL;

    CREATE TABLE counts AS SELECT passed_id AS id, count(*) AS inlinks FROM clicks GROUP BY ALL;

    CREATE TABLE depths AS
    SELECT DISTINCT passed_id AS id, 0 AS depth FROM routes JOIN answers USING (id)
    WHERE url IN (SELECT split_part(start_url, '#', 1) FROM chosen_runs);

    DELETE FROM clicks WHERE NOT is_click OR passed_id IN (SELECT id FROM depths);
"""

_NEXT_LEVEL = """
    INSERT INTO depths
    SELECT DISTINCT passed_id, $1 FROM clicks
    WHERE source_id IN (SELECT id FROM depths WHERE depth = $1 - 1)
"""

_DROP_SPENT_LINKS = "DELETE FROM clicks WHERE passed_id IN (SELECT id FROM depths WHERE depth = ?)"

_ALL_FURTHER_LEVELS = """
    INSERT INTO depths
    WITH RECURSIVE further(id, depth) USING KEY (id) AS (
        FROM depths WHERE depth = $1
        UNION ALL
        SELECT passed_id, min(depth) + 1 FROM further JOIN clicks ON source_id = id
        ANTI JOIN recurring.further known ON known.id = passed_id GROUP BY passed_id
    )
    FROM further WHERE depth > $1
"""

_REACH = """
    CREATE TABLE reach AS
    SELECT id, coalesce(inlinks, 0) AS inlinks, depth
    FROM answers LEFT JOIN counts USING (id) LEFT JOIN depths USING (id);

    DROP TABLE arrivals; DROP TABLE clicks; DROP TABLE counts; DROP TABLE depths;
"""
