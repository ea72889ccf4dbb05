"""Crawl from a program. Scrapy runs in a child process, to leave the event loop alone."""

import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Unpack, cast

from meta_crawler.api.child import ChildCrawl
from meta_crawler.crawling.job import Job
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.options.project_file.document import named_project_file
from meta_crawler.options.project_file.sections import for_a_crawl
from meta_crawler.options.table import OPTIONS, CrawlKeywords, read_values
from meta_crawler.records.types import Record

Urls = str | Iterable[str] | None

_POLL_SECONDS = 0.02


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
        plain = {name: _plain(value) for name, value in given.items()}
        read_values(plain, OPTIONS)
        if file := named_project_file(plain.pop("config", None)):
            plain = for_a_crawl(file, plain | {"settings": settings}, with_outputs=False)
            settings = cast(Mapping[str, Any] | None, plain.pop("settings", None))
        self._job = Job(plain, {"META_SUMMARY": False, **(settings or {})})

    def start(self) -> list[Record]:
        with _collecting() as records:
            records.extend(self)
        return records

    def __iter__(self) -> Iterator[Record]:
        child = ChildCrawl(self._job, streams=True)
        try:
            while (batch := child.read()) is not None:
                yield from batch
                if not batch:
                    time.sleep(_POLL_SECONDS)
        finally:
            child.close()

    async def __aiter__(self) -> AsyncIterator[Record]:
        import asyncio

        child = ChildCrawl(self._job, streams=True)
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
