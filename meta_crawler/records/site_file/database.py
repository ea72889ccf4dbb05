"""A DuckDB connection that reaches only the files it was given and one scratch folder."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import duckdb

from meta_crawler.errors import CrawlFileError
from meta_crawler.processes import run_all
from meta_crawler.records.site_file import integrity, migration, problems
from meta_crawler.records.site_file.tables import FORMAT_TABLE, FORMAT_VERSION

Connection = duckdb.DuckDBPyConnection
# SQL, or a function that runs some.
Step = str | Callable[[Connection], object]

# In bytes.
MEMORY, _MEMORY_A_PAGE = 600_000_000, 2000
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "preserve_insertion_order": False,
    "threads": min(os.cpu_count() or 1, 4),
}
# DuckDB 1.4 can open the file. Small blocks keep a small site's file small, and small row groups
# bound the records that are held in memory while it is written.
_NEW_FILE = "STORAGE_VERSION 'v1.4.0', BLOCK_SIZE 16384, ROW_GROUP_SIZE 8192"
_LOG_ENDINGS = (".wal", ".wal.checkpoint", ".wal.recovery")


class ForeignLogError(CrawlFileError):
    """Release 0.2 left a replaced file's `.wal` beside the new one."""


def quoted(text: object) -> str:
    """As an SQL literal, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def read_rows(path: Path, columns: dict[str, str], longest: int) -> str:
    """SQL for the rows in a JSON Lines file. A folder named `key=value` is no column."""
    types = ", ".join(f"{name}: {quoted(kind)}" for name, kind in columns.items())
    return f"""read_json({quoted(path)}, format = 'newline_delimited', columns = {{{types}}},
        hive_partitioning = false, maximum_object_size = {max(longest + 1, 1 << 20)})"""


@contextmanager
def sandbox(
    scratch: Path,
    files: Sequence[Path],
    *,
    is_small: bool = False,
    memory: int = MEMORY,
    most_spilled: int | None = None,
) -> Iterator[Connection]:
    """On a job that `is_small`, more threads than one would only wait for each other.

    What does not fit in `memory` goes to the scratch folder, up to `most_spilled` bytes.
    """
    settings = _SETTINGS | {"memory_limit": f"{memory}B"} | ({"threads": 1} if is_small else {})
    settings |= {"max_temp_directory_size": f"{most_spilled}B"} if most_spilled else {}
    with closing(duckdb.connect(config=settings)) as db:
        # In Jupyter without ipywidgets the bar is off already, and DuckDB refuses the setting.
        with suppress(duckdb.InvalidInputException):
            db.execute("SET enable_progress_bar = false")
        db.execute(f"""
            SET temp_directory = {quoted(scratch / "spill")};
            SET allowed_directories = [{quoted(scratch)}];
            SET allowed_paths = [{", ".join(map(quoted, _with_logs(files)))}];
            SET enable_external_access = false;
            SET allowed_configs = ['memory_limit'];
            SET lock_configuration = true;
        """)
        try:
            yield db
        except RuntimeError as error:
            # This is what DuckDB makes of Ctrl-C.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise


def make_room(db: Connection, pages: int) -> None:
    """Raise the limit on memory for a very large crawl, since not all of a query's joins spill."""
    query = "SELECT parse_formatted_bytes(current_setting('memory_limit'))"
    if (needed := pages * _MEMORY_A_PAGE) > MEMORY and needed > db.execute(query).fetchall()[0][0]:
        db.execute(f"SET memory_limit = '{needed}B'")


def run_steps(db: Connection, *steps: Step, at_once: bool) -> None:
    """Run steps that need nothing of each other, in the current schema.

    A small job has one thread for each query, so it gains by running several `at_once`.
    """
    [(schema,)] = db.execute("SELECT current_schema()").fetchall()

    def run(step: Step) -> None:
        with closing(db.cursor()) as cursor:
            cursor.execute(f"USE memory.{schema}")
            cursor.execute(step) if isinstance(step, str) else step(cursor)

    run_all([partial(run, step) for step in steps], at_once=at_once)


def check_name(path: Path) -> None:
    """Raises CrawlFileError. DuckDB takes what follows a question mark for a query."""
    if "?" in str(path.resolve()):
        raise CrawlFileError(f'{path} cannot be a site file: DuckDB takes no "?" in a path')


def _with_logs(files: Sequence[Path]) -> list[str]:
    return [str(path) for file in files for path in (file.resolve(), *logs_of(file))]


def logs_of(path: Path) -> list[Path]:
    """Where DuckDB keeps the changes that it has not yet written into the file."""
    return [Path(f"{path.resolve()}{ending}") for ending in _LOG_ENDINGS]


def copy_with_logs(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)
    for log, copy in zip(logs_of(source), logs_of(target), strict=True):
        with suppress(FileNotFoundError):
            shutil.copyfile(log, copy)


def create(db: Connection, path: Path | None, alias: str) -> None:
    """Attach a new, empty site file. Without a path, it is only the tables, in memory."""
    attach_new(db, path, alias)
    migration.upgrade(db, alias, {}, views=bool(path))


def attach_new(db: Connection, path: Path | None, alias: str) -> None:
    """Attach a database with no tables, stored as a site file is."""
    options = f"(TYPE duckdb, {_NEW_FILE})" if path else ""
    db.execute(f"ATTACH {quoted(path or ':memory:')} AS {alias} {options}")


def attach(
    db: Connection, path: Path, alias: str, *, writable: bool = False, name: Path | None = None
) -> int:
    """Attach a site file that anyone may have made, and give its format. Raises MetaCrawlerError.

    `name` is that of the original, if `path` is a copy.
    """
    name = name or path
    check_name(path)
    if not is_database(path):
        raise CrawlFileError(f"{name} is not a site file: it is no DuckDB database")
    mode = "ROW_GROUP_SIZE 8192" if writable else "READ_ONLY"
    try:
        db.execute(f"ATTACH {quoted(path.resolve())} AS {alias} (TYPE duckdb, {mode})")
        return _checked_format(db, name, alias)
    except duckdb.Error as error:
        if problems.is_foreign_log(error):
            raise ForeignLogError(f"{name}.wal belongs to another file: move it away") from None
        raise problems.unreadable(str(name), error) from None


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK"
    except OSError as error:
        raise CrawlFileError(f"{path} cannot be read: {error.strerror}") from None


def _checked_format(db: Connection, path: Path, alias: str) -> int:
    found = migration.stored_columns(db, alias)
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
    if problem := integrity.stray_null(db, alias, found) or integrity.altered_url(db, alias, found):
        raise CrawlFileError(f"{path} was altered: {problem}")
    return int(version or 0)
