"""Note in a site file what `watch` has told, and drop old crawls from it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import duckdb

from meta_crawler.errors import OutputError
from meta_crawler.records.replacing import WriterLock, put_in_place
from meta_crawler.records.site_file import database, opening
from meta_crawler.records.site_file.database import Connection
from meta_crawler.records.site_file.known import DOWN, IS_ANSWERED, SILENT, WORTH
from meta_crawler.records.site_file.spool import stored_time
from meta_crawler.records.site_file.tables import TABLES

# A URL's failure while its whole site was down says nothing, which only its crawl's records show.
_FAILED_IN_AN_OUTAGE = f"""{WORTH} = {DOWN} AND (crawled_at, start_url) IN (
    SELECT (crawled_at, start_url) FROM site.crawl_pages
    WHERE site_failure AND error_code = 'site_down'
)"""
# A row of a dropped crawl stays if it is the last of its sort up to the oldest crawl that is kept.
_SORTS = {
    "crawl_urls": f"id, {WORTH}, kind = 'page', {_FAILED_IN_AN_OUTAGE}",
    "crawl_pages": "id, error IS NULL, status",
    "crawl_robots": f"origin, {IS_ANSWERED}",
    "crawl_sitemaps": f"url, {IS_ANSWERED}",
}
# The rows of other tables that those which stay still need, in an order in which that can be told.
_NEEDED = {
    "crawl_sitemap_versions": "crawled_at IN (SELECT crawled_at FROM site.crawl_sitemaps)",
    "crawl_file_links": "(crawled_at, source_id) IN (SELECT (crawled_at, id) FROM site.crawl_urls)",
    "record_parts": """(crawled_at, record_id) IN (
        SELECT (crawled_at, record_id) FROM site.crawl_pages WHERE record_id IS NOT NULL
    )""",
    "contents": "EXISTS (FROM site.crawl_pages WHERE content_id = contents.id)",
    "outlines": "EXISTS (FROM site.crawl_pages WHERE outline_id = outlines.id)",
    "link_forms": "id IN (SELECT unnest(form_ids) FROM site.outlines)",
    "crawl_urls": f"""{WORTH} > {SILENT}
        OR EXISTS (FROM site.link_forms form WHERE form.target_id = crawl_urls.id)""",
    "random_redirects": "true",
    "dropped_crawls": "true",
}


def mark_as_told(
    path: Path, crawls: Sequence[datetime], warnings: Sequence[str], keep: int | None
) -> None:
    """Replace the file with one in which the first of a job's `crawls`, the latest, is marked.

    Of the others, only enough stay to make `keep`. Raises MetaCrawlerError.
    """
    path = Path(os.path.realpath(path))
    try:
        with _taken(path) as scratch:
            marked, smaller = scratch / "marked.duckdb", scratch / "smaller.duckdb"
            opening.copy_as_current(path, marked)
            with database.sandbox(scratch, [marked, smaller], is_small=True) as db:
                database.attach(db, marked, "site", writable=True, name=path)
                mark = [stored_time(crawls[0]), list(warnings)]
                db.execute("INSERT INTO site.told VALUES (?, ?)", mark)
                result = marked
                if keep and len(crawls) > keep and _drop(db, crawls, keep):
                    database.attach_new(db, result := smaller, "smaller")
                    db.execute("COPY FROM DATABASE site TO smaller; CHECKPOINT smaller")
                db.execute("CHECKPOINT site")
            opening.require_unlocked(path, scratch)
            put_in_place(result, path)
            for log in database.logs_of(path):
                log.unlink(missing_ok=True)
    except (OSError, duckdb.Error) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise OutputError(
            f"cannot write {path}: {cause}; these changes will be told again"
        ) from None


@contextmanager
def _taken(path: Path) -> Iterator[Path]:
    """A scratch folder beside the file, once no crawl is writing to it."""
    lock, scratch = WriterLock(path), path.parent / f".{path.name}.scratch"
    lock.wait()
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def _drop(db: Connection, crawls: Sequence[datetime], keep: int) -> bool:
    """Whether it is time for a copy, which alone gives back the room of deleted rows.

    That takes as long as several nights, so it waits until a tenth of `keep` has been dropped.
    """
    oldest_kept, *dropped = map(stored_time, crawls[keep - 1 :])
    db.execute("INSERT INTO site.dropped_crawls SELECT unnest(?::TIMESTAMP[])", [dropped])
    db.execute("CREATE TABLE dropped AS FROM site.dropped_crawls")
    db.execute(
        f"DELETE FROM site.crawl_urls WHERE crawled_at IN (FROM dropped) AND {_FAILED_IN_AN_OUTAGE}"
    )
    for table, sort in _SORTS.items():
        db.execute(
            f"""DELETE FROM site.{table} WHERE crawled_at IN (FROM dropped) AND rowid NOT IN (
                    SELECT arg_max(rowid, crawled_at) FROM site.{table}
                    WHERE crawled_at IN (FROM dropped) OR crawled_at = ? GROUP BY {sort}
                )""",
            [oldest_kept],
        )
    others = {table: "false" for table in TABLES if table not in _SORTS | _NEEDED}
    for table, is_needed in (others | _NEEDED).items():
        if "crawled_at" in TABLES[table]:
            db.execute(
                f"DELETE FROM site.{table} WHERE crawled_at IN (FROM dropped) AND NOT ({is_needed})"
            )
        elif table in _NEEDED:
            db.execute(f"DELETE FROM site.{table} WHERE NOT ({is_needed})")
    [(ever_dropped,)] = db.execute("SELECT count(*) FROM dropped").fetchall()
    return bool(ever_dropped % max(keep // 10, 1) < len(dropped))
