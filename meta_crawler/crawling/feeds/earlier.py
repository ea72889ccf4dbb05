"""What a file already holds when `-o` adds to it. Each function raises CrawlFileError."""

import codecs
import csv
import mmap
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import orjson

from meta_crawler.crawling.feeds.unfinished import RECORD_START
from meta_crawler.errors import CrawlFileError
from meta_crawler.records.crawl_files import read_as_stored
from meta_crawler.spreadsheets.writing import csv_line

# A record, or as much of one as the file holds.
Entry = Mapping[str, Any]
Reader = Callable[[Path], Iterator[dict[str, Any]]]


def copy_json(path: Path, copy: IO[bytes], read: Reader) -> Iterator[Entry]:
    """Write the file's records to `copy`, as an array that is still open."""
    copy.write(b"[")
    separator = b"\n"
    for record in read(path):
        copy.write(separator + orjson.dumps(record))
        separator = b",\n"
        yield record


def copy_csv(path: Path, copy: IO[bytes], wanted: Sequence[str]) -> Iterator[Entry]:
    copy.write(codecs.BOM_UTF8 + csv_line(list(wanted)))
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.reader(file, strict=True)
            columns = next(rows, [])
            is_earlier_release = "selected" in columns and columns == list(wanted[: len(columns)])
            if columns != list(wanted) and not is_earlier_release:
                raise CrawlFileError(f"{path} does not have the columns of a crawl")
            for row in filter(None, rows):
                if len(row) != len(columns):
                    raise CrawlFileError(f"{path} is damaged at line {rows.line_num}")
                copy.write(csv_line(row + [""] * (len(wanted) - len(row))))
                yield dict(zip(columns, row, strict=True))
    except (UnicodeDecodeError, csv.Error) as error:
        raise CrawlFileError(f"{path} is not a crawl in UTF-8 CSV ({error})") from None


def mend_json_lines(path: Path) -> Iterator[Entry]:
    """Make the file end with a whole line, dropping one that a killed crawl left torn."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        whole = content.rfind(b"\n") + 1
        start, tail = content[:1024].removeprefix(codecs.BOM_UTF8).lstrip(), content[whole:]
        first_line = content.readline()
    if start and not (_is_record(first_line) or (whole == 0 and _is_torn(tail))):
        raise CrawlFileError(f"{path} is not a crawl in JSON Lines, with a record on each line")
    if tail and _is_torn(tail):
        os.truncate(path, whole)
    if start and path.stat().st_size:
        yield from read_as_stored(path)
        if tail and not _is_torn(tail):
            with path.open("ab") as end:
                end.write(b"\n")


def _is_record(line: bytes) -> bool:
    try:
        value = orjson.loads(line.removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError:
        return False
    return isinstance(value, dict) and "schema" in value


def _is_torn(tail: bytes) -> bool:
    return RECORD_START.startswith(tail[: len(RECORD_START)]) and not _is_record(tail)
