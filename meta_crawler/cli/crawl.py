"""`meta-crawler crawl`."""

import argparse
from typing import Any

from meta_crawler.cli.arguments import (
    Flags,
    add_options,
    add_project_file,
    given_options,
    given_project_file,
    given_settings,
    new_parser,
)
from meta_crawler.crawling.job import Job
from meta_crawler.options.project_file.document import ProjectFile
from meta_crawler.options.table import OPTIONS, read_values


def add_crawl_arguments(parser: Flags) -> None:
    for flags, meaning in (
        (("-o", "--output"), "add the records to FILE: .json, .jsonl, .csv or .duckdb"),
        (("-O", "--overwrite-output"), "replace FILE with the records"),
    ):
        parser.add_argument(*flags, action="append", default=[], metavar="FILE", help=meaning)
    parser.add_argument(
        "-q", "--quiet", action="store_true", default=None, help="show no progress or summary"
    )
    add_options(parser, [name for name in OPTIONS if name not in ("url", "config")])


def given_for_a_crawl(arguments: argparse.Namespace) -> dict[str, Any]:
    """The crawl's options, settings and outputs, and the project file as `config`."""
    given = given_options(arguments) | {"settings": given_settings(arguments)}
    given |= {name: getattr(arguments, name) for name in ("output", "overwrite_output", "quiet")}
    return given | {"config": given_project_file(arguments)}


def run(argv: list[str]) -> int:
    parser = new_parser(
        "meta-crawler crawl",
        "Crawl a site and write a record for each page, by default to standard output.",
    )
    parser.add_argument("url", nargs="*", metavar="URL", help="where to start")
    add_crawl_arguments(parser)
    add_project_file(parser)
    options = given_for_a_crawl(parser.parse_intermixed_args(argv))
    if file := options.pop("config"):
        options = _with_project_file(file, options)
    settings, quiet = options.pop("settings", {}), bool(options.pop("quiet", None))
    add_to, replace = options.pop("output", []), options.pop("overwrite_output", [])
    saves = read_values(options, OPTIONS).get("write_file") or "FEEDS" in settings
    add_to = add_to or ([] if saves or replace else ["-:json"])

    from meta_crawler.crawling import runner

    return runner.exit_status(runner.run_job(Job(options, settings, add_to, replace, quiet=quiet)))


def _with_project_file(file: ProjectFile, given: dict[str, Any]) -> dict[str, Any]:
    from meta_crawler.api.audits.project import Project
    from meta_crawler.options.project_file.sections import for_a_crawl

    # A mistake in any part of the file is better told now than after the crawl.
    Project(file, is_command=True, runs_rules=False)
    return for_a_crawl(file, given, with_outputs=True)
