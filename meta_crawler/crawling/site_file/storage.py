"""A site file on the local disk: kept like any feed, and added to as a database."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler

from meta_crawler.crawling.feeds.storage import FileStorage
from meta_crawler.crawling.site_file import FORMAT
from meta_crawler.errors import CrawlFileError, OutputError
from meta_crawler.records.site_file import database, writer


class SiteFileStorage(FileStorage):
    """Its scratch folder is beside it, where the next crawl clears what a killed one has left."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: Mapping[str, Any]) -> Any:
        if feed_options["format"] != FORMAT or feed_options.get("postprocessing"):
            return FileStorage.from_crawler(crawler, uri, feed_options=feed_options)
        return super().from_crawler(crawler, uri, feed_options=feed_options)

    def scratch_folder(self) -> Path | None:
        """None unless this crawl holds the file's lock."""
        return self._hidden("scratch") if self._lock.is_locked else None

    def prepare(self) -> None:
        try:
            database.check_name(self._path)
        except CrawlFileError as error:
            raise OutputError(str(error)) from None
        super().prepare()
        if folder := self.scratch_folder():
            with self._writing():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()

    def _read_earlier(self) -> None:
        try:
            self._earlier = writer.count_records(self._path, self._hidden("scratch"))
        except CrawlFileError as error:
            raise OutputError(f"{error}; name another file, or replace it with -O") from None

    def _joined(self) -> Path:
        scratch = self._hidden("scratch")
        joined = shutil.copyfile(self._path, scratch / "joined.duckdb")
        writer.add_crawls(self._hidden("new"), joined, scratch)
        return joined

    def _keep_aside(self) -> None:
        new = self._hidden("new")
        if new.exists() and new.stat().st_size:
            super()._keep_aside()

    def release(self) -> None:
        if folder := self.scratch_folder():
            shutil.rmtree(folder, ignore_errors=True)
        super().release()
