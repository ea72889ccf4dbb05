"""CSV in which text stays text."""

import csv
import io

import orjson

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
# A spreadsheet's cell holds 32,767 characters, and spills the rest into the next row.
_LONGEST_CELL = 32_000


def csv_line(cells: list[str]) -> bytes:
    line = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons starts no cell in the text.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue().encode()


def safe_cell(value: object) -> str:
    if isinstance(value, dict):
        text = orjson.dumps(value).decode() if value else ""
    elif isinstance(value, list):
        text = " | ".join(value)
    else:
        text = "" if value is None else str(value)
    text = text[:_LONGEST_CELL]
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
