"""Crawl from a program. Scrapy runs in a child process, to leave the event loop alone."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Unpack

import orjson

from meta_crawler.errors import CrawlInterruptedError, MetaCrawlerError
from meta_crawler.options.table import OPTIONS, CrawlKeywords, read_values
from meta_crawler.records.types import Record

Urls = str | Iterable[str] | None

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 10
_BATCH_BYTES = 1 << 20


class MetaCrawler:
    """A crawl. `start()` gives all its records; iterating, with or without async, streams them.

    `settings` are Scrapy settings. A bad option raises OptionError here, and a crawl that fails
    raises another MetaCrawlerError when it ends.
    """

    def __init__(
        self,
        url: Urls = None,
        *,
        settings: Mapping[str, Any] | None = None,
        **options: Unpack[CrawlKeywords],
    ) -> None:
        given = {"url": url, **options}
        self._arguments = {name: _plain(value) for name, value in given.items()}
        self._settings = {"META_SUMMARY": False, **(settings or {})}
        read_values(self._arguments, OPTIONS)

    def start(self) -> list[Record]:
        with _collecting() as records:
            records.extend(self)
        return records

    def __iter__(self) -> Iterator[Record]:
        child = _Child(self._arguments, self._settings)
        try:
            while (batch := child.read()) is not None:
                yield from batch
                if not batch:
                    time.sleep(_POLL_SECONDS)
        finally:
            child.close()

    async def __aiter__(self) -> AsyncIterator[Record]:
        import asyncio

        child = _Child(self._arguments, self._settings)
        try:
            while (batch := child.read()) is not None:
                for record in batch:
                    yield record
                await asyncio.sleep(0 if batch else _POLL_SECONDS)
        finally:
            await asyncio.to_thread(child.close)


def crawl(
    url: Urls = None, *, settings: Mapping[str, Any] | None = None, **options: Unpack[CrawlKeywords]
) -> list[Record]:
    """Crawl a site and return a record for each page."""
    return MetaCrawler(url, settings=settings, **options).start()


async def crawl_async(
    url: Urls = None, *, settings: Mapping[str, Any] | None = None, **options: Unpack[CrawlKeywords]
) -> list[Record]:
    """`crawl`, without blocking the event loop. Cancelling it stops the crawl."""
    with _collecting() as records:
        async for record in MetaCrawler(url, settings=settings, **options):
            records.append(record)
    return records


@contextmanager
def _collecting() -> Iterator[list[Record]]:
    records: list[Record] = []
    try:
        yield records
    except MetaCrawlerError as error:
        error.records = records
        raise


def _plain(value: object) -> object:
    """The value in a form that can be read twice, and sent to the child."""
    if isinstance(value, Mapping):
        return dict(value)
    return (
        list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else value
    )


class _Child:
    """Records come through a file, not a pipe, so that a slow reader cannot stall the downloads."""

    def __init__(self, arguments: Mapping[str, object], settings: Mapping[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="meta_crawler-")
        records = Path(self._folder.name, "records.jsonl")
        self._error = Path(self._folder.name, "error")
        job = pickle.dumps((arguments, settings, records, self._error))
        self._records = records.open("w+b")
        self._unfinished_line = b""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "meta_crawler.api.crawl_process"],
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Ctrl-C is for the caller, who then stops the child once.
            start_new_session=True,
        )
        assert self._process.stdin
        self._pipe = self._process.stdin
        with suppress(BrokenPipeError):
            self._pipe.write(job)
            self._pipe.flush()

    def read(self) -> list[Record] | None:
        """The records written since the last call; None at the end. Raises the crawl's error."""
        has_ended = self._process.poll() is not None
        if data := self._records.read(_BATCH_BYTES):
            *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
            return list(map(orjson.loads, lines))
        if not has_ended:
            return []
        if not self._error.exists():
            raise CrawlInterruptedError(
                f"the crawl's process ended early, with status {self._process.returncode}"
            )
        if error := pickle.loads(self._error.read_bytes()):
            raise error
        return None

    def close(self) -> None:
        try:
            with suppress(BrokenPipeError):
                self._pipe.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        finally:
            self._process.kill()
            self._process.wait()
            self._records.close()
            self._folder.cleanup()
