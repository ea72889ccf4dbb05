"""Open a user's site file as it was left: by an earlier release, or by a client that was killed."""

import shutil
from contextlib import closing
from pathlib import Path

import duckdb

from meta_crawler.errors import OutputError
from meta_crawler.records.site_file import database, long_records, migration, problems
from meta_crawler.records.site_file.database import Connection, ForeignLogError, quoted
from meta_crawler.records.site_file.spool import Spool
from meta_crawler.records.site_file.tables import TABLES
from meta_crawler.records.site_file.writer import load_spool

# DuckDB verifies a block only by reading it, so a larger file is checked only as it is used.
_MOST_BYTES_VERIFIED = 20 * 2**20
# For 2,048 whole records of the first format. DuckDB asks for several times what it uses.
_MEMORY_TO_UPGRADE = 8 * 2**30


def attach_to_read(db: Connection, path: Path, alias: str, scratch: Path) -> None:
    """Attach it, or a copy if it cannot be read as it is. Raises MetaCrawlerError."""
    try:
        if not _is_crowded(db, alias, database.attach(db, path, alias)):
            return
        db.execute(f"DETACH {alias}")
    except ForeignLogError:
        pass
    copy = scratch / f"{alias}.copy.duckdb"
    try:
        copy_as_current(path, copy)
    except OSError as error:
        raise problems.no_room(str(path), error) from None
    database.attach(db, copy, alias, name=path)


def _is_crowded(db: Connection, alias: str, version: int) -> bool:
    return version == 1 and long_records.has_crowded_records(db, alias)


def copy_as_current(path: Path, copy: Path) -> bool:
    """Copy it in the current format. False if its log was another file's, and is left out.

    Raises OSError and MetaCrawlerError.
    """
    database.copy_with_logs(path, copy)
    try:
        _upgrade(copy, path)
    except ForeignLogError:
        for log in database.logs_of(copy):
            log.unlink(missing_ok=True)
        _upgrade(copy, path)
        return False
    return True


def _upgrade(copy: Path, original: Path) -> None:
    folder = copy.with_suffix(".upgrade")
    try:
        with (
            closing(Spool(folder)) as spool,
            database.sandbox(folder, [copy], is_small=True, memory=_MEMORY_TO_UPGRADE) as db,
        ):
            version = database.attach(db, copy, "site", writable=True, name=original)
            stored = migration.stored_columns(db, "site")
            if is_crowded := _is_crowded(db, "site", version):
                pages = migration.as_current("site", "crawl_pages", stored)
                long_records.spool_pages(db, pages, spool)
                db.execute("DROP TABLE site.crawl_pages")
                del stored["crawl_pages"]
            migration.upgrade(db, "site", stored)
            db.execute("CHECKPOINT site")
        if is_crowded:
            with database.sandbox(folder, [copy], is_small=True) as db:
                database.attach(db, copy, "site", writable=True, name=original)
                load_spool(db, folder, "site")
                db.execute("CHECKPOINT site")
    except duckdb.Error as error:
        raise problems.unreadable(str(original), error) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def count_records(path: Path, scratch: Path) -> int:
    """Raises MetaCrawlerError unless it is a site file that can be added to."""
    with database.sandbox(scratch, [path]) as db:
        try:
            attach_to_read(db, path, "site", scratch)
            if path.stat().st_size <= _MOST_BYTES_VERIFIED:
                stored = migration.stored_columns(db, "site")
                for table in TABLES:
                    rows = migration.as_current("site", table, stored)
                    db.execute(f"SELECT bit_xor(hash(COLUMNS(*))) FROM ({rows})")
            [(count,)] = db.execute("SELECT count(*) FROM site.crawl_pages").fetchall()
        except duckdb.Error as error:
            raise problems.unreadable(str(path), error) from None
    return int(count)


def require_unlocked(path: Path, scratch: Path) -> None:
    """Raises OutputError if another program has it open for writing."""
    if not path.is_file():
        return
    with database.sandbox(scratch, [path], is_small=True) as db:
        try:
            db.execute(f"ATTACH {quoted(path)} AS site (TYPE duckdb, READ_ONLY)")
        except duckdb.Error as error:
            if problems.is_locked(error):
                raise OutputError(str(problems.unreadable(str(path), error))) from None
