"""Choose, from files that may hold many crawls, the ones to audit or compare."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path

from meta_crawler.audit.pages import Page, PageMaker, key_of
from meta_crawler.errors import CrawlFileError
from meta_crawler.net.urls import without_fragment
from meta_crawler.records.crawl_files import check_shape, read_records


@dataclass
class Crawl:
    """`pages` is by page key, in order of URL. `starts` says when each start URL was crawled."""

    pages: dict[str, Page]
    starts: dict[str, datetime]

    @property
    def crawled_at(self) -> datetime:
        return max(self.starts.values())

    @cached_property
    def _redirects(self) -> dict[str, Page]:
        """Where each redirect ended, under both its URL and its key."""
        return {
            name: page
            for page in self.pages.values()
            for url in page.redirects
            for name in (url, key_of(url))
        }

    def page_at(self, key: str) -> Page | None:
        """The page with this key, or else the one that it is known to redirect to."""
        return self.pages.get(key) or self._redirects.get(key)

    def redirect_target(self, url: str) -> Page | None:
        # Keys ignore the scheme and www, so a redirect that changes only those goes by its URL.
        url, key = without_fragment(url), key_of(url)
        if page := self.pages.get(key):
            return page if url != page.url and self._redirects.get(url) is page else None
        return self._redirects.get(key)


@dataclass(slots=True)
class _Run:
    """What one crawl reached from one start URL."""

    start_url: str
    crawled_at: datetime
    pages: list[Page]


def latest_crawl(paths: Sequence[Path], maker: PageMaker) -> Crawl:
    return _joined(runs[-1] for runs in _latest_runs(paths, 1, maker))


def last_two_crawls(path: Path, maker: PageMaker) -> tuple[Crawl, Crawl]:
    histories = _latest_runs([path], 2, maker)
    pairs = [runs for runs in histories if len(runs) == 2]
    if not pairs:
        raise CrawlFileError(
            f"{path} holds only one crawl of each start URL: add another to it, or name two files"
        )
    # A start URL seen once counts only if it joined, or was in, one of the crawls being compared.
    new_times = {runs[1].crawled_at for runs in pairs}
    old_times = {runs[0].crawled_at for runs in pairs} - new_times
    single = [runs[0] for runs in histories if len(runs) == 1]
    return (
        _joined([runs[0] for runs in pairs] + [r for r in single if r.crawled_at in old_times]),
        _joined([runs[1] for runs in pairs] + [r for r in single if r.crawled_at in new_times]),
    )


def _latest_runs(paths: Sequence[Path], keep: int, maker: PageMaker) -> list[list[_Run]]:
    """The last `keep` runs of each start URL, oldest first. Earlier ones go as they are passed."""
    histories: dict[str, dict[datetime, _Run]] = {}
    unnamed = count(1)
    for path in paths:
        number = 0
        for number, record in enumerate(read_records(path), 1):
            try:
                name = record["url"] or f"(page {next(unnamed)}, which has no URL)"
                start_url = record["start_url"] or name
                runs = histories.setdefault(key_of(start_url) or start_url, {})
                crawled_at = _moment(record["crawled_at"], path, number)
                if crawled_at not in runs:
                    runs[crawled_at] = _Run(start_url, crawled_at, [])
                    if len(runs) > keep:
                        del runs[min(runs)]
                if run := runs.get(crawled_at):
                    run.pages.append(maker.page_of(record, name))
            except (AttributeError, LookupError, TypeError):
                # Checking every record's shape would take longer than the audit itself.
                check_shape(record, path, number)
                raise
        # One worker of several may have found the queue empty.
        if not number and len(paths) == 1:
            raise CrawlFileError(f"{path} is empty: it holds no records")
    if not histories:
        raise CrawlFileError("none of the files holds a record")
    return [[runs[moment] for moment in sorted(runs)] for runs in histories.values()]


def _moment(text: str, path: Path, number: int) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise CrawlFileError(
            f'{path} is damaged: "crawled_at" of record {number} is {text!r}, '
            "not an ISO 8601 time with a zone"
        )
    return moment


def _joined(runs: Iterable[_Run]) -> Crawl:
    pages: dict[str, Page] = {}
    starts: dict[str, datetime] = {}
    times: dict[str, datetime] = {}
    for run in sorted(runs, key=lambda run: (run.crawled_at, run.start_url)):
        starts[run.start_url] = run.crawled_at
        for page in run.pages:
            rival = pages.get(page.key)
            if not rival or times[page.key] < run.crawled_at or _worth(page) > _worth(rival):
                pages[page.key], times[page.key] = page, run.crawled_at
    return Crawl({key: pages[key] for key in sorted(pages)}, starts)


def _worth(page: Page) -> tuple[bool, bool, int]:
    """Which to believe when two workers of one crawl both read a page."""
    return page.error is None, page.linked, len(page.redirects)
