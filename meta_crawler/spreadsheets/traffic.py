"""A table of URLs and their clicks, as Search Console or an analytics tool exports it."""

import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from meta_crawler.spreadsheets.reading import Row, read_table

# What a column counts, the most telling first, by a part of its heading. In a language that is
# not here, the first column of counts is taken, which in Search Console is the clicks.
_UNITS = {
    "click": "click|klick|klik|clic|clique|tıklama|kattint|napsaut|клик|клік|κλικ|"
    "クリック|点击|點擊|點閱|클릭|النقرات|קליקים|lượt nhấp|คลิก|क्लिक",
    "visit": "session|sitzung|sesion|sessie|sess[õo]|sesje|oturum|visit(s|es|as|e)?\\b|besuche\\b|"
    "bezoeken|entrances|traffic|сеанс|визит|セッション|会话|工作階段|세션",
    "view": "views|aufrufe|ansichten|vues|vistas|visualiza|visualizza|weergaven|wyświetlenia stron|"
    "просмотр|浏览",
    "visitor": "visitor|users|nutzer|besucher|utilisateur|visiteur|usuario|utenti|gebruikers",
}
_NOT_A_COUNT = re.compile(
    r"%|rate|through|ctr|\b(per|pro|par|por|id|avg|average|diff\w*|change|previous|status|year)\b|"
    r"impres|vertoning|position|rank|duration|^(#|no\.?|nr\.?|index)$"
)
_ADDRESS = re.compile(r"/(?!/)|https?://[^/\s]|[\w-]+(\.[\w-]+)*\.[^\W\d]{2,}(:\d+)?/", re.I)
_GROUPED = re.compile(r"\d{1,3}(?:([.,'’٬ ])\d{2,3})*?([.,'’٬ ])\d{3}")
_ZERO_DECIMALS = re.compile(r"(?<=\d)[.,]0{1,2}$")
_SHORTENED = re.compile(r"(\d+(?:[.,]\d+)?) ?(k|m|e\+?\d{1,2})", re.I)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "#n/a", "null", "none")


class TrafficTable(NamedTuple):
    """`counts` are by URL or path, as written. `unit` is a word such as "click"."""

    counts: Counter[str]
    unit: str


def read_traffic(path: Path) -> TrafficTable:
    """A URL's rows are added up, and rows without a URL are left out. Raises OptionError."""
    with read_table(path, "--traffic", _is_table) as table:
        address = _address_column(table)
        rows = [(line, cells) for line, cells in table if _is_address(_cell(cells, address))]
        # Titles may stand above the headings, and a row of totals below them.
        above = [cells for line, cells in table if line < rows[0][0] and _cell(cells, address)]
        worded = (cells for cells in reversed(above) if _are_headings(cells))
        headings = [re.sub(r"[\s_]+", " ", cell.lower()) for cell in next(worded, [])]
        column, unit = _count_column(rows, headings, address)
        counts = Counter[str]()
        for line, cells in rows:
            if headings and any(cells[len(headings) :]):
                raise ValueError(
                    f"line {line} has more cells than there are headings: "
                    "put a URL or a number that holds the delimiter in quotes"
                )
            if (count := _count(_cell(cells, column))) is None:
                raise ValueError(
                    f"line {line}: {_cell(cells, column)!r} is not a whole number of {unit}s"
                )
            counts[cells[address]] += count
        return TrafficTable(counts, unit)


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _is_address(cell: str) -> bool:
    return bool(_ADDRESS.match(cell))


def _are_headings(cells: list[str]) -> bool:
    return sum(bool(re.search(r"[^\W\d]", cell)) for cell in cells) > 1


def _is_table(rows: list[Row], delimiter: str) -> bool:
    widths = [len(cells) for _, cells in rows if any(map(_is_address, cells))]
    return 2 * sum(width > 1 for width in widths) > len(widths)


def _address_column(rows: list[Row]) -> int:
    """The one with the most URLs. Whole ones count for a little more than paths."""
    found = Counter[int]()
    for _, cells in rows:
        for column, cell in enumerate(cells):
            found[column] += _is_address(cell) * (10 if cell.startswith("/") else 11)
    if not any(found.values()):
        raise ValueError("it has no column of URLs or paths: export the table of pages")
    return found.most_common(1)[0][0]


def _count_column(rows: list[Row], headings: list[str], address: int) -> tuple[int, str]:
    width = max(len(cells) for _, cells in rows)
    order = [*range(address + 1, width), *range(address)]
    columns = [column for column in order if not _NOT_A_COUNT.search(_cell(headings, column))]
    for unit, words in _UNITS.items():
        for column in columns:
            if re.search(words, _cell(headings, column)):
                return column, unit
    for column in columns:
        filled = [cell for _, cells in rows if (cell := _cell(cells, column))]
        if 2 * sum(_count(cell) is not None for cell in filled) > len(filled):
            return column, "click"
    raise ValueError("it has no column of clicks or visits beside its URLs")


def _count(cell: str) -> int | None:
    """A count is whole, so a point or a comma before three digits can only part the thousands."""
    text = unicodedata.normalize("NFKC", cell).strip("'+\u200e\u200f").lower()
    if text in _NOTHING:
        return 0
    if short := _SHORTENED.fullmatch(text):
        power = {"k": "e3", "m": "e6"}.get(short[2], short[2])
        return round(float(short[1].replace(",", ".") + power))
    text = _ZERO_DECIMALS.sub("", text)
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] in (None, grouped[2]):
        text = text.replace(grouped[2], "")
    return int(text) if text.isdecimal() and len(text) < 16 else None
