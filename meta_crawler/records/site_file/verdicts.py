"""Derive `urls`: where each URL leads, how it is linked, and whether Googlebot may index it."""

from functools import partial
from pathlib import Path

import orjson

from meta_crawler.net.families import Families
from meta_crawler.net.responses import MAX_REDIRECTS
from meta_crawler.net.robots import RobotsFile
from meta_crawler.records.site_file.database import Connection, read_rows, run_steps
from meta_crawler.records.site_file.measures import add_measures
from meta_crawler.records.site_file.reach import HAS_LINKS, derive_reach

_ROWS_AT_ONCE = 10_000
_LONGEST_ROW = 4_000_000


def derive_urls(db: Connection, scratch: Path, *, is_small: bool) -> None:
    """Make the table `urls` in the current schema, from its pages and links."""
    db.execute(_ANSWERS)
    run_steps(
        db,
        partial(_judge_as_googlebot, spool=scratch / "disallowed.jsonl"),
        lambda cursor: derive_reach(cursor.execute(_ROUTES)),
        partial(_name_families, spool=scratch / "families.jsonl"),
        # Two of them are Python's work, and need little of DuckDB's memory.
        at_once=True,
    )
    db.execute(_URLS)
    add_measures(db, is_small=is_small)
    for step in ("answers", "disallowed", "families", "routes", "reach"):
        db.execute(f"DROP TABLE {step}")


def _judge_as_googlebot(db: Connection, spool: Path) -> None:
    files = db.execute("SELECT origin, text FROM robots WHERE text <> ''").fetchall()
    rules = {origin: RobotsFile(text.encode()).rules_for_googlebot() for origin, text in files}
    urls = db.execute("""
        SELECT origin, id, url FROM answers
        JOIN robots ON origin = regexp_extract(url, '^(https?://[^/]+)/', 1) AND text <> ''
    """)
    with spool.open("wb") as file:
        while rows := urls.fetchmany(_ROWS_AT_ONCE):
            for origin, number, url in rows:
                if rule := rules[origin].rule_against(url):
                    file.write(orjson.dumps({"id": number, "robots_rule": rule}) + b"\n")
    rows_read = read_rows(spool, {"id": "BIGINT", "robots_rule": "VARCHAR"}, _LONGEST_ROW)
    db.execute(f"CREATE TABLE disallowed AS FROM {rows_read}")


def _name_families(db: Connection, spool: Path) -> None:
    families = Families()
    # Of the URLs that were not read, a feed knows too few to tell of their families.
    named = f"answers WHERE internal AND (kind <> 'unchecked' OR ({HAS_LINKS}))"
    keys = db.execute(f"SELECT DISTINCT key FROM {named}")
    while rows := keys.fetchmany(_ROWS_AT_ONCE):
        for (key,) in rows:
            families.add(key)
    urls = db.execute(f"SELECT id, key FROM {named}")
    with spool.open("wb") as file:
        while rows := urls.fetchmany(_ROWS_AT_ONCE):
            for number, key in rows:
                file.write(orjson.dumps({"id": number, "family": families.pattern(key)}) + b"\n")
    rows_read = read_rows(spool, {"id": "BIGINT", "family": "VARCHAR"}, _LONGEST_ROW)
    db.execute(f"CREATE TABLE families AS FROM {rows_read}")


# One row for each URL: an answer before none, and then the newest. A URL that redirects once to
# set a cookie is a page, and one at which a loop was given up is a redirect. Unlike DISTINCT ON,
# a window can spill to disk.
_ANSWERS = """
    CREATE TABLE answers AS
    WITH met AS (
        SELECT met.*, carried.file IS NOT NULL AS is_carried, run.file IS NOT NULL AS in_run
        FROM (
            FROM stored.crawl_urls SEMI JOIN crawls USING (file, crawled_at)
            UNION ALL
            FROM stored.crawl_urls
            SEMI JOIN (FROM carried WHERE source = 'urls') USING (file, crawled_at, position)
        ) met
        LEFT JOIN (FROM carried WHERE source = 'urls') carried USING (file, crawled_at, position)
        LEFT JOIN chosen_runs run
            ON (run.file, run.crawled_at, run.start_url) = (met.file, met.crawled_at, met.start_url)
    )
    SELECT crawled_at, start_url, id, url, key, internal, kind, status, error, error_code,
        content_type, bytes, target_id, refresh, sets_fragment, noindex, canonical_id
    FROM met
    WHERE in_run OR is_carried OR id IN (
        SELECT target_id FROM link_forms UNION ALL SELECT target_id FROM met WHERE in_run
        UNION ALL SELECT canonical_id FROM met WHERE in_run OR is_carried
    )
    QUALIFY row_number() OVER (
        PARTITION BY id ORDER BY is_carried DESC, kind = 'unchecked', in_run DESC, crawled_at DESC,
            list_position(['page', 'file', 'redirect', 'failed', 'blocked'], kind), internal DESC,
            status IS NULL, error IS NULL, bytes IS NULL, error
    ) = 1
"""

# `routes` has each URL with all that it leads to: by redirects, and from a spelling that the crawl
# took for one that it had asked for.
_ROUTES = f"""
    CREATE TABLE routes AS
    WITH RECURSIVE steps AS (
        SELECT id, target_id, 1 AS hop FROM answers WHERE kind = 'redirect'
        UNION ALL
        SELECT spelling.id, arg_min(asked.id, (asked.kind = 'redirect', asked.url)), 0
        FROM answers spelling JOIN answers asked USING (key)
        WHERE spelling.kind = 'unchecked' AND spelling.internal AND asked.kind <> 'unchecked'
        GROUP BY spelling.id
    ), walk(id, passed_id, hops) AS (
        SELECT id, id, 0 FROM answers
        UNION ALL
        SELECT walk.id, target_id, hops + hop FROM walk JOIN steps ON steps.id = passed_id
        WHERE hops + hop <= {MAX_REDIRECTS}
    )
    SELECT id, passed_id, min(hops) AS hops, passed_id NOT IN (SELECT id FROM steps) AS is_final
    FROM walk GROUP BY id, passed_id
"""

_URLS = """
    CREATE TABLE urls AS
    WITH why_unread AS (
        SELECT CASE
            WHEN bool_or('limit' IN cut_by) THEN 'past the limit'
            WHEN bool_or('depth' IN cut_by) THEN 'past the depth'
            WHEN bool_or('trap' IN cut_by) THEN 'cut by the trap guard'
            ELSE 'not reached'
        END FROM crawls
    ), ends AS (
        SELECT id, any_value(passed_id) FILTER (is_final) AS final_id, max(hops) AS hops
        FROM routes GROUP BY id
    ), listed AS (
        SELECT DISTINCT passed_id AS id FROM sitemap_entries JOIN routes ON id = url_id
        WHERE hops = 0
    ), facts AS (
        SELECT this.*, ends.final_id, ends.hops::INTEGER AS hops, robots_rule, family,
            robots_rule IS NOT NULL AS disallowed,
            inlinks::INTEGER AS inlinks, depth::INTEGER AS depth,
            followed_inlinks::INTEGER AS followed_inlinks,
            listed.id IS NOT NULL AS in_sitemap,
            ends.final_id IS NULL OR coalesce(
                last.kind = 'failed' AND coalesce(last.status, 0) NOT BETWEEN 200 AND 299
                AND coalesce(last.status, 0) NOT IN (401, 403, 407, 429), false
            ) AS broken,
            this.canonical_id <> this.id AND NOT coalesce(
                named.final_id = this.id AND named.hops = 0, false
            ) AS is_copy
        FROM answers this JOIN ends USING (id)
        LEFT JOIN answers last ON last.id = ends.final_id
        LEFT JOIN ends named ON named.id = this.canonical_id
        LEFT JOIN disallowed ON disallowed.id = this.id
        LEFT JOIN families ON families.id = this.id
        LEFT JOIN reach ON reach.id = this.id
        LEFT JOIN listed ON listed.id = this.id
    ), judged AS (
        SELECT * EXCLUDE (is_copy, error, error_code), CASE
            WHEN kind <> 'unchecked' THEN error
            WHEN final_id IS DISTINCT FROM id THEN NULL
            ELSE coalesce(error, (FROM why_unread))
        END AS error, CASE
            WHEN kind <> 'unchecked' THEN error_code
            WHEN final_id = id THEN coalesce(error_code, 'not_reached')
        END AS error_code, CASE
            WHEN NOT internal THEN (NULL::BOOLEAN, 'another site')
            WHEN disallowed THEN (false, 'blocked by robots.txt')
            WHEN kind = 'redirect' THEN (false, 'redirect')
            WHEN kind = 'unchecked' AND final_id <> id THEN (NULL, 'another spelling')
            WHEN kind IN ('unchecked', 'blocked') THEN (NULL, 'not checked')
            WHEN kind = 'failed' AND status IS NULL THEN (false, 'no answer')
            WHEN kind = 'failed' AND (status < 300 OR status = 429) THEN (NULL, 'could not be read')
            WHEN kind = 'failed' THEN (false, 'HTTP ' || status)
            WHEN noindex THEN (false, 'noindex')
            WHEN is_copy THEN (false, 'canonical elsewhere')
            WHEN regexp_matches(content_type, 'css|script|font|json|wasm') AND kind = 'file'
                THEN (false, 'not a document')
            ELSE (true, NULL)
        END AS verdict FROM facts
    )
    SELECT * EXCLUDE (verdict), verdict[1] AS indexable, verdict[2] AS reason FROM judged
"""
