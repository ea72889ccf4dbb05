"""Compare two crawls."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO, TypeVar, Unpack

from meta_crawler.api.audits.audit import without_cycle_collection
from meta_crawler.api.audits.diff_options import (
    DIFF_OPTIONS,
    ChangeOptions,
    DiffKeywords,
    DiffOptions,
)
from meta_crawler.api.audits.options import FileName
from meta_crawler.api.audits.project import project_in
from meta_crawler.api.audits.result import Result
from meta_crawler.auditing.assessment import on_checks_not_run
from meta_crawler.auditing.damage import naming_damage
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.diff.json_lists import LISTS
from meta_crawler.auditing.diff.outputs import WRITERS, Changes
from meta_crawler.auditing.output.files import check_target, whole_file
from meta_crawler.auditing.output.formats import FORMATS
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.timeline import Snapshot, Timeline
from meta_crawler.errors import OptionError
from meta_crawler.options.parsers import file_named
from meta_crawler.options.table import read_values
from meta_crawler.records.site_file.history import History, open_history

Items = list[dict[str, Any]]


class DiffResult(Result):
    """What changed. Its lists are those of `diff --json`, and `sql` queries the later crawl."""

    def __init__(
        self, resources: ExitStack, changes: Changes, inputs: Sequence[Path], notes: Sequence[str]
    ) -> None:
        super().__init__(resources, changes.comparison.new)
        self._changes = changes
        self._inputs = inputs
        # A sentence for each crawl that was passed over, as it did not finish, and for each
        # check that the later one holds too little for.
        self.notes = list(notes)
        # The report that was asked for, by a keyword or by the project file.
        self.report: Path | None = None

    @cached_property
    def causes(self) -> Items:
        """The changes by their causes, gravest first, down to `severity`."""
        with self._reading():
            return [cause.as_json() for cause in self._changes.causes]

    @property
    def has_changes(self) -> bool:
        """Whether there is a cause, and so whether the command exits with 1."""
        return bool(self.causes)

    @property
    def warnings(self) -> list[str]:
        """What the later crawl is known to have missed."""
        return self._changes.warnings

    @cached_property
    def gone(self) -> Items:
        """Pages that now answer 404 or 410, or are among many that redirect to one page."""
        return self._list("gone")

    @cached_property
    def moved(self) -> Items:
        """Pages that now redirect, each with `url`, `to` and `status`."""
        return self._list("moved")

    @cached_property
    def changed(self) -> Items:
        """Each value that changed, with `url`, `field`, `old` and `new`."""
        return self._list("changed")

    @cached_property
    def added(self) -> Items:
        """Pages that are new, or are reached again."""
        return self._list("added")

    @cached_property
    def not_reached(self) -> Items:
        """Pages that nothing leads to any more, and those that moved."""
        return self._list("not_reached")

    @cached_property
    def not_compared(self) -> Items:
        """Pages of a site that could not be read before."""
        return self._list("not_compared")

    @cached_property
    def new_findings(self) -> Items:
        return self._list("new_findings")

    @cached_property
    def fixed_findings(self) -> Items:
        return self._list("fixed_findings")

    def write(self, format: str, to: FileName | TextIO) -> None:
        """Write the text, the JSON or the HTML report to a text stream, or whole to a file."""
        if format not in WRITERS:
            raise OptionError(f"format must be {' or '.join(WRITERS)}, not {format!r}")
        with self._reading(), ExitStack() as opened:
            if isinstance(to, str | os.PathLike):
                path = file_named(to)
                check_target(path, "the output", FORMATS[format].suffixes, self._inputs)
                to = opened.enter_context(whole_file(path))
            WRITERS[format](self._changes, to)

    def write_html(self, to: FileName | TextIO) -> None:
        """Write the report."""
        self.write("html", to)

    def _list(self, name: str) -> Items:
        with self._reading():
            return list(LISTS[name](comparison=self._changes.comparison))


R = TypeVar("R", bound=DiffResult)


def diff(
    old: FileName | None = None, new: FileName | None = None, **options: Unpack[DiffKeywords]
) -> DiffResult:
    """What changed between two crawls. Use the result in a `with` block, or `close()` it.

    `old` alone is a file that holds both; by default, the one that `config` has for `watch`. The
    keywords are the flags of `meta-crawler diff`. Raises OptionError or CrawlFileError.
    """
    return run_diff([name for name in (old, new) if name is not None], options)


def run_diff(
    names: Sequence[FileName],
    given: Mapping[str, Any],
    *,
    owns_process: bool = False,
    flags: Sequence[str] = (),
) -> DiffResult:
    """`diff`. A command that `owns_process` prints the text, and may tune the collector.

    Its `flags` are repeated in the command that lists everything.
    """
    given = dict(given)
    if project := project_in(given, is_command=owns_process):
        names, given = names or [project.site_file], project.for_diff(given)
    if not names:
        raise OptionError("name the crawls to compare, or one file that holds both")
    options = DiffOptions(**read_values(given, DIFF_OPTIONS, DIFF_OPTIONS))
    files = list(map(file_named, names))
    if options.since and len(files) > 1:
        raise OptionError("--since is for one file that holds many crawls")
    rule_set = options.rule_set(project.rules if project else None)
    options.files_to_write(files)
    with ExitStack() as stack:
        history = opened_history(stack, files, owns_process=owns_process)
        sides, notes = _sides(history, files, options)
        words = [*map(str, files), *(["--every-job"] if options.every_job else [])]
        words += ["--since", str(given["since"])] if options.since else []
        words += [*flags, *(project.flags if project else ())]
        changes = compare(history, sides, options, rule_set, words, owns_process=owns_process)
        notes += on_checks_not_run(changes.comparison.new)
        result = DiffResult(stack.pop_all(), changes, files, notes)
    return with_outputs_written(result, options, prints=owns_process)


def opened_history(stack: ExitStack, files: list[Path], *, owns_process: bool) -> History:
    if owns_process:
        stack.enter_context(without_cycle_collection())
    history = stack.enter_context(open_history(files, apart=True))
    stack.enter_context(naming_damage(history))
    return history


def compare(
    history: History,
    sides: tuple[Snapshot, Snapshot],
    options: ChangeOptions,
    rule_set: RuleSet,
    words: list[str] | None,
    *,
    owns_process: bool,
) -> Changes:
    """`words` are the arguments with which `diff` makes the same comparison, if it can."""
    # A caller may yet ask for the report or the findings.
    whole = bool(options.html) or not owns_process
    comparison = Comparison(history, sides, rule_set, options.ignore, whole=whole)
    in_full = shlex.join(["meta-crawler", "diff", *words, "--all"]) if words else None
    return Changes(comparison, options.severity or "info", options.all, in_full)


def with_outputs_written(result: R, options: ChangeOptions, *, prints: bool) -> R:
    with ExitStack() as on_failure:
        on_failure.callback(result.close)
        if options.html:
            result.write_html(options.html)
            result.report = options.html
        if options.json or prints:
            result.write("json" if options.json else "text", sys.stdout)
            sys.stdout.flush()
        on_failure.pop_all()
    return result


def _sides(
    history: History, files: list[Path], options: DiffOptions
) -> tuple[tuple[Snapshot, Snapshot], list[str]]:
    """The old side and the new, and the notes on crawls that were passed over."""
    timelines = [
        Timeline([run for run in history.runs if place in run.files], str(path))
        for place, path in enumerate(files)
    ]
    if len(timelines) > 1:
        old, new = (each.known_after(each.last_of_each_job()) for each in timelines)
        notes = [timelines[0].note_on_unfinished(old), timelines[1].note_on_unfinished(new)]
    else:
        [timeline] = timelines
        last = timeline.last_of_each_job() if options.every_job else timeline.finished[-1:]
        old, new = timeline.sides(last, options.since)
        notes = [timeline.note_on_unfinished(new, every_job=options.every_job)]
    return (old, new), [note for note in notes if note]
