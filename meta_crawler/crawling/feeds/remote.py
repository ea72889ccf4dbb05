"""Scrapy's remote feed storages, and users' own, with nothing lost when one fails."""

import inspect
import shutil
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self, cast
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import BlockingFeedStorage
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import build_from_crawler, load_object

from meta_crawler.crawling.context import CrawlContext, crawl_of
from meta_crawler.crawling.feeds.storage import partial_path
from meta_crawler.errors import OutputError


class RemoteStorage:
    """Stands in front of the storage that META_REMOTE_STORAGES names for the scheme.

    One that uploads at the end is given only a whole crawl. Records that it did not get, or could
    not store, are kept in the current folder.
    """

    def __init__(self, crawl: CrawlContext, uri: str, storage: Any) -> None:
        self._crawl, self._uri, self._storage = crawl, uri, storage
        self.supported_modes = getattr(storage, "supported_modes", None)

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        kind = load_object(crawler.settings.getdict("META_REMOTE_STORAGES")[urlsplit(uri).scheme])
        storage = build_from_crawler(kind, crawler, uri, feed_options=feed_options)
        return cls(crawl_of(crawler), uri, storage)

    async def open(self, spider: Spider) -> IO[bytes]:
        try:
            opened = self._storage.open(spider)
            return cast(IO[bytes], await opened if inspect.isawaitable(opened) else opened)
        except Exception as error:
            self._fail(error)
            raise

    async def store(self, file: IO[bytes]) -> None:
        uploads_at_the_end = isinstance(self._storage, BlockingFeedStorage)
        copy = self._copy(file) if uploads_at_the_end else None
        try:
            if self._crawl.outcome.is_whole or not uploads_at_the_end:
                await ensure_awaitable(self._storage.store(file))
                self._crawl.outcome.note_output(f"Stored the records at {self._uri}")
                if copy:
                    copy.unlink()
                return
        except Exception as error:
            self._fail(error)
        if copy:
            self._crawl.outcome.note_output(f"Kept the records in {copy}")

    def _copy(self, file: IO[bytes]) -> Path | None:
        """A copy of the records, since a storage closes its temporary file even if it fails."""
        if not self._crawl.outcome.records:
            return None
        copy = partial_path(Path.cwd() / (PurePosixPath(urlsplit(self._uri).path).name or "feed"))
        try:
            with copy.open("wb") as target:
                file.seek(0)
                shutil.copyfileobj(file, target)
        except OSError:
            return None
        return copy

    def _fail(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        self._crawl.fail(OutputError(f"cannot store {self._uri}: {cause}"))
