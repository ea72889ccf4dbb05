"""Keeps records' values in a temporary file until a diff or a report wants them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import orjson

from meta_crawler.errors import OutputError
from meta_crawler.records.types import Record

_LENGTH_BYTES = 4


class Shelf:
    """Equal values get the same mark, so an unchanged page is stored once and never read back."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._marks: dict[int, int] = {}
        self._end = 0

    def put(self, record: Record) -> int:
        """Every `put` comes before the first `get`."""
        values = orjson.dumps(
            {
                **record["source"],
                "result": record["result"],
                "origin": record["origin"],
                "meta": record["meta"],
                "selected": record["selected"],
            }
        )
        mark = self._marks.setdefault(hash(values), self._end)
        if mark == self._end:
            self._end += self._file.write(len(values).to_bytes(_LENGTH_BYTES) + values)
        return mark

    def get(self, mark: int) -> dict[str, dict[str, Any]]:
        """Each source by its name, beside "result", "origin", "meta" and "selected"."""
        self._file.seek(mark)
        length = int.from_bytes(self._file.read(_LENGTH_BYTES))
        values: dict[str, dict[str, Any]] = orjson.loads(self._file.read(length))
        return values


@contextmanager
def temporary_shelf() -> Iterator[Shelf]:
    try:
        with tempfile.TemporaryFile(buffering=1 << 15) as file:
            yield Shelf(file)
    except OSError as error:
        raise OutputError(
            f"cannot use a temporary file: {error.strerror} (TMPDIR chooses the folder)"
        ) from None
