"""A DuckDB connection that reaches only the files it was given and one scratch folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from meta_crawler.errors import CrawlFileError
from meta_crawler.records.site_file import migration
from meta_crawler.records.site_file.tables import FORMAT_TABLE, FORMAT_VERSION, Columns

Connection = duckdb.DuckDBPyConnection

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "preserve_insertion_order": False,
    # What does not fit goes to the scratch folder.
    "memory_limit": "600MB",
    "threads": min(os.cpu_count() or 1, 4),
}
# DuckDB 1.4 can open the file. Small blocks keep a small site's file small, and small row groups
# bound the records that are held in memory while it is written.
_NEW_FILE = "STORAGE_VERSION 'v1.4.0', BLOCK_SIZE 16384, ROW_GROUP_SIZE 8192"


def quoted(text: object) -> str:
    """As an SQL literal, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


@contextmanager
def sandbox(
    scratch: Path, files: Sequence[Path], *, is_small: bool = False
) -> Iterator[Connection]:
    """On a job that `is_small`, more threads than one would only wait for each other."""
    settings = _SETTINGS | {"threads": 1} if is_small else _SETTINGS
    with closing(duckdb.connect(config=settings)) as db:
        db.execute(f"""
            SET enable_progress_bar = false;
            SET temp_directory = {quoted(scratch / "spill")};
            SET allowed_directories = [{quoted(scratch)}];
            SET allowed_paths = [{", ".join(map(quoted, _with_logs(files)))}];
            SET enable_external_access = false;
            SET lock_configuration = true;
        """)
        try:
            yield db
        except RuntimeError as error:
            # This is what DuckDB makes of Ctrl-C.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise


def check_name(path: Path) -> None:
    """Raises CrawlFileError. DuckDB takes what follows a question mark for a query."""
    if "?" in str(path.resolve()):
        raise CrawlFileError(f'{path} cannot be a site file: DuckDB takes no "?" in a path')


def _with_logs(files: Sequence[Path]) -> list[str]:
    endings = ("", ".wal", ".wal.checkpoint", ".wal.recovery")
    return [f"{file.resolve()}{ending}" for file in files for ending in endings]


def create(db: Connection, path: Path | None, alias: str) -> None:
    """Attach a new, empty site file. Without a path, it is only the tables, in memory."""
    options = f"(TYPE duckdb, {_NEW_FILE})" if path else ""
    db.execute(f"ATTACH {quoted(path or ':memory:')} AS {alias} {options}")
    migration.upgrade(db, alias, {}, views=bool(path))


def attach(db: Connection, path: Path, alias: str, *, writable: bool = False) -> None:
    """Attach a site file that anyone may have made. Raises CrawlFileError."""
    check_name(path)
    if not is_database(path):
        raise CrawlFileError(f"{path} is not a site file: it is no DuckDB database")
    mode = "ROW_GROUP_SIZE 8192" if writable else "READ_ONLY"
    try:
        db.execute(f"ATTACH {quoted(path.resolve())} AS {alias} (TYPE duckdb, {mode})")
        stored = migration.stored_columns(db, alias)
        _check_tables(db, path, alias, stored)
        if writable:
            migration.upgrade(db, alias, stored)
    except duckdb.Error as error:
        raise unreadable(str(path), error) from None


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK"
    except OSError as error:
        raise CrawlFileError(f"{path} cannot be read: {error.strerror}") from None


def unreadable(name: str, error: duckdb.Error) -> CrawlFileError:
    cause = str(error).partition("\n")[0]
    if "lock" in cause.lower().split():
        return CrawlFileError(f"{name} is open for writing in another program: close it there")
    if "newer version" in str(error) or "version number" in cause:
        return CrawlFileError(f"{name} was written by a newer DuckDB: upgrade meta_crawler")
    return CrawlFileError(f"{name} is damaged or was only partly copied ({cause})")


def _check_tables(db: Connection, path: Path, alias: str, found: dict[str, Columns]) -> None:
    if found.get(FORMAT_TABLE) != {"version": "INTEGER"}:
        raise CrawlFileError(f"{path} is not a site file: meta_crawler did not write this database")
    [(version,)] = db.execute(f"SELECT max(version) FROM {alias}.{FORMAT_TABLE}").fetchall()
    if version and version > FORMAT_VERSION:
        raise CrawlFileError(
            f"{path} is a site file of format {version}, and this version reads format "
            f"{FORMAT_VERSION}: upgrade meta_crawler"
        )
    if table := migration.altered_table(found):
        raise CrawlFileError(f"{path} is damaged: its table {table} is missing or altered")
