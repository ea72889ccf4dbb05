"""Rows wait in JSON Lines files, which DuckDB loads far faster than it takes them one by one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

import orjson

from meta_crawler.errors import OutputError
from meta_crawler.net.urls import page_key
from meta_crawler.records.site_file.ids import Row, url_id
from meta_crawler.records.site_file.tables import TABLES

UrlKind = Literal["page", "redirect", "file", "blocked", "failed", "unchecked"]

_BUFFER_BYTES = 256 * 1024
_SMALL_BYTES = 64 * 2**20
_LONGEST_ROW = "longest-row"


class RowSink(ABC):
    """Takes rows as lines of JSON."""

    def add_shared(self, table: str, rows: Sequence[Row]) -> None:
        """Each row has all the table's columns. They go in one line, with a list for each."""
        if rows:
            self.add(table, dict(zip(TABLES[table], zip(*rows, strict=True), strict=True)))

    def add(self, table: str, row: Mapping[str, Any]) -> None:
        """A column that the row leaves out is null."""
        self.write(table, orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))

    @abstractmethod
    def write(self, table: str, line: bytes) -> None: ...


class HeldRows(RowSink):
    """Rows on their way to the spool of another process."""

    def __init__(self) -> None:
        self.lines: list[tuple[str, bytes]] = []

    def write(self, table: str, line: bytes) -> None:
        self.lines.append((table, line))


class Spool(RowSink):
    """A file for each table, in `folder`. A failure to write is kept, and raised by `close`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.error: OSError | None = None
        self._longest_row = 0
        self._files = {table: rows_of(folder, table).open("ab", _BUFFER_BYTES) for table in TABLES}

    def write(self, table: str, line: bytes) -> None:
        if len(line) > self._longest_row:
            self._longest_row = len(line)
        try:
            self._files[table].write(line)
        except OSError as error:
            self.error = error

    def close(self) -> None:
        for file in self._files.values():
            file.close()
        if self.error:
            raise self.error
        (self.folder / _LONGEST_ROW).write_text(str(self._longest_row))


def unwritable(error: OSError) -> OutputError:
    return OutputError(f"cannot write the site file: {error.strerror or error}")


def rows_of(folder: Path, table: str) -> Path:
    return folder / f"{table}.jsonl"


def is_spool(path: Path) -> bool:
    """Whether it is the folder of a spool that was closed."""
    return (path / _LONGEST_ROW).is_file()


def is_small_spool(path: Path) -> bool:
    return is_spool(path) and sum(file.stat().st_size for file in path.iterdir()) <= _SMALL_BYTES


def longest_row(folder: Path) -> int:
    return int((folder / _LONGEST_ROW).read_text())


class RunRows(NamedTuple):
    """Spools what one crawl learned from one start URL. `crawled_at` is from `stored_time`."""

    spool: RowSink
    crawled_at: datetime
    start_url: str

    def add(self, table: str, **row: Any) -> None:
        row["crawled_at"], row["start_url"] = self.crawled_at, self.start_url
        self.spool.add(table, row)

    def add_url(
        self, url: str, kind: UrlKind, *, internal: bool, key: str = "", **facts: Any
    ) -> int:
        """Gives its id. A URL may be added again: the row that knows most is the one kept."""
        number, key = url_id(url), key or page_key(url) or url
        self.add("crawl_urls", id=number, url=url, key=key, kind=kind, internal=internal, **facts)
        return number


def stored_time(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)
