"""Make each table a plain grid of cells, or take it apart if it only lays the page out."""

from turbohtml import Element

_PARTS = "table, caption, thead, tbody, tfoot, tr, td, th"
_IN_LAYOUT_ONLY = "table, pre, h1, h2, h3, blockquote"
_LONGEST_CELL = 1000
# Markdown gives every row every column, so a ragged table would outgrow its page.
_MOST_GROWTH = 4


def simplify_tables(holder: Element) -> None:
    """`holder` itself is no table, and no part of one."""
    for table in reversed(holder.select("table")):
        grid = None if _is_layout(table) else _grid(table)
        if grid is None:
            for part in (table, *table.select(_PARTS)):
                if part.closest("table") in (table, None):
                    part.tag = "div"
            continue
        for caption in table.select("caption"):
            caption.tag = "p"
            table.insert_before(caption)
        width = max(map(len, grid))
        rows = [Element("tr", children=cells + _blanks(width - len(cells))) for cells in grid]
        table.clear()
        table.extend(rows)


def _is_layout(table: Element) -> bool:
    return table.attr("role") == "presentation" or bool(table.select_one(_IN_LAYOUT_ONLY))


def _grid(table: Element) -> list[list[Element]] | None:
    """The rows, with an empty cell for each further place that a cell spans."""
    rows = [cells for row in table.select("tr") if (cells := row.select("td, th"))]
    most = _MOST_GROWTH * sum(map(len, rows))
    widest = most // max(len(rows), 1)
    has_header = bool(table.select_one("th"))
    covered_until: dict[int, int] = {}
    grid = []
    for number, cells in enumerate(rows):
        placed: list[Element] = []
        for cell in cells:
            while covered_until.get(len(placed), 0) > number:
                placed.append(Element("td"))
            across = range(len(placed), len(placed) + _span(cell, "colspan"))
            if across.stop > widest or (not has_header and len(cell.text) > _LONGEST_CELL):
                return None
            covered_until.update(dict.fromkeys(across, number + _span(cell, "rowspan")))
            cell.attrs.clear()
            placed += [cell, *_blanks(len(across) - 1)]
        grid.append(placed)
    is_grid = max(map(len, rows), default=0) > 1 and (has_header or len(rows) > 1)
    return grid if is_grid else None


def _blanks(count: int) -> list[Element]:
    return [Element("td") for _ in range(count)]


def _span(cell: Element, direction: str) -> int:
    written = (cell.attr(direction) or "").strip()[:4]
    return max(int(written), 1) if written.isdecimal() else 1
