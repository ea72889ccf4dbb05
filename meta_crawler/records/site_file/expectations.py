"""What a site file's earlier crawls lead a new one to expect of the site."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb

from meta_crawler.records.site_file import database, migration, opening, problems
from meta_crawler.records.site_file.known import TELLING, WORTH


class KnownPage(NamedTuple):
    url: str
    start_url: str
    depth: int | None


class Expectations(NamedTuple):
    """By the last telling answer of each URL. The numbers are ids.

    `pages` could be indexed, or were hidden only with their whole site. `targets` has where each
    temporary redirect led, unless it is known to lead somewhere else each time.
    """

    pages: list[KnownPage]
    working: set[int]
    targets: dict[int, int]


_LAST_ANSWERS = f"""
    CREATE TABLE last_answers AS
    WITH finished AS (
        FROM crawl_urls
        WHERE crawled_at NOT IN (SELECT crawled_at FROM crawls GROUP BY ALL HAVING NOT bool_or(finished))
    ), last AS (
        SELECT arg_max(position, crawled_at) AS position FROM finished
        WHERE {WORTH} = {TELLING} GROUP BY id
    )
    SELECT id, url, start_url, kind, status, target_id, depth, indexable, reason
    FROM crawl_urls SEMI JOIN last USING (position)
"""  # noqa: E501
_PAGES = """
    SELECT url, start_url, depth FROM last_answers
    WHERE kind = 'page' AND start_url IN ?::VARCHAR[] AND id IN (SELECT id FROM crawl_pages) AND (
        indexable OR reason = 'noindex' AND '?' NOT IN url AND start_url IN (
            SELECT start_url FROM last_answers WHERE depth = 0 AND reason = 'noindex'
        )
    ) ORDER BY url
"""
_WORKING = "SELECT id FROM last_answers WHERE kind <> 'failed'"
_TARGETS = """
    SELECT id, target_id FROM last_answers
    WHERE status IN (302, 303, 307) AND id NOT IN (SELECT id FROM random_redirects)
"""


def read_expectations(path: Path, scratch: Path, start_urls: Sequence[str]) -> Expectations:
    """Raises MetaCrawlerError."""
    with database.sandbox(scratch, [path]) as db:
        try:
            opening.attach_to_read(db, path, "site", scratch)
            stored = migration.stored_columns(db, "site")
            for table in ("crawls", "crawl_urls", "crawl_pages", "random_redirects"):
                db.execute(f"CREATE VIEW {table} AS {migration.as_current('site', table, stored)}")
            db.execute(_LAST_ANSWERS)
            return Expectations(
                list(map(KnownPage._make, db.execute(_PAGES, [start_urls]).fetchall())),
                {number for (number,) in db.execute(_WORKING).fetchall()},
                dict(db.execute(_TARGETS).fetchall()),
            )
        except duckdb.Error as error:
            raise problems.unreadable(str(path), error) from None
