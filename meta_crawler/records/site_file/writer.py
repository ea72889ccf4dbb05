"""Make a site file of a spool, and add one to a history."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import duckdb

from meta_crawler.errors import MetaCrawlerError
from meta_crawler.records.site_file import database, problems, selection
from meta_crawler.records.site_file.database import Connection, read_rows
from meta_crawler.records.site_file.spool import Spool, is_small_spool, longest_row, rows_of
from meta_crawler.records.site_file.tables import SHARED_TABLES, TABLES


def write_site_file(spool: Spool, crawled_at: datetime, path: Path) -> None:
    """Make a site file of the spooled crawl. Raises OSError."""
    spool.close()
    with _writing(spool.folder, [path], is_small=is_small_spool(spool.folder)) as db:
        database.create(db, path.resolve(), "site")
        load_spool(db, spool.folder, "site")
        _derive(db, spool.folder, crawled_at)


def add_crawls(source: Path, target: Path, scratch: Path) -> None:
    """Add one site file's crawls to another's, which is of the current format. Raises OSError."""
    with _writing(scratch, [source, target]) as db:
        database.attach(db, source, "added")
        database.attach(db, target, "site", writable=True)
        # A worker that was started again adds a second part to the same crawl.
        continued = db.execute(
            "SELECT crawled_at FROM added.crawls SEMI JOIN site.crawls USING (crawled_at)"
        ).fetchall()
        for table in TABLES:
            only_new = f"ANTI JOIN site.{table} USING (id)" if table in SHARED_TABLES else ""
            db.execute(f"INSERT INTO site.{table} BY NAME FROM added.{table} {only_new}")
        for (crawled_at,) in continued[:1]:
            _derive(db, scratch, crawled_at)


@contextmanager
def _writing(scratch: Path, files: list[Path], *, is_small: bool = False) -> Iterator[Connection]:
    try:
        with database.sandbox(scratch, files, is_small=is_small) as db:
            yield db
            db.execute("CHECKPOINT site")
    except (duckdb.Error, MetaCrawlerError) as error:
        raise OSError(problems.first_line(error)) from None


def _derive(db: Connection, scratch: Path, crawled_at: datetime) -> None:
    """Replace the crawl's rows about URLs with one for each, which has its verdict."""
    selection.unite(db, ["site"])
    runs = db.execute(
        "SELECT file, crawled_at, start_url FROM runs WHERE crawled_at = ?", [crawled_at]
    ).fetchall()
    selection.build(db, scratch, "latest", runs, derive=True)
    for table in ("urls", "repeated_blocks"):
        db.execute(f"DELETE FROM site.crawl_{table} WHERE crawled_at = ?", [crawled_at])
        db.execute(f"INSERT INTO site.crawl_{table} BY NAME FROM latest.{table}")


def load_spool(db: Connection, spool: Path, alias: str) -> None:
    loads = []
    for table, columns in TABLES.items():
        path = rows_of(spool, table)
        if path.stat().st_size:
            read = _read_columns if table in SHARED_TABLES else read_rows
            rows = read(path, columns, longest_row(spool))
            loads.append(f"INSERT INTO {alias}.{table} BY NAME FROM {rows}")
    database.run_steps(db, *loads, at_once=is_small_spool(spool))


def _read_columns(path: Path, columns: dict[str, str], longest: int) -> str:
    lists = read_rows(path, {name: f"{kind}[]" for name, kind in columns.items()}, longest)
    return f"(SELECT unnest(COLUMNS(*)) FROM {lists})"
