"""Rows into and out of one schema of the database."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

import orjson

from meta_crawler.errors import OutputError
from meta_crawler.records.site_file import long_records
from meta_crawler.records.site_file.database import read_rows
from meta_crawler.records.site_file.history import History

_ROWS_AT_ONCE = 512

AddLines = Callable[[Iterable[bytes]], None]


class Schema:
    """Runs SQL in which a table without a schema's name is one of this schema."""

    def __init__(self, history: History, name: str) -> None:
        self.history = history
        self.name = name

    def run(self, sql: str, values: Sequence[Any] = ()) -> None:
        with self._cursor() as cursor:
            cursor.execute(sql, values)

    def rows(self, sql: str, values: Sequence[Any] = ()) -> Iterator[tuple[Any, ...]]:
        """Streamed, so several may be open at once."""
        with self._cursor() as cursor:
            cursor.execute(sql, values)
            while some := cursor.fetchmany(_ROWS_AT_ONCE):
                yield from some

    def records(self, columns: str, pages: str = "page_records") -> Iterator[tuple[Any, ...]]:
        """`columns` and then the record's JSON, in no order, and in bounded memory."""
        with self._cursor() as cursor:
            yield from long_records.rows_with_records(cursor, self.history.folder, columns, pages)

    def value(self, sql: str, values: Sequence[Any] = ()) -> Any:
        [(value,)] = self.rows(sql, values)
        return value

    def fill(self, table: str, columns: dict[str, str], rows: Iterable[Mapping[str, Any]]) -> None:
        """Make a table of these rows. A column that a row leaves out is null."""
        with self.collecting(table, columns) as add:
            add(map(orjson.dumps, rows))

    @contextmanager
    def collecting(
        self, table: str, columns: dict[str, str], *, adds: bool = False
    ) -> Iterator[AddLines]:
        """Like `fill`, for the rows that the block gives as JSON Lines. It `adds` to a table."""
        path = self.history.folder / f"{self.name}.{table}.jsonl"
        longest = 0

        def add(lines: Iterable[bytes]) -> None:
            nonlocal longest
            for line in lines:
                longest = max(longest, file.write(line + b"\n"))

        try:
            with path.open("wb") as file:
                yield add
        except OSError as error:
            raise OutputError(f"cannot write {path}: {error.strerror} (TMPDIR moves it)") from None
        into = f"INSERT INTO {table}" if adds else f"CREATE TABLE {table} AS"
        self.run(f"{into} FROM {read_rows(path, columns, longest)}")
        path.unlink()

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        with closing(self.history.db.cursor()) as cursor:
            yield cursor.execute(f"USE memory.{self.name}")
