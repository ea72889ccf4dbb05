"""Run the job of a folder. Scrapy is loaded only for feeds and for a user's own settings."""

import sys
from collections.abc import Iterator

from meta_crawler.crawling.job import Job, Report
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.folders.walk import FolderWalk, Recorded
from meta_crawler.options.table import crawl_options
from meta_crawler.records.site_file.spool import Spool, unwritable
from meta_crawler.records.types import timestamp

# Fewer are read before a progress bar could be loaded and seen.
_PAGES_WITHOUT_A_BAR = 2000


def needs_scrapy(job: Job) -> bool:
    return bool(job.add_to or job.replace or job.settings or job.options.get("write_file"))


def run_folder(job: Job, *, may_fork: bool) -> Report:
    """The report of a job that has a folder and a spool. Its summary and warnings are printed."""
    assert job.folder
    assert job.spool
    outcome = Outcome()
    try:
        options = crawl_options(job.options, {})
        walk = FolderWalk(job.folder, options, outcome, timestamp(), Spool(job.spool))
        pages = walk.run(job, for_feeds=False, may_fork=may_fork)
        is_watched = not job.quiet and sys.stderr.isatty()
        for _, is_read, _ in _with_progress(pages, walk) if is_watched else pages:
            outcome.count("pages" if is_read else "failures")
    except MetaCrawlerError as error:
        return Report(error)
    except OSError as error:
        return Report(unwritable(error))
    if outcome.start_error and not outcome.total("pages"):
        return Report(outcome.start_error)
    report = outcome.report()
    report.tell(with_summary=not job.quiet)
    return report


def _with_progress(pages: Iterator[Recorded], walk: FolderWalk) -> Iterator[Recorded]:
    outcome = walk.outcome
    for page in pages:
        yield page
        if outcome.records >= _PAGES_WITHOUT_A_BAR:
            break
    else:
        return
    from meta_crawler.terminal.progress import progress_bar

    with progress_bar("pages") as bar:
        task = bar.add_task("", total=walk.expected, failures=0)
        for page in pages:
            yield page
            done, failures = outcome.records, outcome.total("failures")
            bar.update(task, completed=done, total=max(done, walk.expected), failures=failures)
