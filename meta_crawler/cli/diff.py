"""`meta-crawler diff`."""

import argparse

from meta_crawler.api.audits.diff import run_diff
from meta_crawler.api.audits.diff_options import DEFINING_OPTIONS, DIFF_OPTIONS
from meta_crawler.cli.arguments import (
    ArgumentParser,
    add_project_file,
    given_options,
    given_project_file,
)
from meta_crawler.cli.audit_arguments import add_table, mention


def run(argv: list[str]) -> int:
    """1 if anything changed, else 0."""
    arguments = _parser().parse_intermixed_args(argv)
    files = [name for name in (arguments.old, arguments.new) if name]
    given = given_options(arguments, DIFF_OPTIONS) | {"config": given_project_file(arguments)}
    with run_diff(files, given, owns_process=True, flags=comparing_flags(arguments)) as changes:
        for line in changes.notes:
            mention(line)
        if changes.has_changes and changes.report:
            mention(f"Report: {changes.report}")
        return int(changes.has_changes)


def comparing_flags(arguments: argparse.Namespace) -> list[str]:
    """The given flags that decide what counts as a change."""
    flags = ["--no-config"] if arguments.no_config else []
    for name, value in given_options(arguments, DEFINING_OPTIONS).items():
        for each in value if isinstance(value, list) else [value]:
            flags += [f"--{name.replace('_', '-')}", str(each)]
    return flags


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "meta-crawler diff",
        description="Show what changed between two crawls. Exits with 1 if anything did.",
    )
    parser.add_argument(
        "old", nargs="?", metavar="OLD", help="the earlier crawl, or alone a file that holds both"
    )
    parser.add_argument("new", nargs="?", metavar="NEW", help="the later crawl")
    add_project_file(parser)
    add_table(parser, DIFF_OPTIONS)
    return parser
