"""`meta-crawler diff`."""

import argparse
import sys
from dataclasses import dataclass, fields
from pathlib import Path

from meta_crawler.api.audits.audit import without_cycle_collection
from meta_crawler.api.audits.options import CommonOptions, option
from meta_crawler.auditing.damage import naming_damage
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.diff.sections import diff_sections, diff_summary
from meta_crawler.auditing.findings import Audit
from meta_crawler.auditing.output import json_output
from meta_crawler.auditing.output.files import whole_file
from meta_crawler.auditing.output.text_output import write_sections
from meta_crawler.auditing.timeline import Snapshot, Timeline
from meta_crawler.cli.arguments import ArgumentParser, given_options
from meta_crawler.cli.audit_arguments import add_table, mention
from meta_crawler.options import parsers
from meta_crawler.options.parsers import file_named
from meta_crawler.options.table import read_values
from meta_crawler.records.site_file.history import History, open_history


@dataclass(frozen=True)
class DiffOptions(CommonOptions):
    ignore: tuple[str, ...] = option(
        parsers.words,
        (),
        "fields not to compare, such as og:image or '*modified*'",
        metavar="FIELDS",
    )


DIFF_OPTIONS = {each.name: each for each in fields(DiffOptions)}


@without_cycle_collection()
def run(argv: list[str]) -> int:
    """1 if anything changed, else 0."""
    arguments = _parser().parse_intermixed_args(argv)
    given = given_options(arguments, DIFF_OPTIONS)
    options = DiffOptions(**read_values(given, DIFF_OPTIONS, DIFF_OPTIONS))
    rule_set = options.rule_set()
    files = [file_named(name) for name in (arguments.old, arguments.new) if name]
    options.files_to_write(files)

    with open_history(files, apart=True) as history, naming_damage(history):
        timeline, old, new = _nights(history, files, every_job=arguments.every_job)
        comparison = Comparison(
            Audit(history, "old", old, rule_set),
            Audit(history, "new", new, rule_set),
            timeline.read_until(old.crawled_at),
            list(options.ignore),
            whole=bool(arguments.html),
        )
        if options.html:
            from meta_crawler.auditing import report

            with whole_file(options.html) as file:
                report.write_comparison(comparison, file)
        if arguments.json:
            json_output.write_comparison(comparison, sys.stdout)
        elif comparison.has_news:
            summary = diff_summary(comparison)
            write_sections(sys.stdout, diff_sections(comparison), summary, everything=options.all)
        if comparison.has_news:
            mention(arguments.html and f"Report: {arguments.html}")
        return int(comparison.has_news)


def _parser() -> argparse.ArgumentParser:
    parser = ArgumentParser(
        "meta-crawler diff",
        description="Show what changed between two crawls. Exits with 1 if anything did.",
    )
    parser.add_argument(
        "old", metavar="OLD", help="the earlier crawl, or alone a file that holds both"
    )
    parser.add_argument("new", nargs="?", metavar="NEW", help="the later crawl")
    add_table(parser, DIFF_OPTIONS)
    parser.add_argument(
        "--every-job",
        action="store_true",
        help="in one file that several jobs share, compare the last two crawls of each",
    )
    return parser


def _nights(
    history: History, files: list[Path], *, every_job: bool
) -> tuple[Timeline, Snapshot, Snapshot]:
    """The timeline that the old night is in, the old night and the new."""
    timelines = [
        Timeline([run for run in history.runs if place in run.files], str(path))
        for place, path in enumerate(files)
    ]
    if len(timelines) == 1:
        old, new = timelines[0].last_two(every_job=every_job)
        mention(timelines[0].note_on_unfinished(new, every_job=every_job))
    else:
        old, new = (timeline.latest() for timeline in timelines)
        for timeline, night in zip(timelines, (old, new), strict=True):
            mention(timeline.note_on_unfinished(night))
    return timelines[0], old, new
