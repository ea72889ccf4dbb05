"""Start URLs from a plain list or a spreadsheet's CSV."""

import re
from collections import Counter
from pathlib import Path

from meta_crawler.net.start_urls import StartUrl, has_web_scheme, looks_like_url, start_url
from meta_crawler.spreadsheets.reading import Row, read_table

_URL_HEADING = re.compile(r"(?:(?:page|start|full|top)[ _-]?)?(?:url|address|link|page|loc)s?")
_ANY_SCHEME = re.compile(r"\w+(?::/|//)")


def read_url_file(path: Path) -> list[StartUrl]:
    """Raises OptionError for a file that cannot be read, or could be read in two ways."""
    with read_table(path, "url_file") as rows:
        return _urls_in(rows)


def _urls_in(rows: list[Row]) -> list[StartUrl]:
    column, first = _url_column(rows)
    urls = []
    for line, cells in rows[first:]:
        cell = cells[column] if column < len(cells) else ""
        if not cell or _URL_HEADING.fullmatch(cell.lower()):
            continue
        try:
            urls.append(start_url(cell))
        except ValueError as error:
            raise ValueError(f"line {line} {error}") from None
    return urls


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
