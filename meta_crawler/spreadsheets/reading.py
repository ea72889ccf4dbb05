"""The rows of a list or a CSV file that holds URLs, however it was saved."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import turbohtml.detect

from meta_crawler.errors import OptionError

MAX_FILE_BYTES = 200 * 1024 * 1024

Row = tuple[int, list[str]]
# Whether rows that were split at this delimiter make sense as a table.
IsTable = Callable[[list[Row], str], bool]

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"%PDF", b"{\\rtf")
# These hold URLs and commas too, and would be misread as tables.
_OTHER_FORMATS = {
    "JSON": re.compile(r'[\s\ufeff]*(?:\[\s*)?\{\s*"|[\s\ufeff]*\[\s*"'),
    "HTML or XML": re.compile(r"[\s\ufeff]*<(?:\?xml|!doctype|html|urlset|sitemapindex)", re.I),
}
_SPACE = " \t\xa0\u200b\ufeff"


@contextmanager
def read_table(path: Path, option: str, is_table: IsTable) -> Iterator[list[Row]]:
    """Each row with its line number. A ValueError, in the block too, becomes an OptionError."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")
        if content.startswith(_NOT_TEXT):
            raise ValueError("it is not text: save it as CSV or as a plain list")
        yield _table(content.decode(turbohtml.detect.detect(content).codec or "utf-8"), is_table)
    except OSError as error:
        raise OptionError(f"{option} {path}: {error.strerror}") from None
    except (ValueError, csv.Error) as error:
        raise OptionError(f"{option} {path}: {error}") from None


def _table(text: str, is_table: IsTable) -> list[Row]:
    """The rows under whichever delimiter makes a table; a plain list has one cell a row."""
    for name, start in _OTHER_FORMATS.items():
        if start.match(text):
            raise ValueError(f"it looks like {name}: save its URLs as CSV or as a plain list")
    for delimiter in "\t;,":
        if delimiter in text and is_table(rows := _rows(text, delimiter), delimiter):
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
