"""The last known state of a site: a crawl, with what it could not learn taken from earlier ones.

A URL that a crawl met and got no telling answer for keeps its last one, and so does all that only
such URLs lead to. What nothing leads to any more is left behind.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from meta_crawler.records.site_file.database import Connection

# How much a row of crawl_urls tells. SILENT is nothing, as the URL was not asked for or the server
# asked for patience. DOWN is that it does not work just now, and not what is there.
SILENT, DOWN, TELLING = 0, 1, 2
_NO_ANSWER = "(status IS NULL OR status >= 500 OR status IN (401, 403, 407, 408))"
WORTH = f"""CASE
    WHEN kind IN ('page', 'file', 'redirect') THEN {TELLING}
    WHEN kind <> 'failed' OR status = 429 OR error_code = 'site_down' THEN {SILENT}
    WHEN {_NO_ANSWER} OR status < 300 OR error_code = 'robots_unusable' THEN {DOWN}
    ELSE {TELLING}
END"""
# For a row of crawl_robots or crawl_sitemaps.
IS_ANSWERED = "coalesce(status < 500 AND status NOT IN (408, 429), false)"
# A row's file and position as one number.
PLACE = "((file::BIGINT << 40) + position)"


class Past(NamedTuple):
    """`crawls` are the file and time of each earlier crawl that may be believed.

    `later` is the schema of a later crawl. What that one meets is recalled too, even if it had
    gone or dropped out of sight, so that it can be compared with how it last was.
    """

    crawls: Sequence[tuple[int, datetime]]
    later: str | None = None


def carry_forward(db: Connection, past: Past | None) -> None:
    """Make two tables in the current schema, which has `chosen_runs`.

    `carried` has the stored rows that stand in for those of the chosen runs. `lapses` has the URLs
    that these rows show at their last good state, each with its true one: down, gone or absent.
    """
    db.execute(_TABLES)
    if not past:
        return
    db.execute(
        """CREATE TABLE past_crawls AS
           SELECT unnest(?::INTEGER[]) AS file, unnest(?::TIMESTAMP[]) AS crawled_at""",
        [[crawl[column] for crawl in past.crawls] for column in range(2)],
    )
    later = f"FROM {past.later}.urls" if past.later else "FROM stored.crawl_urls LIMIT 0"
    for step in (_BELIEVED, _ROBOTS, _SITEMAPS, _LAST_ANSWERS, _STAND_INS, _IN_SIGHT):
        db.execute(step)
    db.execute(_CARRY.format(later=later))


def mark_broken(db: Connection) -> None:
    """Make the URLs that are down or gone `broken` in `urls`, and leave their other verdicts."""
    db.execute("""
        UPDATE urls SET broken = coalesce(lapse.status, 0) NOT IN (200, 401, 403, 407),
            error = if(urls.id = lapse.id, lapse.error, urls.error)
        FROM lapses lapse WHERE lapse.state <> 'absent' AND lapse.id = urls.final_id
    """)


_TABLES = """
    CREATE TABLE carried (source VARCHAR, file INTEGER, position BIGINT, crawled_at TIMESTAMP);
    CREATE TABLE lapses (id BIGINT, state VARCHAR, status INTEGER, error VARCHAR);
"""

_BELIEVED = """
    CREATE TABLE believed AS
    SELECT file, crawled_at, bool_or(is_chosen) AS is_chosen FROM (
        SELECT file, crawled_at, true AS is_chosen FROM chosen_runs
        UNION ALL SELECT file, crawled_at, false FROM past_crawls
        UNION ALL SELECT file, crawled_at, false FROM stored.dropped_crawls
        WHERE file IN (SELECT file FROM chosen_runs)
            AND crawled_at < (SELECT max(crawled_at) FROM chosen_runs)
    ) GROUP BY ALL
"""

_ROBOTS = f"""
    INSERT INTO carried
    SELECT 'robots', file, position, crawled_at FROM (
        FROM stored.crawl_robots JOIN believed USING (file, crawled_at) WHERE {IS_ANSWERED}
        QUALIFY 1 = row_number() OVER (PARTITION BY origin ORDER BY is_chosen DESC, crawled_at DESC)
    ) WHERE NOT is_chosen
"""

# All that was heard of a site's sitemaps since a crawl last got an answer for each.
_SITEMAPS = f"""
    INSERT INTO carried
    WITH heard AS MATERIALIZED (
        SELECT file, position, crawled_at, start_url, is_chosen, {IS_ANSWERED} AS is_answered
        FROM stored.crawl_sitemaps JOIN believed USING (file, crawled_at)
    ), whole AS (
        SELECT start_url, max(crawled_at) AS since FROM (
            SELECT start_url, crawled_at FROM heard
            ANTI JOIN (FROM stored.crawls WHERE NOT sitemaps_read) USING (file, crawled_at)
            GROUP BY ALL HAVING bool_and(is_answered)
        ) SEMI JOIN chosen_runs USING (start_url) GROUP BY ALL
    )
    SELECT 'sitemaps', file, position, crawled_at FROM heard JOIN whole USING (start_url)
    WHERE crawled_at >= since AND NOT is_chosen
"""

# The only pass over all nights' URLs, and so on numbers alone. Where a whole site went down, its
# pages' failures say nothing of them.
_LAST_ANSWERS = f"""
    CREATE TABLE last_answers AS
    WITH heard AS (
        SELECT id, {PLACE} AS place, is_chosen, kind = 'page' AS is_page, {WORTH} AS worth,
            (is_chosen::BIGINT << 50) + (epoch_ms(crawled_at) << 1) + is_page::INTEGER AS recency,
            (file, crawled_at, start_url) IN (
                SELECT (file, crawled_at, start_url) FROM main.runs WHERE failure_code = 'site_down'
            ) AS in_outage
        FROM stored.crawl_urls JOIN believed USING (file, crawled_at)
    )
    SELECT id, bool_or(is_chosen) AS is_met,
        bool_or(is_chosen AND worth = {TELLING}) AS is_fresh,
        arg_max(place, (worth::BIGINT << 52) + recency) AS place,
        arg_max(place, recency) FILTER (is_page) AS place_as_page,
        arg_max(place, recency) FILTER (worth = {DOWN} AND NOT in_outage) AS place_as_down,
        max(recency) FILTER (worth = {DOWN} AND NOT in_outage)
            > max(recency) FILTER (worth = {TELLING}) AS is_down
    FROM heard GROUP BY id
"""

# For each URL, the rows that could stand in: its last telling answer, and the record that goes
# with it. A page that was only checked, or answered only when asked again, needs a record too.
_STAND_INS = f"""
    CREATE TABLE fresh_pages AS
    SELECT key FROM stored.crawl_pages SEMI JOIN chosen_runs USING (file, crawled_at)
    WHERE error IS NULL;

    CREATE TABLE last_records AS
    SELECT id, error IS NULL AS is_read, arg_max({PLACE}, crawled_at) AS place
    FROM stored.crawl_pages SEMI JOIN believed USING (file, crawled_at)
    WHERE error IS NULL OR status < 500 AND status NOT IN (401, 403, 407, 408, 429) GROUP BY ALL;

    CREATE TABLE stand_ins AS
    WITH answer AS MATERIALIZED (
        SELECT last.*, file, position, crawled_at, key, kind, status, error, target_id, is_chosen,
            {WORTH} AS worth
        FROM stored.crawl_urls JOIN last_answers last ON last.place = {PLACE}
        JOIN believed USING (file, crawled_at)
    )
    SELECT answer.*, record.place AS record_place
    FROM answer LEFT JOIN last_records record
        ON record.id = answer.id AND is_read = (kind = 'page') AND kind IN ('page', 'failed')
        AND worth = {TELLING}
    WHERE NOT (kind = 'page' AND key IN (FROM fresh_pages)) AND if(
        is_fresh,
        kind = 'page',
        NOT is_chosen AND (kind = 'redirect' OR key NOT IN (
            SELECT key FROM answer WHERE is_fresh AND kind <> 'redirect'
        ))
    )
"""

# A feed has no links, so there a page leads to those that were found on it.
_IN_SIGHT = f"""
    CREATE TABLE carried_records AS
    SELECT id, url, crawled_at, outline_id, canonicals, alternates,
        if(found_by = 'sitemap', start_url, referrer) AS found_on
    FROM stored.crawl_pages WHERE {PLACE} IN (SELECT record_place FROM stand_ins);

    CREATE TABLE leads_to AS
    SELECT source_id, target_id FROM (
        SELECT page.id AS source_id, unnest(form_ids) AS form_id
        FROM carried_records page JOIN stored.outlines ON outlines.id = outline_id
    ) JOIN (
        SELECT id AS form_id, target_id FROM stored.link_forms
        WHERE target_id IN (SELECT id FROM stand_ins WHERE NOT is_met)
    ) USING (form_id)
    UNION SELECT id, target_id FROM stand_ins WHERE kind = 'redirect'
    UNION SELECT source_id, link.target_id FROM stored.crawl_file_links link
    JOIN stand_ins ON (id, stand_ins.crawled_at) = (source_id, link.crawled_at)
    UNION SELECT id, unnest(canonicals).url_id FROM carried_records
    UNION SELECT id, unnest(alternates).url_id FROM carried_records
    UNION SELECT source.id, page.id
    FROM carried_records page JOIN carried_records source ON source.url = page.found_on
    WHERE page.outline_id IS NULL AND page.crawled_at >= source.crawled_at;

    CREATE TABLE in_sight AS
    WITH RECURSIVE reached(id) AS (
        SELECT id FROM stand_ins WHERE is_met OR id IN (
            SELECT unnest(url_ids) FROM stored.crawl_sitemaps
            SEMI JOIN (FROM carried WHERE source = 'sitemaps') USING (file, position)
        )
        UNION
        SELECT target_id FROM reached JOIN leads_to ON source_id = id
    )
    FROM reached;
"""

_CARRY = f"""
    CREATE TABLE later AS SELECT id, kind FROM ({{later}});

    CREATE TABLE recalled AS
    WITH answer AS (
        SELECT last.*, kind, status, error FROM last_answers last
        JOIN stored.crawl_urls ON place = {PLACE}
        WHERE place_as_page <> place AND last.id IN (SELECT id FROM later WHERE kind = 'page')
    )
    SELECT id, place_as_page AS place, record.place AS record_place, 'gone' AS state, status, error
    FROM answer JOIN last_records record USING (id) WHERE kind = 'failed' AND is_read;

    INSERT INTO recalled
    SELECT id, place, record_place, 'absent', NULL, NULL FROM stand_ins
    SEMI JOIN later USING (id) ANTI JOIN in_sight USING (id) ANTI JOIN recalled USING (id)
    WHERE worth > {SILENT};

    CREATE TABLE wanted AS
    SELECT if(is_fresh, NULL, place) AS place, record_place
    FROM stand_ins SEMI JOIN in_sight USING (id) ANTI JOIN recalled USING (id)
    UNION ALL SELECT place, record_place FROM recalled;

    INSERT INTO carried
    SELECT 'urls', file, position, crawled_at FROM stored.crawl_urls
    WHERE {PLACE} IN (SELECT place FROM wanted)
    UNION ALL
    SELECT 'pages', file, position, crawled_at FROM stored.crawl_pages
    WHERE {PLACE} IN (SELECT record_place FROM wanted);

    INSERT INTO carried
    SELECT 'file_links', link.file, link.position, link.crawled_at FROM stored.crawl_file_links link
    JOIN (FROM stand_ins SEMI JOIN wanted USING (place)) source
        ON (id, source.crawled_at) = (source_id, link.crawled_at);

    INSERT INTO lapses
    SELECT id, state, status, error FROM recalled
    UNION ALL
    SELECT stand_in.id, 'down', failure.status, failure.error
    FROM (FROM stand_ins SEMI JOIN in_sight USING (id) WHERE is_down AND kind <> 'failed') stand_in
    JOIN (SELECT {PLACE} AS place_as_down, status, error FROM stored.crawl_urls) failure
        USING (place_as_down);
"""
