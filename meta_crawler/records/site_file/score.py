"""What the site's own links say that each page is worth: its PageRank, from 0 to 100."""

from array import array
from operator import sub, truediv

from meta_crawler.records.site_file.database import Connection
from meta_crawler.records.site_file.reach import parts_for_links

DAMPING = 0.85
# No score moves by more than this in the last round.
_SETTLED = 0.002
_MOST_ROUNDS = 100


def derive_scores(db: Connection) -> None:
    """Make the table `scores`, from `urls`. The best page has 100, and a copy of a page has 0."""
    if db.execute(_ARE_STORED).fetchall() == [(True,)]:
        db.execute(_STORED)
        return
    [(count,)] = db.execute(_NODES).fetchall()
    sources = [array("i") for _ in range(count)]
    parts = parts_for_links(db)
    for part in range(parts):
        db.execute(_SOURCES.format(parts=parts, part=part))
        while rows := db.fetchmany(100):
            for target, linking in rows:
                sources[target].fromlist(linking)
    outlinks = [0] * count
    for node, links in db.execute("SELECT source, sum(links) FROM outlinks GROUP BY 1").fetchall():
        outlinks[node] = links
    ranks = page_ranks(sources, outlinks)
    best = max(ranks, default=1)
    db.execute(_SCORES, [" ".join(f"{100 * rank / best:.3f}" for rank in ranks)])
    db.execute("DROP TABLE edges; DROP TABLE outlinks; DROP TABLE nodes")


def page_ranks(sources: "list[array[int]]", outlinks: list[int]) -> list[float]:
    """For each page, `sources` has those that link to it. The ranks' mean is 1."""
    ranks = [1.0] * len(sources)
    divisors = [(links or float("inf")) / DAMPING for links in outlinks]
    for _ in range(_MOST_ROUNDS if ranks else 0):
        share_of = list(map(truediv, ranks, divisors)).__getitem__
        given = [sum(map(share_of, linking)) for linking in sources]
        # What is damped, and all that pages without links have, goes to every page alike.
        spread = 1 - sum(given) / len(given)
        before, ranks = ranks, [rank + spread for rank in given]
        if 100 * max(map(abs, map(sub, ranks, before))) < _SETTLED * max(ranks):
            break
    return ranks


# The few pages that a comparison carries over from earlier crawls are not worth ranking all again.
_ARE_STORED = """
    SELECT EXISTS (FROM carried) AND (SELECT count(*) FROM crawls) = 1 AND EXISTS (
        FROM stored.crawl_urls SEMI JOIN crawls USING (file, crawled_at) WHERE score IS NOT NULL
    )
"""
_STORED = """
    CREATE TABLE scores AS
    SELECT id, score FROM stored.crawl_urls SEMI JOIN crawls USING (file, crawled_at)
"""

# A URL hands all that it gets to where it redirects, and a page to its canonical, twice over.
_NODES = """
    CREATE TABLE nodes AS
    WITH heir AS MATERIALIZED (
        SELECT url.id, url.id = last.id AS is_page,
            if(named.kind = 'page' AND named.internal, named.id, last.id) AS heir_id
        FROM urls url JOIN urls last ON last.id = url.final_id
        LEFT JOIN urls canonical ON canonical.id = last.canonical_id
        LEFT JOIN urls named ON named.id = canonical.final_id
        WHERE last.internal AND last.kind = 'page'
    ), settled AS (
        SELECT one.id, one.is_page,
            CASE WHEN two.heir_id = three.heir_id THEN two.heir_id ELSE last.final_id END AS heir_id
        FROM heir one JOIN heir two ON two.id = one.heir_id
        JOIN heir three ON three.id = two.heir_id JOIN urls last ON last.id = one.id
    )
    SELECT *, dense_rank() OVER (ORDER BY heir_id)::INTEGER - 1 AS node FROM settled;

    CREATE TABLE outlinks (source INTEGER, links BIGINT);

    SELECT count(DISTINCT node) FROM nodes
"""

# In parts by source. By target, a part that got many of a menu's pages would not fit in memory.
_SOURCES = """
    CREATE OR REPLACE TABLE edges AS
    SELECT DISTINCT source, target FROM (
        SELECT node AS source, unnest(form_ids) AS form_id
        FROM page_outlines JOIN nodes ON id = page_id ANTI JOIN nofollow_pages USING (id)
        WHERE node % {parts} = {part}
    ) JOIN (
        SELECT form.id AS form_id, node AS target
        FROM link_forms form JOIN nodes ON nodes.id = target_id
        WHERE is_followed
    ) USING (form_id) WHERE source <> target;

    INSERT INTO outlinks SELECT source, count(*) FROM edges GROUP BY source;

    SELECT target, list(source) FROM edges GROUP BY target
"""

# As one text, since DuckDB takes a long list from Python very slowly.
_SCORES = """
    CREATE TABLE scores AS
    SELECT id, if(id = heir_id, score::DOUBLE, 0) AS score
    FROM nodes JOIN unnest(string_split(?, ' ')) WITH ORDINALITY ranked(score, place)
        ON place = node + 1
    WHERE is_page
"""
