"""A site file on the local disk: kept like any feed, and added to as a database."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler

from meta_crawler.crawling.feeds.storage import FileStorage
from meta_crawler.crawling.site_file import FORMAT
from meta_crawler.errors import CrawlFileError, OutputError
from meta_crawler.records.replacing import put_in_place
from meta_crawler.records.site_file import database, opening, writer
from meta_crawler.records.site_file.expectations import Expectations, read_expectations


class SiteFileStorage(FileStorage):
    """Its scratch folder is beside it, where the next crawl clears what a killed one has left."""

    _is_added_to = False
    expectations: Expectations | None = None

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
            opening.require_unlocked(self._path, folder)

    def _read_earlier(self) -> None:
        scratch = self._hidden("scratch")
        scratch.mkdir(exist_ok=True)
        try:
            self._earlier = opening.count_records(self._path, scratch)
            starts = [start.url for start in self._crawl.options.url]
            self.expectations = read_expectations(self._path, scratch, starts)
        except CrawlFileError as error:
            raise OutputError(f"{error}; move it away, or name another file") from None
        self._is_added_to = True

    def _replace_file(self) -> None:
        scratch, made = self._hidden("scratch"), self._hidden("new")
        # A program that has it open would go on writing the old file's log beside the new one.
        opening.require_unlocked(self._path, scratch)
        is_log_kept = False
        if self._is_added_to:
            made = scratch / "joined.duckdb"
            try:
                is_log_kept = not opening.copy_as_current(self._path, made)
            except CrawlFileError as error:
                raise OutputError(str(error)) from None
            writer.add_crawls(self._hidden("new"), made, scratch)
        put_in_place(made, self._path)
        for log in filter(Path.exists, database.logs_of(self._path)):
            if is_log_kept:
                log.replace(f"{log}.old")
            else:
                log.unlink()

    def _keep_aside(self) -> None:
        new = self._hidden("new")
        if new.exists() and new.stat().st_size:
            super()._keep_aside()

    def release(self) -> None:
        if folder := self.scratch_folder():
            shutil.rmtree(folder, ignore_errors=True)
        super().release()
