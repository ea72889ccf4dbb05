"""The site file as a feed format, so that any storage can take one."""

import shutil
from typing import IO, Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter


class SiteFileExporter(BaseItemExporter):
    """Hands the storage the recorder's file, which holds much more than the items."""

    def __init__(self, crawler: Crawler, file: IO[bytes]) -> None:
        super().__init__()
        self._crawler, self._file = crawler, file

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **_: Any) -> Self:
        return cls(crawler, file)

    def export_item(self, item: Any) -> None:
        """The recorder has it."""

    def finish_exporting(self) -> None:
        # Scrapy imports every exporter, and this loads DuckDB.
        from meta_crawler.crawling.site_file.recorder import recorder_of

        if path := recorder_of(self._crawler).write_site_file():
            with path.open("rb") as made:
                shutil.copyfileobj(made, self._file)
