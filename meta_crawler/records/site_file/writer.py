"""Load a spool into a site file."""

from datetime import datetime
from pathlib import Path

import duckdb

from meta_crawler.records.site_file import database, selection
from meta_crawler.records.site_file.database import Connection, quoted
from meta_crawler.records.site_file.spool import Spool
from meta_crawler.records.site_file.tables import SHARED_TABLES, TABLES


def write_site_file(spool: Spool, crawled_at: datetime, path: Path) -> None:
    """Add the spooled crawl to `path`, which is made if it is not there. Raises OSError."""
    spool.close()
    try:
        with database.sandbox(spool.folder, [path]) as db:
            if path.exists():
                database.attach(db, path, "site", writable=True)
            else:
                database.create(db, path.resolve(), "site")
            load_spool(db, spool, "site")
            selection.unite(db, ["site"])
            runs = db.execute("SELECT file, crawled_at, start_url FROM runs").fetchall()
            ours = [run for run in runs if run[1] == crawled_at]
            selection.build(db, spool.folder, "latest", ours, derive=True)
            db.execute("DELETE FROM site.crawl_urls WHERE crawled_at = ?", [crawled_at])
            db.execute("INSERT INTO site.crawl_urls BY NAME FROM latest.urls")
            db.execute("CHECKPOINT site")
    except duckdb.Error as error:
        raise OSError(str(error).partition("\n")[0]) from None


def load_spool(db: Connection, spool: Spool, alias: str) -> None:
    for table, columns in TABLES.items():
        if not spool.path_of(table).stat().st_size:
            continue
        rows = read_rows(spool.path_of(table), columns, spool.longest_row)
        if table in SHARED_TABLES:
            rows = f"(SELECT DISTINCT ON (id) * FROM {rows} ANTI JOIN {alias}.{table} USING (id))"
        db.execute(f"INSERT INTO {alias}.{table} BY NAME FROM {rows}")


def read_rows(path: Path, columns: dict[str, str], longest_row: int) -> str:
    types = ", ".join(f"{name}: {quoted(kind)}" for name, kind in columns.items())
    return f"""read_json({quoted(path)}, format = 'newline_delimited', columns = {{{types}}},
                         maximum_object_size = {max(longest_row + 1, 1 << 20)})"""
