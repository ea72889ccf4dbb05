"""Start URLs from a plain list or a spreadsheet's CSV."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from meta_crawler.net.start_urls import StartUrl, has_web_scheme, looks_like_url, start_url
from meta_crawler.spreadsheets.reading import Row, read_table

_URL_HEADING = re.compile(r"(?:(?:page|start|full|top)[ _-]?)?(?:url|address|link|page|loc)s?")
# What follows a comma or semicolon inside a URL, but would be odd in a cell of its own.
_REST_OF_URL = re.compile(r"[^\s\"]*(?:[/=&]|\.[a-z]{3,5}$)")
_TRAILING_COMMENT = re.compile(r"\s#.*")
_BEFORE_NEXT_URL = re.compile(r"\s(?=https?://)", re.IGNORECASE)
_ANY_SCHEME = re.compile(r"\w+(?::/|//)")


def read_url_file(path: Path) -> list[StartUrl]:
    """Raises OptionError for a file that cannot be read, or could be read in two ways."""
    with read_table(path, "url_file", _is_table) as rows:
        return [_start_url_at(line, cell) for line, cell in _url_cells(rows)]


def read_pasted_links(path: Path) -> list[str]:
    """The same file's URLs as they are written, those that are faulty too."""
    with read_table(path, "url_file", _is_table) as rows:
        return [cell for _, cell in _url_cells(rows)]


def _is_table(rows: list[Row], delimiter: str) -> bool:
    with_urls = [cells for _, cells in rows if any(map(looks_like_url, cells))]
    split = [cells for cells in with_urls if len(cells) > 1]
    if not split:
        return False
    above = [cells for _, cells in rows[: _first_with_url(rows)]]
    if delimiter == "\t" or (above and len(above[-1]) > 1 and 2 * len(split) > len(with_urls)):
        return True
    if not all(looks_like_url(cells[0]) for cells in split):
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


def _first_with_url(rows: list[Row]) -> int:
    found = (at for at, (_, cells) in enumerate(rows) if any(map(looks_like_url, cells)))
    return next(found, len(rows))


def _url_cells(rows: list[Row]) -> Iterator[tuple[int, str]]:
    column, first = _url_column(rows)
    for line, cells in rows[first:]:
        cell = cells[column] if column < len(cells) else ""
        if cell and not _URL_HEADING.fullmatch(cell.lower()):
            urls = _BEFORE_NEXT_URL.split(_TRAILING_COMMENT.sub("", cell))
            yield from ((line, url.strip()) for url in urls)


def _start_url_at(line: int, cell: str) -> StartUrl:
    try:
        return start_url(cell)
    except ValueError as error:
        raise ValueError(f"line {line} {error}") from None


def _url_column(rows: list[Row]) -> tuple[int, int]:
    """Which column holds the URLs, and the row at which they begin."""
    for at, (_, cells) in enumerate(rows[:20]):
        named = [n for n, cell in enumerate(cells) if _URL_HEADING.fullmatch(cell.lower())]
        if named := [n for n in named if _count_urls(rows[at:], n)]:
            return min(named, key=lambda n: "url" not in cells[n].lower()), at + 1
    for is_url in (has_web_scheme, _is_domain):
        columns = Counter(n for _, cells in rows for n, cell in enumerate(cells) if is_url(cell))
        if len(full := [n for n in columns if 2 * columns[n] > max(columns.values())]) > 1:
            raise ValueError('several columns hold URLs: head the one to crawl with "url"')
        if full:
            # A mistyped URL at the top is not to be passed over as a title row.
            values = ("".join(row[full[0] : full[0] + 1]) for _, row in rows)
            begins = (looks_like_url(cell) or _ANY_SCHEME.match(cell) for cell in values)
            return full[0], next(at for at, found in enumerate(begins) if found)
    raise ValueError("it holds no http(s) URL")


def _count_urls(rows: list[Row], column: int) -> int:
    return sum(looks_like_url(cell) for _, cells in rows for cell in cells[column : column + 1])


def _is_domain(cell: str) -> bool:
    return looks_like_url(cell) and not re.fullmatch(r"[\d.:]+", cell)
