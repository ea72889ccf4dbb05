"""The rows of a list or a CSV file that holds URLs, however it was saved."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import turbohtml.detect

from meta_crawler.errors import OptionError
from meta_crawler.net.start_urls import has_web_scheme, looks_like_url

MAX_FILE_BYTES = 200 * 1024 * 1024

Row = tuple[int, list[str]]
IsUrl = Callable[[str], bool]

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"%PDF", b"{\\rtf")
# What follows a comma or semicolon inside a URL, but would be odd in a cell of its own.
_REST_OF_URL = re.compile(r"[^\s\"]*(?:[/=&]|\.[a-z]{3,5}$)")
_SPACE = " \t\xa0\u200b\ufeff"


@contextmanager
def read_table(path: Path, option: str, is_url: IsUrl = looks_like_url) -> Iterator[list[Row]]:
    """Each row with its line number. A ValueError, in the block too, becomes an OptionError."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")
        if content.startswith(_NOT_TEXT):
            raise ValueError("it is not text: save it as CSV or as a plain list")
        yield _table(content.decode(turbohtml.detect.detect(content).codec or "utf-8"), is_url)
    except OSError as error:
        raise OptionError(f"{option} {path}: {error.strerror}") from None
    except (ValueError, csv.Error) as error:
        raise OptionError(f"{option} {path}: {error}") from None


def _table(text: str, is_url: IsUrl) -> list[Row]:
    """The rows under whichever delimiter makes a table; a plain list has one cell a row."""
    for delimiter in "\t;,":
        if delimiter in text and _is_table(rows := _rows(text, delimiter), delimiter, is_url):
            return rows
    return _rows(text, "\t")


def _rows(text: str, delimiter: str) -> list[Row]:
    lines = io.StringIO(text.lstrip("\ufeff"), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip(_SPACE) for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells) and not _is_comment(cells)]


def _is_comment(cells: list[str]) -> bool:
    """A first column may hold "#" or "#1" too, and then the row goes on."""
    return cells[0].startswith("#") and not (len(cells) > 1 and re.fullmatch(r"#\d*", cells[0]))


def _is_table(rows: list[Row], delimiter: str, is_url: IsUrl) -> bool:
    with_urls = [cells for _, cells in rows if any(map(is_url, cells))]
    split = [cells for cells in with_urls if len(cells) > 1]
    if not split:
        return False
    above = [cells for _, cells in rows[: _first_with_url(rows, is_url)]]
    if delimiter == "\t" or (above and len(above[-1]) > 1 and 2 * len(split) > len(with_urls)):
        return True
    if not all(is_url(cells[0]) for cells in split):
        return True
    rests = [cell for cells in split for cell in cells[1:]]
    if any(_REST_OF_URL.match(cell) and not has_web_scheme(cell) for cell in rests):
        return False
    if len(split) < len(with_urls):
        return any(" " in cell or not cell for cell in rests) and delimiter == ","
    if delimiter == "," and len(split) > 1 and all(re.fullmatch(r"[a-z\d.-]+", c) for c in rests):
        raise ValueError(
            "its commas may separate columns or belong to the URLs: "
            "add a header row, or put each URL in double quotes"
        )
    return delimiter == ";" or not all(re.fullmatch(r"[a-z\d.-]+", cell) for cell in rests)


def _first_with_url(rows: list[Row], is_url: IsUrl) -> int:
    found = (at for at, (_, cells) in enumerate(rows) if any(map(is_url, cells)))
    return next(found, len(rows))
