"""Rows into and out of one schema of the database."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

import orjson

from meta_crawler.errors import OutputError
from meta_crawler.records.site_file.history import History
from meta_crawler.records.site_file.writer import read_rows

_ROWS_AT_ONCE = 512

AddRow = Callable[[Mapping[str, Any]], None]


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

    def value(self, sql: str, values: Sequence[Any] = ()) -> Any:
        [(value,)] = self.rows(sql, values)
        return value

    @contextmanager
    def filling(self, table: str, columns: dict[str, str]) -> Iterator[AddRow]:
        """Makes a table of the rows added in the block. A column that is left out is null."""
        path = self.history.folder / f"{self.name}.{table}.jsonl"
        longest = 0

        def add(row: Mapping[str, Any]) -> None:
            nonlocal longest
            if (length := write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))) > longest:
                longest = length

        try:
            with path.open("wb") as file:
                write = file.write
                yield add
        except OSError as error:
            raise OutputError(f"cannot write {path}: {error.strerror} (TMPDIR moves it)") from None
        self.run(f"CREATE TABLE {table} AS FROM {read_rows(path, columns, longest)}")
        path.unlink()

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        with closing(self.history.db.cursor()) as cursor:
            yield cursor.execute(f"USE memory.{self.name}")
