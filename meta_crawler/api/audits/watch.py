"""Crawl into a site file, and tell what has changed since that was last told."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from meta_crawler.api.audits.diff import DiffResult, compare, opened_history, with_outputs_written
from meta_crawler.api.audits.diff_options import (
    DEFAULT_FILE,
    WATCH_OPTIONS,
    WatchKeywords,
    WatchOptions,
)
from meta_crawler.api.audits.project import project_in
from meta_crawler.api.audits.site_crawl import file_names, is_local_site_file, run_crawl
from meta_crawler.auditing.diff.outputs import Changes
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.timeline import Timeline
from meta_crawler.crawling.job import Job
from meta_crawler.errors import OptionError
from meta_crawler.options.table import OPTIONS, read_values
from meta_crawler.records.site_file import SUFFIX
from meta_crawler.records.site_file.history import History
from meta_crawler.records.site_file.retention import mark_as_told

_OF_THE_JOB = ("output", "overwrite_output", "settings", "quiet")
# What may differ between two nights' wordings of one warning: counts, and an example's path.
_PARTICULARS = re.compile(r"(?P<site>https?://[^/\s]+)\S*|\d[\d,.]*\d|\d|(?<=\w)s\b")


class WatchResult(DiffResult):
    """What changed since it was last told. It counts as told once the `with` block ends well."""

    def __init__(
        self,
        resources: ExitStack,
        changes: Changes,
        path: Path,
        new_warnings: list[str],
        remember: Callable[[], None],
    ) -> None:
        super().__init__(resources, changes, [path], ())
        # Those of `warnings` that were not told the time before.
        self.new_warnings = new_warnings
        self._remember = remember

    def __exit__(self, *error: object) -> None:
        self.close()
        if not any(error):
            self._remember()


def watch(url: str | Iterable[str] = (), **options: Unpack[WatchKeywords]) -> WatchResult:
    """Crawl, and give what changed since it was last told. Use the result in a `with` block.

    The keywords are the flags of `meta-crawler watch`. The crawl runs in a child process. Raises
    OptionError, CrawlFileError, or the error of a crawl that failed.
    """
    return run_watch({**options, "url": [url] if isinstance(url, str) else list(url)})


def run_watch(
    given: Mapping[str, Any], *, owns_process: bool = False, flags: Sequence[str] = ()
) -> WatchResult:
    """`watch`. A command that `owns_process` crawls in it, and prints the text.

    `flags` are those with which `diff` compares in the same way.
    """
    given = dict(given)
    if project := project_in(given, is_command=owns_process):
        given, flags = project.for_watch(given), [*flags, *project.flags]
    table = WATCH_OPTIONS | OPTIONS
    rest = {name: value for name, value in given.items() if name not in _OF_THE_JOB}
    values = read_values(rest, table, table)
    options = WatchOptions(**{name: values[name] for name in values if name in WATCH_OPTIONS})
    if not (values.get("url") or values.get("url_file")):
        raise OptionError("name the site to watch")
    if values.get("redis"):
        raise OptionError("watch needs the whole crawl in one site file, so it cannot use --redis")
    if given.get("overwrite_output"):
        raise OptionError("watch adds to its files each night: name them with -o")
    path, add_to = _site_file(file_names(given.get("output", ())))
    rule_set = options.rule_set(project.rules if project else None)
    options.files_to_write([path])

    job = Job(
        {name: value for name, value in rest.items() if name not in WATCH_OPTIONS and value != []},
        given.get("settings") or {},
        add_to,
        quiet=True,
        prints_report=False,
    )
    report = run_crawl(job, here=owns_process)
    if report.error:
        # They follow the error, which so can be a mail's subject.
        for line in report.lines():
            report.error.add_note(line)
        raise report.error
    with ExitStack() as stack:
        history = opened_history(stack, [path], owns_process=owns_process)
        result = _untold(stack, history, path, options, rule_set, flags, owns_process=owns_process)
    return with_outputs_written(result, options, prints=owns_process)


def _site_file(add_to: list[str]) -> tuple[Path, list[str]]:
    """The file that holds the history, and all the files to add to."""
    if any(name.startswith(("-:", "stdout:")) for name in add_to):
        raise OptionError("the changes go to standard output: give the records a file")
    if not (name := next(filter(is_local_site_file, add_to), None)):
        if any(each.endswith(SUFFIX) for each in add_to):
            raise OptionError("watch needs a local site file with the same name each night")
        name, add_to = DEFAULT_FILE, [DEFAULT_FILE, *add_to]
    return Path(name).expanduser(), add_to


def _untold(
    stack: ExitStack,
    history: History,
    path: Path,
    options: WatchOptions,
    rule_set: RuleSet,
    flags: Sequence[str],
    *,
    owns_process: bool,
) -> WatchResult:
    timeline = Timeline(history.runs, str(path))
    # A crawl that was resumed has the time at which it first began, and so may not be the latest.
    [(added_at,)] = history.db.execute(
        "SELECT arg_max(crawled_at, position) FROM stored.crawls"
    ).fetchall()
    job = timeline.job_of(added_at.replace(tzinfo=UTC))
    times = [crawl[0].crawled_at for crawl in job]
    told = _told(history)
    # On the first night, all counts as told.
    place = next((place for place, time in enumerate(times) if time in told), 0)
    sides = timeline.known_after([job[place]]), timeline.known_after(job[:1])
    since = times[place].isoformat(timespec="milliseconds").replace("+00:00", "Z")
    is_dropped = options.keep is not None and options.keep <= place
    words = None if is_dropped else [str(path), "--since", since, *flags]
    changes = compare(history, sides, options, rule_set, words, owns_process=owns_process)

    standing = {_gist(line): line for line in told.get(times[place], ())}
    new_warnings = [line for line in changes.warnings_beside_causes if _gist(line) not in standing]
    # A crawl that was cut short may not have come to what a warning is about.
    is_whole = "limit" not in changes.comparison.new.facts.cut_by
    warnings = ({} if is_whole else standing) | {_gist(line): line for line in changes.warnings}
    remember = partial(mark_as_told, path, times, list(warnings.values()), options.keep)
    return WatchResult(stack.pop_all(), changes, path, new_warnings, remember)


def _told(history: History) -> dict[datetime, list[str]]:
    """The crawls whose changes were told, each with its warnings."""
    rows = history.db.execute("SELECT crawled_at, warnings FROM stored.told").fetchall()
    return {moment.replace(tzinfo=UTC): lines or [] for moment, lines in rows if moment}


def _gist(warning: str) -> str:
    return _PARTICULARS.sub(lambda found: found["site"] or "", warning)
