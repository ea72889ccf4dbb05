"""Open any mix of site files, JSON feeds and spools as the same tables."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from meta_crawler.errors import CrawlFileError, OutputError
from meta_crawler.records.error_codes import ErrorCode
from meta_crawler.records.site_file import SUFFIX, database, opening, problems, reach, selection
from meta_crawler.records.site_file.database import Connection
from meta_crawler.records.site_file.feed_rows import Inspect, spool_feed
from meta_crawler.records.site_file.known import Past
from meta_crawler.records.site_file.spool import (
    is_small_spool,
    is_spool,
    rows_of,
    stored_time,
)
from meta_crawler.records.site_file.tables import TABLES
from meta_crawler.records.site_file.writer import load_spool

_LEAST_MEMORY = 250_000_000


class Run(NamedTuple):
    """What one crawl reached from one start URL. `failure` is the error of the site as a whole.

    `files` are the places, among the paths that were opened, of those that hold a part of it.
    """

    crawled_at: datetime
    start_url: str
    finished: bool
    records: int
    readable: int
    failure: str | None
    failure_code: ErrorCode | None
    files: tuple[int, ...]


class CrawlFacts(NamedTuple):
    """`cut_by` names what left pages unread: limit, depth, phrases or trap.

    `warnings` are the crawl's `warning:` lines, and `remarks` its notes, as on what it sampled.
    """

    has_links: bool
    finished: bool
    cut_by: frozenset[str]
    check_external: bool
    sitemaps_whole: bool
    warnings: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


class History:
    """`runs` are oldest first. SQL on `db` can read no file outside `folder`."""

    def __init__(
        self, db: Connection, folder: Path, apart: bool, *, derive: bool, is_small: bool
    ) -> None:
        # Whether all its tables fit in memory with ease.
        self.is_small = is_small
        self.db = db
        self.folder = folder
        self._derive = derive
        rows = db.execute(f"""
            SELECT list(file ORDER BY file), crawled_at, start_url, bool_or(finished),
                sum(records), sum(readable), min(failure), arg_min(failure_code, failure)
            FROM runs GROUP BY crawled_at, start_url {", file" if apart else ""}
            ORDER BY crawled_at, start_url, min(file)
        """).fetchall()
        self.runs = [
            Run._make((moment.replace(tzinfo=UTC), *rest, tuple(files)))
            for files, moment, *rest in rows
        ]

    def load(self, name: str, runs: Iterable[Run], past: Past | None = None) -> CrawlFacts:
        """Make the schema `name`, which shows these runs as one crawl.

        With a `past`, it shows the last known state of whatever they could not learn.
        """
        runs = list(runs)
        chosen = [
            (file, stored_time(run.crawled_at), run.start_url) for run in runs for file in run.files
        ]
        selection.build(
            self.db, self.folder, name, chosen, past, derive=self._derive, is_small=self.is_small
        )
        [(has_links, cut_by, check_external, sitemaps_whole)] = self.db.execute(f"""
            WITH crawls AS (FROM {name}.crawls)
            SELECT ({reach.HAS_LINKS}), flatten(list(cut_by)),
                bool_and(check_external),
                bool_or(sitemaps_read) AND NOT EXISTS (
                    FROM {name}.sitemaps
                    WHERE error IS NOT NULL
                        AND (named_by IS NOT NULL OR coalesce(status, 500) NOT BETWEEN 300 AND 499)
                ) OR EXISTS (FROM {name}.carried WHERE source = 'sitemaps')
            FROM crawls
        """).fetchall()
        return CrawlFacts(
            has_links,
            all(run.finished for run in runs),
            frozenset(cut_by or ()),
            bool(check_external),
            bool(sitemaps_whole),
            self._lines(name, "warnings"),
            self._lines(name, "remarks"),
        )

    def _lines(self, name: str, column: str) -> tuple[str, ...]:
        rows = self.db.execute(f"SELECT {column} FROM {name}.crawls ORDER BY file, position")
        return tuple(dict.fromkeys(line for (lines,) in rows.fetchall() for line in lines or ()))

    def drop(self, name: str) -> None:
        self.db.execute(f"DROP SCHEMA {name} CASCADE")


@contextmanager
def open_history(
    paths: Sequence[Path], *, apart: bool = False, inspect: Inspect | None = None
) -> Iterator[History]:
    """The files are parts of one history, unless they are kept `apart` to be compared.

    `inspect` is for `spool_feed`. Raises CrawlFileError, also for damage that comes to light
    while the tables are read.
    """
    site_files = list(filter(_is_site_file, paths))
    spooled = [rows_of(path, table) for path in filter(is_spool, paths) for table in TABLES]
    is_small = all(map(is_small_spool, paths))
    memory = database.MEMORY if site_files or spooled else _memory_for_feeds(paths)
    names = " or ".join(map(str, paths))
    with TemporaryDirectory(prefix="meta-crawler-") as temporary:
        folder = Path(temporary).resolve()
        with database.sandbox(folder, site_files + spooled, is_small=is_small, memory=memory) as db:
            try:
                aliases: dict[Path, str] = {}
                unnamed = count(1)
                for path in paths:
                    alias = f"file_{len(aliases)}"
                    if aliases.setdefault(path.resolve(), alias) != alias:
                        continue
                    if path in site_files:
                        opening.attach_to_read(db, path, alias, folder)
                    elif is_spool(path):
                        _attach_spool(db, path.resolve(), folder / alias)
                    else:
                        numbers = count(1) if apart else unnamed
                        _load_feed(db, path, folder / alias, numbers, inspect)
                selection.unite(db, [aliases[path.resolve()] for path in paths])
                history = History(db, folder, apart, derive=bool(spooled), is_small=is_small)
                _require_records(history.runs, paths, apart)
                yield history
            except duckdb.ProgrammingError:
                raise
            except (duckdb.Error, MemoryError) as error:
                if isinstance(error, MemoryError) or str(folder) in str(error):
                    raise problems.no_room(names, error) from None
                raise problems.unreadable(names, error) from None


def _is_site_file(path: Path) -> bool:
    return database.is_database(path) or (path.suffix.lower() == SUFFIX and path.is_file())


def _memory_for_feeds(feeds: Sequence[Path]) -> int:
    """DuckDB fills what it may have, though a feed has no links and its records stay outside."""
    return min(database.MEMORY, max(_LEAST_MEMORY, sum(map(_size, feeds)) * 2 // 5))


def _size(feed: Path) -> int:
    """Of a pipe it is not known, and so taken to be large."""
    return os.path.getsize(feed) if os.path.isfile(feed) else 3 * database.MEMORY  # noqa: PTH113, PTH202


def _load_feed(
    db: Connection, feed: Path, place: Path, unnamed: Iterator[int], inspect: Inspect | None
) -> None:
    """Attach it under the name of `place`, beside which its records are left."""
    try:
        spools = spool_feed(feed, place.parent, unnamed, inspect)
    except OSError as error:
        cause = f"cannot write temporary files in {place.parent}: {error.strerror}"
        raise OutputError(cause) from None
    is_small = _size(feed) < _LEAST_MEMORY
    database.create(db, None if is_small else place.with_suffix(SUFFIX), place.name)
    for spool in spools:
        try:
            load_spool(db, spool, place.name)
        except duckdb.InvalidInputException as error:
            raise problems.unreadable(str(feed), error) from None
        shutil.rmtree(spool)


def _attach_spool(db: Connection, spool: Path, place: Path) -> None:
    """Under the name of `place`, which is where its tables go if they are large."""
    database.create(db, None if is_small_spool(spool) else place.with_suffix(SUFFIX), place.name)
    load_spool(db, spool, place.name)


def _require_records(runs: Sequence[Run], paths: Sequence[Path], apart: bool) -> None:
    """One worker of several may have found the queue empty."""
    used = {file for run in runs for file in run.files}
    for file, path in enumerate(paths):
        if file not in used and (apart or len(paths) == 1):
            raise CrawlFileError(f"{path} is empty: it holds no records")
    if not used:
        raise CrawlFileError("none of the files holds a record")
