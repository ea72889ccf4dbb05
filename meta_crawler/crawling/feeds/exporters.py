"""JSON with a record a line, JSON Lines, and CSV for spreadsheets."""

import csv
import io
from collections.abc import Mapping
from typing import IO, Any

import orjson
from scrapy.exporters import BaseItemExporter

from meta_crawler.record import Fields

CSV_COLUMNS = (
    "url",
    "status",
    "error",
    *Fields.__annotations__,
    "robots",
    "start_url",
    "crawled_at",
    "depth",
    "referrer",
    "found_by",
    "redirects",
    "notes",
    "meta",
    "selected",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
# A spreadsheet's cell holds 32,767 characters, and spills the rest into the next row.
_LONGEST_CELL = 32_000


class _Exporter(BaseItemExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file

    def chosen(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """With the `fields` feed option, only those, under the names that it gives them."""
        wanted = self.fields_to_export
        if not wanted:
            return values
        names = wanted if isinstance(wanted, Mapping) else {name: name for name in wanted}
        return {shown: values.get(name) for name, shown in names.items()}


class JsonLinesExporter(_Exporter):
    def export_item(self, item: Any) -> None:
        self.file.write(orjson.dumps(self.chosen(item), option=orjson.OPT_APPEND_NEWLINE))


class JsonExporter(_Exporter):
    _separator = b"\n"

    def start_exporting(self) -> None:
        self.file.write(b"[")

    def export_item(self, item: Any) -> None:
        self.file.write(self._separator + orjson.dumps(self.chosen(item)))
        self._separator = b",\n"

    def finish_exporting(self) -> None:
        self.file.write(b"\n]\n")


class CsvExporter(_Exporter):
    def start_exporting(self) -> None:
        # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
        self.file.write("\ufeff".encode() + csv_line(list(self.chosen(dict.fromkeys(CSV_COLUMNS)))))

    def export_item(self, item: Any) -> None:
        flat = {
            **item,
            **item["result"],
            "robots": item["source"]["html_meta"]["robots"],
            "notes": list(dict.fromkeys(note["code"] for note in item["notes"])),
        }
        values = self.chosen({column: flat[column] for column in CSV_COLUMNS}).values()
        self.file.write(csv_line([_cell(value) for value in values]))


def csv_line(cells: list[str]) -> bytes:
    line = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons starts no cell in the text.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue().encode()


def _cell(value: object) -> str:
    if isinstance(value, dict):
        text = orjson.dumps(value).decode() if value else ""
    elif isinstance(value, list):
        text = " | ".join(value)
    else:
        text = "" if value is None else str(value)
    text = text[:_LONGEST_CELL]
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
