"""JSON with a record a line, JSON Lines, and CSV for spreadsheets."""

import json
from collections.abc import Mapping
from typing import IO, Any, Self

import orjson
from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from meta_crawler.crawling.context import CrawlContext, crawl_of
from meta_crawler.errors import OutputError
from meta_crawler.items import current_page, is_record
from meta_crawler.records.types import FIELDS, Fields
from meta_crawler.spreadsheets.writing import csv_line, safe_cell

_FIRST_COLUMNS = (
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
    # Columns are only added at the end, so that `-o` can add to an earlier file.
    "icon",
    "video",
    "audio",
    "content_type",
    "text",
    "error_code",
)
CSV_COLUMNS = tuple(dict.fromkeys((*_FIRST_COLUMNS, *FIELDS)))
# For the sets and decimals that a user's own pipeline may add.
_AS_JSON = ScrapyJSONEncoder().default


class Utf8Exporter(BaseItemExporter):
    def __init__(self, crawl: CrawlContext, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._crawl = crawl
        self.file = file

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        return cls(crawl_of(crawler), file, **options)

    def export_item(self, item: Any) -> None:
        try:
            self.file.write(
                self.line(item if isinstance(item, dict) else ItemAdapter(item).asdict())
            )
        except (TypeError, ValueError, KeyError) as error:
            # Scrapy would log this, and go on without the page.
            page = current_page.get()
            what = f"the record of {page.visit.url}" if page else "an item"
            self._crawl.fail(OutputError(f"cannot write {what}: {error!r}"))

    def line(self, item: Any) -> bytes:
        return orjson.dumps(self.chosen(item), default=_AS_JSON)

    def chosen(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The values to write: with the feed option `fields`, only those, under its names."""
        wanted = self.fields_to_export
        if not wanted:
            return values
        names = wanted if isinstance(wanted, Mapping) else {name: name for name in wanted}
        return {shown: values.get(name) for name, shown in names.items()}


class JsonLinesExporter(Utf8Exporter):
    def line(self, item: Any) -> bytes:
        return super().line(item) + b"\n"


class JsonExporter(Utf8Exporter):
    _separator = b"\n"

    def start_exporting(self) -> None:
        self.file.write(b"[")

    def line(self, item: Any) -> bytes:
        text = super().line(item)
        if self.indent and self.indent > 0:
            text = json.dumps(json.loads(text), indent=self.indent, ensure_ascii=False).encode()
        line, self._separator = self._separator + text, b",\n"
        return line

    def finish_exporting(self) -> None:
        self.file.write(b"\n]\n")


class CsvExporter(Utf8Exporter):
    def start_exporting(self) -> None:
        # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
        self.file.write("\ufeff".encode() + csv_line(list(self.chosen(dict.fromkeys(CSV_COLUMNS)))))

    def line(self, item: Any) -> bytes:
        if is_record(item):
            item = {
                **item,
                **item["result"],
                "robots": item["source"]["html_meta"]["robots"],
                "notes": list(dict.fromkeys(note["code"] for note in item["notes"])),
            }
        elif not self.fields_to_export:
            raise ValueError("it is no page record: name its columns in FEED_EXPORT_FIELDS")
        values = self.chosen(item).values() if self.fields_to_export else map(item.get, CSV_COLUMNS)
        return csv_line([safe_cell(value) for value in values])
