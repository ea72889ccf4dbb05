"""Write a feed beside its file, and put it in place only when the crawl has succeeded."""

import io
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self, cast

from scrapy import Spider
from scrapy.crawler import Crawler
from w3lib.url import file_uri_to_path

from meta_crawler.crawling.context import CrawlContext, crawl_of
from meta_crawler.crawling.feeds import earlier, unfinished
from meta_crawler.crawling.feeds.exporters import CSV_COLUMNS
from meta_crawler.crawling.feeds.filters import WrittenBefore
from meta_crawler.errors import CrawlFileError, OutputError
from meta_crawler.records.crawl_files import read_as_stored, read_objects
from meta_crawler.records.replacing import WriterLock, put_in_place
from meta_crawler.records.types import timestamp
from meta_crawler.terminal.messages import counted

_RESHAPING_OPTIONS = ("fields", "item_classes", "item_processor")
_JSON_LINES = frozenset({"jsonlines", "jsonl", "jl"})


class FileStorage:
    """New records go to a hidden `.new` file, and a checked copy of earlier ones to `.all`.

    JSON Lines that are added, and devices and pipes, are streamed to instead.
    """

    supported_modes = frozenset({"append", "overwrite", "create"})

    def __init__(self, crawl: CrawlContext, uri: str, feed_options: Mapping[str, Any]) -> None:
        self._crawl = crawl
        self._is_stdout = uri == "stdout:"
        self._name = file_uri_to_path(uri) if uri.startswith("file:") else uri
        given = Path(self._name).expanduser()
        self._name = "standard output" if self._is_stdout else self._name
        self._is_device = self._is_stdout or _is_special(given)
        self._path = given if self._is_device else Path(os.path.realpath(given))
        self._mode = feed_options.get("mode") or "append"
        self._format = None if feed_options.get("postprocessing") else feed_options["format"]
        self.streams = self._is_device or (self._mode == "append" and self._format in _JSON_LINES)
        # A mapping gives each field the name that it has in the file.
        fields = feed_options.get("fields") or ()
        self._fields = list(fields.values() if isinstance(fields, Mapping) else fields)
        self._holds_records = not any(map(feed_options.get, _RESHAPING_OPTIONS))
        is_kept = not (self._is_device or feed_options.get("is_temporary"))
        self._is_history = self.streams and self._holds_records and is_kept
        self._lock = WriterLock(self._path)
        self._is_prepared = self._is_delivered = False
        self._aside: Path | None = None
        self._earlier = 0
        # Where this crawl's lines may begin, in a file that is streamed to.
        self._own_start = 0
        self.resumed = WrittenBefore(crawl.options.limit)

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: Mapping[str, Any]) -> Self:
        return cls(crawl_of(crawler), uri, feed_options)

    def prepare(self) -> None:
        """Take the file, and raise OutputError now for whatever would stop it being written."""
        self._is_prepared = True
        if self._is_device:
            return
        with self._writing():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.take():
                raise OutputError(f"{self._name} is in use by another crawl")
            if not self._path.exists():
                return
            self._path.open("r+b").close()
            if self._mode == "create":
                raise OutputError(f"{self._name} exists already")
            if self._mode == "append" and self._path.stat().st_size:
                self._read_earlier()

    def _read_earlier(self) -> None:
        try:
            if not self.streams:
                with self._hidden("all").open("wb") as copy:
                    self._note(self._copy_earlier(copy))
            elif self._holds_records:
                self._note(earlier.mend_json_lines(self._path))
                self._own_start = 0 if self.resumed else self._path.stat().st_size
            else:
                self._note(read_objects(self._path))
        except CrawlFileError as error:
            raise OutputError(f"{error}; move it away, or name another file") from None

    def _copy_earlier(self, copy: IO[bytes]) -> Iterator[earlier.Entry]:
        if self._format == "json":
            read = read_as_stored if self._holds_records else read_objects
            return earlier.copy_json(self._path, copy, read)
        if self._format == "csv":
            return earlier.copy_csv(self._path, copy, self._fields or CSV_COLUMNS)
        raise CrawlFileError(f"{self._name} exists, and its format cannot be added to")

    def _note(self, entries: Iterator[earlier.Entry]) -> None:
        for entry in entries:
            self._earlier += 1
            if self._holds_records and entry["crawled_at"] == self._crawl.crawled_at:
                self.resumed.add(entry)

    def open(self, spider: Spider) -> IO[bytes]:
        outcome = self._crawl.outcome
        if not outcome.is_whole and not outcome.records:
            return io.BytesIO()
        try:
            if not self._is_prepared:
                self.prepare()
            with self._writing():
                target = self._path if self.streams else self._hidden("new")
                file = os.dup(sys.stdout.fileno()) if self._is_stdout else target
                kind = _HistoryFile if self._is_history else _FeedFile
                return cast(IO[bytes], kind(file, "a" if self.streams else "w", self))
        except OutputError as error:
            self._crawl.fail(error)
            return io.BytesIO()

    def store(self, file: IO[bytes]) -> None:
        try:
            with self._writing():
                file.close()
                if isinstance(file, _FeedFile) and not file.is_broken:
                    self._deliver()
        except OutputError as error:
            self._crawl.fail(error)
            with suppress(OSError):
                self._keep_aside()
        finally:
            self.release()

    def describe(self, count: int) -> str | None:
        """What became of the records, for the summary."""
        records = counted(count, "record")
        if self._aside:
            return f"Kept the {records} read so far in {self._aside}"
        if not self._is_delivered:
            return None
        if self._earlier:
            return f"Added {records} to the {self._earlier:,} already in {self._name}"
        return f"Wrote {records} to {self._name}"

    def release(self) -> None:
        if self._lock.is_locked:
            for leftover in ("new", "all"):
                self._hidden(leftover).unlink(missing_ok=True)
            self._lock.release()

    def write_failed(self, error: OSError) -> None:
        self._crawl.fail(self._unwritable(error))

    def _deliver(self) -> None:
        if not self.streams:
            if not self._crawl.outcome.is_whole:
                self._keep_aside()
                return
            self._replace_file()
        elif self._is_history and self._crawl.outcome.is_whole:
            unfinished.clear_marks(self._path, self._crawl.crawled_at, self._own_start)
        self._is_delivered = True

    def _replace_file(self) -> None:
        put_in_place(self._joined() if self._earlier else self._hidden("new"), self._path)

    def _joined(self) -> Path:
        with self._hidden("new").open("rb") as new, self._hidden("all").open("ab") as joined:
            # Its first line opens the array, or names the columns.
            new.readline()
            if self._format == "json":
                joined.write(b"\n" if new.peek(1).startswith(b"]") else b",\n")
            shutil.copyfileobj(new, joined)
        return self._hidden("all")

    def _keep_aside(self) -> None:
        if self._crawl.outcome.records and self._hidden("new").exists():
            aside = partial_path(self._path)
            put_in_place(self._hidden("new"), aside)
            self._aside = aside

    def _hidden(self, suffix: str) -> Path:
        return self._path.parent / f".{self._path.name}.{suffix}"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> OutputError:
        return OutputError(f"cannot write {self._name}: {error.strerror or error}")


class _FeedFile(io.FileIO):
    """An unbuffered file, so a kill loses nothing. A failed write is fatal, not just logged."""

    is_broken = False

    def __init__(self, path: Path | int, mode: str, storage: FileStorage) -> None:
        super().__init__(path, mode)
        self._storage = storage

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        try:
            while rest and not self.is_broken:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.is_broken = True
            self._storage.write_failed(error)
        return len(data)


class _HistoryFile(_FeedFile):
    def write(self, data: Any) -> int:
        super().write(unfinished.marked(data))
        return len(data)


def partial_path(target: Path) -> Path:
    """Where to keep records that did not reach their target."""
    moment = re.sub(r"[-:]|\..*", "", timestamp())
    return target.with_stem(f"{target.stem}.partial-{moment}-{os.getpid()}")


def _is_special(path: Path) -> bool:
    """Whether it is a device or a pipe. /dev/stdout is one even if it leads to a file."""
    try:
        return path.is_char_device() or path.is_fifo() or path.parent == Path("/dev")
    except OSError:
        return False
