"""How many pages link to each URL, and how few clicks lead to it, in bounded memory."""

from itertools import count

from meta_crawler.records.site_file.database import Connection

# A recursive query holds its links in memory, so it takes over only when this few are left.
MOST_LINKS_IN_MEMORY = 500_000
# DuckDB runs out of memory where it groups many more at once, although it spills.
MOST_LINKS_GROUPED = 12_000_000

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
    _list_clicks(db)
    db.execute(_START)
    for depth in count(1):
        db.execute(_DROP_SPENT_LINKS, [depth - 1])
        [(links_left,)] = db.execute("SELECT count(*) FROM clicks").fetchall()
        if links_left <= MOST_LINKS_IN_MEMORY:
            db.execute(_ALL_FURTHER_LEVELS, [depth - 1])
            break
        if db.execute(_NEXT_LEVEL, [depth]).fetchall() == [(0,)]:
            break
    db.execute(_REACH)


def parts_for_links(db: Connection) -> int:
    """In how many parts the links must be grouped."""
    [(links,)] = db.execute("SELECT coalesce(sum(len(form_ids)), 0) FROM page_outlines").fetchall()
    return int(links) // MOST_LINKS_GROUPED + 1


def _list_clicks(db: Connection) -> None:
    db.execute(_ARRIVALS)
    parts = parts_for_links(db)
    for part in range(parts):
        db.execute(_CLICKS.format(parts=parts, part=part))


_AS_RECORDED = """
    CREATE TABLE reach AS
    SELECT id, NULL::INTEGER AS inlinks, NULL::INTEGER AS followed_inlinks,
        found_at_depth AS depth
    FROM pages
    WHERE found_by IN ('start', 'link')
"""

_ARRIVALS = """
    CREATE TABLE arrivals AS
    SELECT form.id AS form_id, passed_id, role = 'anchor' AS is_click,
        is_followed OR role = 'hint' OR element = 'iframe' AS is_followed
    FROM link_forms form JOIN routes ON routes.id = form.target_id;

    CREATE TABLE clicks (source_id BIGINT, passed_id BIGINT, is_click BOOLEAN, is_followed BOOLEAN);
"""

_CLICKS = """
    INSERT INTO clicks
    SELECT source_id, passed_id, bool_or(is_click), bool_or(is_followed)
    FROM page_links JOIN arrivals USING (form_id)
    WHERE hash(source_id) % {parts} = {part} AND source_id <> passed_id GROUP BY ALL
"""

_START = """
    CREATE TABLE counts AS
    SELECT passed_id AS id, count(*) AS inlinks,
        count_if(is_followed AND source_id NOT IN (FROM nofollow_pages)) AS followed_inlinks
    FROM clicks GROUP BY ALL;

    CREATE TABLE depths AS
    SELECT DISTINCT passed_id AS id, 0 AS depth FROM routes JOIN answers USING (id)
    WHERE url IN (SELECT split_part(start_url, '#', 1) FROM chosen_runs);
"""

_NEXT_LEVEL = """
    INSERT INTO depths
    SELECT DISTINCT passed_id, $1 FROM clicks
    WHERE source_id IN (SELECT id FROM depths WHERE depth = $1 - 1)
"""

# Not a DELETE, whose log of millions of rows cannot spill.
_DROP_SPENT_LINKS = """
    CREATE OR REPLACE TABLE clicks AS
    FROM clicks WHERE is_click AND passed_id NOT IN (SELECT id FROM depths WHERE depth = ?)
"""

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
    SELECT id, coalesce(inlinks, 0) AS inlinks, coalesce(followed_inlinks, 0) AS followed_inlinks,
        depth
    FROM answers LEFT JOIN counts USING (id) LEFT JOIN depths USING (id);

    DROP TABLE arrivals; DROP TABLE clicks; DROP TABLE counts; DROP TABLE depths;
"""
