"""Choose, from files that may hold many nights of several jobs, what to audit or compare.

A job has no name in a file: two crawls are of one job if they have a start URL in common.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from meta_crawler.auditing.wording import as_time
from meta_crawler.errors import CrawlFileError
from meta_crawler.net.urls import page_key
from meta_crawler.records.site_file.history import Run


@dataclass(frozen=True)
class Snapshot:
    """A side of a diff, or what is audited.

    A start URL that could not be crawled is in `failures`. `runs` then has it as it was on the
    last night that it could; if there was none, its key is in `never_read`.
    """

    runs: list[Run]
    failures: list[Run]
    never_read: set[str]

    @property
    def starts(self) -> dict[str, datetime]:
        return {run.start_url: run.crawled_at for run in (*self.failures, *self.runs)}

    @property
    def crawled_at(self) -> datetime:
        return max(run.crawled_at for run in (*self.failures, *self.runs))


def start_key_of(run: Run) -> str:
    return page_key(run.start_url) or run.start_url


def site_key_of(run: Run) -> str:
    return start_key_of(run).partition("/")[0]


def _starts(runs: Iterable[Run]) -> set[str]:
    return set(map(start_key_of, runs))


def _sound(crawl: list[Run]) -> list[Run]:
    """The runs that saw all that their start URLs lead to."""
    down = {site_key_of(run) for run in crawl if run.failure_code == "site_down"}
    return [run for run in crawl if not (run.failure or (down and site_key_of(run) in down))]


class Timeline:
    """The crawls in `runs`, each as a list of its runs. `name` says where they come from."""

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

    def latest(self) -> Snapshot:
        """The last crawl of each job."""
        return self._night(self._last_of_each_job(None))

    def latest_to_audit(self, until: datetime | None = None) -> Snapshot:
        """Like `latest`, but a failure shows as it is unless a whole site is known from before."""
        crawls = self._last_of_each_job(until)
        night = self._night(crawls)
        tonight = {run for crawl in crawls for run in crawl}
        earlier = [run for run in night.runs if run not in tonight and run.records > 1]
        replaced = _starts(earlier)
        runs = [run for crawl in crawls for run in crawl if start_key_of(run) not in replaced]
        failures = [run for run in night.failures if start_key_of(run) in replaced]
        return Snapshot(earlier + runs, failures, set())

    def last_two(self, *, every_job: bool) -> tuple[Snapshot, Snapshot]:
        """The last crawl, or that of every job, and what its job found the time before."""
        last = self._last_of_each_job(None) if every_job else self.finished[-1:]
        pairs = [(before, crawl) for crawl in last if (before := self._baseline(crawl))]
        if not pairs:
            raise CrawlFileError(
                f"{self._name} holds only one crawl of {last[0][0].start_url}"
                f"{' that finished' if self._unfinished else ''}: "
                "add another to it, or name two files"
            )
        return self._night([old for old, _ in pairs]), self._night([new for _, new in pairs])

    def read_until(self, moment: datetime) -> list[Run]:
        """The runs up to then whose pages may be believed."""
        return [
            run for crawl in self.finished if crawl[0].crawled_at <= moment for run in _sound(crawl)
        ]

    def note_on_unfinished(self, night: Snapshot, *, every_job: bool = True) -> str | None:
        """Says so if a later crawl was passed over."""
        finished_at = {
            start_key_of(run): run.crawled_at for crawl in self.finished for run in crawl
        }
        for crawl in reversed(self._unfinished):
            moment = crawl[0].crawled_at
            is_made_good = any(finished_at.get(start, moment) > moment for start in _starts(crawl))
            if moment > night.crawled_at or (every_job and not is_made_good):
                return (
                    f"the crawl of {as_time(moment)} in {self._name} did not finish, "
                    f"so that of {as_time(night.crawled_at)} is used"
                )
        return None

    def _last_of_each_job(self, until: datetime | None) -> list[list[Run]]:
        chosen = []
        later_starts: set[str] = set()
        for crawl in reversed(self.finished):
            if until is None or crawl[0].crawled_at <= until:
                if later_starts.isdisjoint(starts := _starts(crawl)):
                    chosen.append(crawl)
                later_starts |= starts
        return chosen

    def _baseline(self, crawl: list[Run]) -> list[Run] | None:
        """A crawl that read no page exits with 1, so cron ran no diff and its news is untold."""
        earlier = previous = self._before(crawl)
        while earlier and not any(run.readable for run in earlier):
            earlier = self._before(earlier)
        return earlier if earlier and any(run.readable for run in crawl) else previous

    def _before(self, crawl: list[Run]) -> list[Run] | None:
        return self._predecessors[crawl[0].crawled_at]

    @cached_property
    def _predecessors(self) -> dict[datetime, list[Run] | None]:
        """For each finished crawl, the last one before it of the same job."""
        found: dict[datetime, list[Run] | None] = {}
        last_place: dict[str, int] = {}
        for place, crawl in enumerate(self.finished):
            starts = _starts(crawl)
            before = max(last_place.get(start, -1) for start in starts)
            found[crawl[0].crawled_at] = self.finished[before] if before >= 0 else None
            last_place |= dict.fromkeys(starts, place)
        return found

    def _night(self, crawls: list[list[Run]]) -> Snapshot:
        night = Snapshot([], [run for crawl in crawls for run in crawl if run.failure], set())
        for crawl in crawls:
            wanted = _starts(crawl)
            earlier: list[Run] | None = crawl
            while wanted and earlier:
                found = [run for run in _sound(earlier) if start_key_of(run) in wanted]
                night.runs.extend(found)
                wanted -= _starts(found)
                earlier = self._before(earlier)
            night.never_read.update(wanted)
        return night
