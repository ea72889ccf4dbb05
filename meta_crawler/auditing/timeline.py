"""Choose, from files that may hold many crawls of several jobs, what to audit or compare.

A job has no name in a file: two crawls are of one job if they have a start URL in common.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, groupby
from operator import attrgetter

from meta_crawler.auditing.wording import as_time
from meta_crawler.errors import CrawlFileError
from meta_crawler.net.urls import page_key
from meta_crawler.records.site_file.history import Run
from meta_crawler.records.site_file.known import Past
from meta_crawler.records.site_file.spool import stored_time

# The runs of one crawl, one for each of its start URLs.
Crawl = list[Run]


@dataclass(frozen=True)
class Snapshot:
    """The runs that are audited as one crawl, or are one side of a comparison.

    `failures` are those whose site could not be crawled. If `earlier` is not None, what `runs`
    could not learn is taken from those crawls (see records/site_file/known.py).
    """

    runs: list[Run]
    failures: list[Run]
    earlier: list[Crawl] | None = None

    @property
    def starts(self) -> dict[str, datetime]:
        return {run.start_url: run.crawled_at for run in (*self.failures, *self.runs)}

    @property
    def crawled_at(self) -> datetime:
        return max(run.crawled_at for run in (*self.failures, *self.runs))

    def past(self, later: str | None) -> Past | None:
        if self.earlier is None:
            return None
        crawls = {(file, run.crawled_at) for run in chain(*self.earlier) for file in run.files}
        return Past([(file, stored_time(moment)) for file, moment in crawls], later)


def start_key_of(run: Run) -> str:
    return page_key(run.start_url) or run.start_url


def site_key_of(run: Run) -> str:
    return start_key_of(run).partition("/")[0]


def _starts(runs: Iterable[Run]) -> set[str]:
    return set(map(start_key_of, runs))


def _has_pages(crawl: Crawl) -> bool:
    return any(run.readable for run in crawl)


def _sound(crawl: Crawl) -> list[Run]:
    """The runs that saw all that their start URLs lead to."""
    down = {site_key_of(run) for run in crawl if run.failure_code == "site_down"}
    return [run for run in crawl if not (run.failure or (down and site_key_of(run) in down))]


class Timeline:
    """The crawls in `runs`, oldest first. `name` says where they come from."""

    def __init__(self, runs: Sequence[Run], name: str) -> None:
        self._name = name
        moment = attrgetter("crawled_at")
        crawls = [list(crawl) for _, crawl in groupby(sorted(runs, key=moment), moment)]
        self.finished = [crawl for crawl in crawls if any(run.finished for run in crawl)]
        self._unfinished = [crawl for crawl in crawls if not any(run.finished for run in crawl)]
        if not crawls:
            raise CrawlFileError(f"{name} is empty: it holds no records")
        if not self.finished:
            raise CrawlFileError(
                f"{name} holds no finished crawl: that of {as_time(crawls[-1][0].crawled_at)} "
                "failed, was stopped or is still running"
            )

    def last_of_each_job(self, until: datetime | None = None) -> list[Crawl]:
        chosen = []
        later_starts: set[str] = set()
        for crawl in reversed(self.finished):
            if until is None or crawl[0].crawled_at <= until:
                if later_starts.isdisjoint(starts := _starts(crawl)):
                    chosen.append(crawl)
                later_starts |= starts
        return chosen

    def before(self, crawl: Crawl) -> Iterator[Crawl]:
        """The earlier crawls of its job, the latest first."""
        starts = _starts(crawl)
        for other in reversed(self.finished):
            if other[0].crawled_at < crawl[0].crawled_at and starts & (theirs := _starts(other)):
                starts |= theirs
                yield other

    def job_of(self, crawled_at: datetime) -> list[Crawl]:
        """All the crawls of the job that began one at that time, the latest first."""
        starts = _starts(run for run in chain(*self.finished) if run.crawled_at == crawled_at)
        last = next(crawl for crawl in reversed(self.finished) if starts & _starts(crawl))
        return [last, *self.before(last)]

    def known_after(self, crawls: Sequence[Crawl]) -> Snapshot:
        """The last known state of each URL, once these crawls had ended."""
        runs = list(chain(*crawls))
        earlier = [other for crawl in crawls for other in self.before(crawl)]
        return Snapshot(runs, [run for run in runs if run.failure], earlier)

    def latest_to_audit(self, until: datetime | None = None) -> Snapshot:
        """The last crawl of each job. A site that it could not crawl is shown as it last was."""
        snapshot = Snapshot([], [])
        for crawl in self.last_of_each_job(until):
            wanted = _starts(crawl) - _starts(_sound(crawl))
            stand_ins: list[Run] = []
            for earlier in self.before(crawl) if wanted else ():
                found = [run for run in _sound(earlier) if start_key_of(run) in wanted]
                # A URL of a list is no site, and shows as it is.
                stand_ins += [run for run in found if run.records > 1]
                if not (wanted := wanted - _starts(found)):
                    break
            replaced = _starts(stand_ins)
            snapshot.runs.extend(stand_ins)
            for run in crawl:
                if start_key_of(run) not in replaced:
                    snapshot.runs.append(run)
                elif run.failure:
                    snapshot.failures.append(run)
        return snapshot

    def sides(self, crawls: Sequence[Crawl], since: datetime | None) -> tuple[Snapshot, Snapshot]:
        """What was known at that time, or one crawl earlier, and what is known after `crawls`."""
        pairs = []
        for crawl in crawls:
            if not (earlier := list(self.before(crawl))):
                continue
            if since:
                then = (each for each in (crawl, *earlier) if each[0].crawled_at <= since)
                pairs.append((next(then, earlier[-1]), crawl))
            else:
                # A crawl that read no page exits with 1, so `crawl && diff` has not told of it.
                alike = (each for each in earlier if _has_pages(each) or not _has_pages(crawl))
                pairs.append((next(alike, earlier[0]), crawl))
        if not pairs:
            raise CrawlFileError(
                f"{self._name} holds only one crawl of {crawls[0][0].start_url}"
                f"{' that finished' if self._unfinished else ''}: "
                "add another to it, or name two files"
            )
        old, new = zip(*pairs, strict=True)
        return self.known_after(old), self.known_after(new)

    def note_on_unfinished(self, snapshot: Snapshot, *, every_job: bool = True) -> str | None:
        """A sentence that names a later crawl which was passed over, if there is one."""
        finished_at = {
            start_key_of(run): run.crawled_at for crawl in self.finished for run in crawl
        }
        for crawl in reversed(self._unfinished):
            moment = crawl[0].crawled_at
            is_made_good = any(finished_at.get(start, moment) > moment for start in _starts(crawl))
            if moment > snapshot.crawled_at or (every_job and not is_made_good):
                return (
                    f"the crawl of {as_time(moment)} in {self._name} did not finish, "
                    f"so that of {as_time(snapshot.crawled_at)} is used"
                )
        return None
