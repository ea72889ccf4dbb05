"""The site file as a feed format, so that any storage can take one."""

import shutil
from typing import IO, TYPE_CHECKING, Any, Self

from scrapy.crawler import Crawler

from meta_crawler.crawling.feeds.exporters import JsonLinesExporter
from meta_crawler.items import page_in_pipelines

if TYPE_CHECKING:
    from meta_crawler.crawling.site_file.recorder import SiteRecorder


class SiteFileExporter(JsonLinesExporter):
    """Scrapy imports every exporter, so this one leaves DuckDB unloaded until it is used."""

    _recorder: "SiteRecorder"

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        from meta_crawler.crawling.site_file.recorder import recorder_of

        # A site file's records are whole, whatever fields the other feeds are to have.
        whole = options | {"fields_to_export": None, "indent": None}
        exporter = super().from_crawler(crawler, file, **whole)
        exporter._recorder = recorder_of(crawler)
        return exporter

    def line(self, item: Any) -> bytes:
        if (page := page_in_pipelines.get()) is not None:
            self._recorder.add_record(page, super().line(item).rstrip())
        return b""

    def finish_exporting(self) -> None:
        if path := self._recorder.site_file:
            with path.open("rb") as made:
                shutil.copyfileobj(made, self.file)
