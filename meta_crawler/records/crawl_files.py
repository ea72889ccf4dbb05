"""Read a crawl back from a JSON or JSON Lines file, one record at a time."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TextIO, Union, cast, get_args, get_origin, is_typeddict

import orjson

from meta_crawler.errors import CrawlFileError
from meta_crawler.records.migration import REREAD_IN, migrated
from meta_crawler.records.types import SCHEMA_VERSION, Record, keys_of

_CHUNK = 1 << 20
_LONGEST_LINE = 64 << 20
_BETWEEN_RECORDS = " \t\r\n,[]"
_GAP = re.compile(f"[{re.escape(_BETWEEN_RECORDS)}]*")
_STUMP = re.compile(r"[\w\\.+-]{0,12}")
_KEYS_OF_EVERY_SCHEMA = [
    key for key in Record.__annotations__ if not any(key in new for new in REREAD_IN.values())
]
_CUT_OFF = "is cut off: the crawl is still running, was killed, or was only partly copied"
_OTHER_FORMATS = (
    (re.compile(r"<"), "HTML or XML"),
    (re.compile(r"[^\n{]*\w\"?[,;\t]\"?\w"), "CSV"),
)


class _UnreadableError(Exception):
    """What is wrong with a file, worded to follow its name."""


def read_records(path: Path) -> Iterator[Record]:
    """The file's records in order, with today's keys. Raises CrawlFileError."""
    return map(migrated, read_as_stored(path))


def read_as_stored(path: Path) -> Iterator[dict[str, Any]]:
    """The file's records as they were written, however its JSON is laid out."""
    check = _checker(path)
    with _naming(path):
        for number, value in enumerate(read_objects(path), 1):
            check(value, number)
            yield value


def _checker(path: Path) -> Callable[[dict[str, Any], int], None]:
    outlines: set[tuple[Any, ...]] = set()

    def check(value: dict[str, Any], number: int) -> None:
        # A full check costs more than an audit, so only each new outline of types gets one.
        if (outline := _outline(value)) not in outlines:
            _check_schema(value, number)
            check_shape(migrated(deepcopy(value)), path, number)
            outlines.add(outline)

    return check


def line_ranges(path: Path, parts: int) -> list[range]:
    """Ranges of whole lines that hold its records. Raises CrawlFileError if it is cut off."""
    with _naming(path), path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 3))
        is_closed = file.read().removesuffix(b"\n").endswith(b"\n]")
        file.seek(0)
        if (file.read(2) == b"[\n") != is_closed:
            raise _UnreadableError(_CUT_OFF)
        bounds = [2 * is_closed]
        for part in range(1, parts):
            file.seek(size * part // parts)
            bounds.append(file.tell() + len(file.readline(_LONGEST_LINE)))
    return [range(*pair) for pair in pairwise([*bounds, size - 2 * is_closed])]


def read_lines(path: Path, part: range) -> Iterator[tuple[Record, bytes | None]]:
    """The records in one of `line_ranges`, each with its JSON if that has today's keys.

    Raises CrawlFileError for a line that is not one record. Only `read_records` can say why.
    """
    check, place = _checker(path), part.start
    with _naming(path), path.open("rb", _CHUNK) as file:
        file.seek(place)
        while place < part.stop and (line := file.readline(_LONGEST_LINE)):
            place += len(line)
            try:
                value = orjson.loads(text := line.strip(b",\r\n"))
            except orjson.JSONDecodeError:
                value = None
            if not isinstance(value, dict):
                raise _UnreadableError("does not have a record on each line")
            check(value, 0)
            yield migrated(value), text if value["schema"] == SCHEMA_VERSION else None


def read_objects(path: Path) -> Iterator[dict[str, Any]]:
    """The file's JSON objects, whether or not they are records."""
    with _naming(path), path.open(encoding="utf-8-sig", newline="\n", buffering=_CHUNK) as text:
        yield from _JsonObjects(text)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except _UnreadableError as problem:
        raise CrawlFileError(f"{path} {problem}") from None
    except UnicodeDecodeError as error:
        ends_early = error.reason == "unexpected end of data"
        cause = _CUT_OFF if ends_early else "is not UTF-8 text: unpack it, or save it as UTF-8"
        raise CrawlFileError(f"{path} {cause}") from None
    except FileNotFoundError:
        raise CrawlFileError(f"{path} does not exist") from None
    except OSError as error:
        raise CrawlFileError(f"{path} cannot be read: {error.strerror}") from None


def check_shape(record: object, path: Path, number: int) -> None:
    """Raises CrawlFileError, naming the first value that a record cannot hold."""
    if problem := misfit_in(record):
        raise CrawlFileError(f"{path} is damaged: in record {number}, {problem}")


def misfit_in(record: object) -> str | None:
    return next(_misfits(record, Record, ""), None)


def _misfits(value: Any, shape: Any, name: str) -> Iterator[str]:
    kind, inner = get_origin(shape) or shape, get_args(shape)
    if kind in (Union, UnionType):
        attempts = [next(_misfits(value, option, name), None) for option in inner]
        if all(attempts):
            yield str(attempts[0])
    elif is_typeddict(shape) and isinstance(value, dict):
        for key, part in keys_of(shape).items():
            path = f"{name}.{key}".lstrip(".")
            yield from (
                _misfits(value[key], part, path) if key in value else [f'"{path}" is missing']
            )
    elif kind in (list, dict) and isinstance(value, kind):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _misfits(item, inner[-1], name)
    elif not (shape is Any or type(value) is (str if kind is Literal else kind)):
        yield f'"{name}" cannot hold {json.dumps(value, ensure_ascii=False)[:40]}'


def _outline(value: dict[str, Any]) -> tuple[Any, ...]:
    sources = value.get("source")
    parts = (*sources, *map(type, sources.values())) if isinstance(sources, dict) else ()
    return repr(value.get("schema")), *value, *map(type, value.values()), *parts


def _check_schema(value: dict[str, Any], number: int) -> None:
    schema = value.get("schema")
    if isinstance(schema, int) and schema > SCHEMA_VERSION:
        raise _UnreadableError(
            f"has records of schema {schema}, and this version reads schema {SCHEMA_VERSION}: "
            "upgrade meta_crawler"
        )
    if missing := next((key for key in _KEYS_OF_EVERY_SCHEMA if key not in value), None):
        raise _UnreadableError(f'is not a crawl: record {number} has no "{missing}"')
    if type(schema) is not int or schema < 1:
        raise _UnreadableError(f"is not a crawl: record {number} has the schema {schema!r}")


class _JsonObjects:
    """The outermost objects in a text, whether they stand in lists or one after another."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._line = 1
        self._open_lists = 0
        self._blank = True

    def __iter__(self) -> Iterator[dict[str, Any]]:
        # Feeds have a record a line, which orjson reads several times faster than the general way.
        while line := self._text.readline(_CHUNK):
            body = line.rstrip(_BETWEEN_RECORDS)
            if body:
                try:
                    value = orjson.loads(body)
                except orjson.JSONDecodeError:
                    value = None
                if not isinstance(value, dict):
                    yield from self._in_any_layout(line)
                    break
                self._blank = False
                yield value
            self._pass_gap(line[len(body) :])
        if self._open_lists > 0:
            raise _UnreadableError(_CUT_OFF)

    def _in_any_layout(self, buffer: str) -> Iterator[dict[str, Any]]:
        find_end = json.JSONDecoder().raw_decode
        position = 0
        while True:
            gap = cast(re.Match[str], _GAP.match(buffer, position))
            self._pass_gap(gap[0])
            position = gap.end()
            if position < len(buffer):
                if buffer[position] != "{":
                    raise self._no_object(buffer[position : position + 200])
                try:
                    end = find_end(buffer, position)[1]
                    # Parsed again, so that every layout is held to the same JSON.
                    value = orjson.loads(buffer[position:end])
                except (orjson.JSONDecodeError, RecursionError):
                    raise self._damaged() from None
                except json.JSONDecodeError as error:
                    if not _may_continue(error):
                        raise self._damaged(buffer.count("\n", position, error.pos)) from None
                else:
                    self._blank = False
                    self._line += buffer.count("\n", position, end)
                    position = end
                    yield value
                    continue
            unfinished = buffer[position:]
            more = self._text.read(max(_CHUNK, len(unfinished)))
            if not more:
                if unfinished:
                    raise _UnreadableError(_CUT_OFF)
                return
            buffer, position = unfinished + more, 0

    def _pass_gap(self, gap: str) -> None:
        self._line += gap.count("\n")
        if "[" in gap or "]" in gap:
            self._blank = False
            self._open_lists += gap.count("[") - gap.count("]")

    def _no_object(self, start: str) -> _UnreadableError:
        for pattern, name in _OTHER_FORMATS:
            if self._blank and pattern.match(start):
                return _UnreadableError(
                    f"is not a crawl in JSON or JSON Lines: it looks like {name}"
                )
        shown = start.partition("\n")[0].strip()[:40]
        return _UnreadableError(f"is not a crawl: line {self._line} holds {shown!r}, not a record")

    def _damaged(self, lines_further: int = 0) -> _UnreadableError:
        return _UnreadableError(f"is damaged: line {self._line + lines_further} is not valid JSON")


def _may_continue(error: json.JSONDecodeError) -> bool:
    """Whether the text merely stops too soon, perhaps inside a word or an escape."""
    return error.msg.startswith("Unterminated") or bool(_STUMP.fullmatch(error.doc, error.pos))
