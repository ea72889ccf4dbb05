"""Read a folder's pages into rows, in this process or in a pool."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from datetime import datetime
from functools import partial
from typing import NamedTuple

import orjson

from meta_crawler import processes
from meta_crawler.crawling.discovery.scope import Scope
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import CrawlInterruptedError, PageError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.extract.page import read_page
from meta_crawler.folders.images import FolderImages
from meta_crawler.net import responses
from meta_crawler.net.static_host import Answer, StaticHost
from meta_crawler.options.table import Options
from meta_crawler.records.site_file.page_rows import PageRows, Target
from meta_crawler.records.site_file.spool import HeldRows, RunRows, stored_time

# What a page costs apart from its size, in bytes that take as long to read.
_BYTES_A_PAGE = 20_000
_BYTES_A_BATCH = 600_000
# The work that pays for one more process.
_BYTES_A_FORK = 2_000_000
_BYTES_A_NEW_PROCESS = 15_000_000
# Past this, the process that gathers their rows is the limit.
_MOST_PROCESSES = 8

Task = tuple[Visit, Answer]


class Reading(NamedTuple):
    """What a page gave: its rows and the URLs that it names; or a redirect; or an error."""

    rows: list[tuple[str, bytes]]
    targets: list[Target]
    sitemaps: Sequence[str] = ()
    # As JSON, if it is wanted.
    record: bytes | None = None
    refresh_target: str | None = None
    error: PageError | None = None


class PageReader:
    """Each process has a copy, which remembers the links of the pages that it has read."""

    def __init__(
        self, host: StaticHost, options: Options, crawled_at: str, *, whole: bool, returns: bool
    ) -> None:
        self._options, self._crawled_at = options, crawled_at
        self._whole_records, self._returns_records = whole, returns
        self._stored_time = stored_time(datetime.fromisoformat(crawled_at))
        self._images = FolderImages(host, Scope(options).blacklist)
        # Links on the last level are not followed, so meeting one there must not hide it elsewhere.
        self._rows, self._last_level_rows = PageRows(), PageRows()

    def read_all(self, tasks: list[Task]) -> list[Reading]:
        return [self._read(*task) for task in tasks]

    def _read(self, visit: Visit, answer: Answer) -> Reading:
        try:
            body = answer.body(MAX_PAGE_BYTES)
            page = read_page(
                body, visit.url, answer.headers, self._options, whole_record=self._whole_records
            )
        except PageError as error:
            error.status = error.status or answer.status
            return Reading([], [], error=error)
        if target := responses.refresh_target(visit.url, page.refresh):
            return Reading([], [], refresh_target=target)
        visit.describe_in(page.record, self._crawled_at)
        page.record["images"] = self._images.of(page.record)
        record, held = orjson.dumps(page.record), HeldRows()
        rows = self._last_level_rows if visit.depth == self._options.depth else self._rows
        run = RunRows(held, self._stored_time, visit.start_url)
        targets = rows.add(run, visit.url, visit.home, page, record)
        sitemaps = page.record["source"]["html_meta"]["sitemaps"]
        return Reading(held.lines, targets, sitemaps, record if self._returns_records else None)


class Readers:
    """Reads the pages of a queue that grows meanwhile, and gives them in its order."""

    def __init__(self, reader: PageReader, sizes: list[int], *, may_fork: bool) -> None:
        """`sizes` are those of the pages that are expected."""
        self._reader = reader
        forks = may_fork and processes.can_fork()
        work = sum(sizes) + _BYTES_A_PAGE * len(sizes)
        worthwhile = work // (_BYTES_A_FORK if forks else _BYTES_A_NEW_PROCESS)
        self._processes = min(processes.cores(), _MOST_PROCESSES, worthwhile)
        self._pool: Executor | None = None
        if self._processes > 1:
            self._pool = processes.new_pool(self._processes, partial(_keep, reader), forks=forks)
            # The first task starts the processes, and must do so before a thread is started.
            self._pool.submit(_read_all, [])

    def read(self, take: Callable[[], Task | None]) -> Iterator[tuple[Task, Reading]]:
        """Until `take` has no more, and no page is under way."""
        if not self._pool:
            while task := take():
                yield task, self._reader.read_all([task])[0]
            return
        under_way: deque[tuple[list[Task], Future[list[Reading]]]] = deque()
        try:
            while True:
                while len(under_way) < 8 * self._processes and (batch := _batch(take)):
                    under_way.append((batch, self._pool.submit(_read_all, batch)))
                if not under_way:
                    return
                batch, future = under_way.popleft()
                yield from zip(batch, future.result(), strict=True)
        except BrokenExecutor:
            raise CrawlInterruptedError("a process that read the folder was killed") from None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()


def _batch(take: Callable[[], Task | None]) -> list[Task]:
    batch, size = [], 0
    while size < _BYTES_A_BATCH and (task := take()):
        batch.append(task)
        size += _BYTES_A_PAGE + (task[1].headers.content_length or 0)
    return batch


# In a worker process, its one reader.
_kept: list[PageReader] = []


def _keep(reader: PageReader) -> None:
    _kept.append(reader)


def _read_all(tasks: list[Task]) -> list[Reading]:
    return _kept[0].read_all(tasks)
