"""`meta-crawler watch`."""

from meta_crawler.api.audits.diff_options import DEFAULT_FILE, WATCH_OPTIONS
from meta_crawler.api.audits.watch import run_watch
from meta_crawler.cli.arguments import (
    ArgumentParser,
    add_project_file,
    add_settings,
    given_options,
)
from meta_crawler.cli.audit_arguments import add_table, mention
from meta_crawler.cli.crawl import add_crawl_arguments, given_for_a_crawl
from meta_crawler.cli.diff import comparing_flags

_MOST_WARNINGS = 3


def run(argv: list[str]) -> int:
    """1 if anything changed, else 0."""
    arguments = _parser().parse_intermixed_args(argv)
    given = given_options(arguments, WATCH_OPTIONS) | given_for_a_crawl(arguments)
    with run_watch(given, owns_process=True, flags=comparing_flags(arguments)) as changes:
        for line in changes.new_warnings[:_MOST_WARNINGS]:
            mention(f"warning: {line}")
        if more := len(changes.new_warnings[_MOST_WARNINGS:]):
            mention(f"warning: and {more:,} more, which diff --json lists")
        if changes.has_changes and changes.report:
            mention(f"Report: {changes.report}")
        return int(changes.has_changes)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "meta-crawler watch",
        description=f"Crawl a site into a site file (-o, or else {DEFAULT_FILE}), and show what "
        "changed since it was last shown. Exits with 1 if anything did.",
    )
    parser.usage = "%(prog)s [URL ...] [-o FILE] [options]"
    parser.add_argument("url", nargs="*", metavar="URL", help="where to start")
    add_project_file(parser)
    add_table(parser, WATCH_OPTIONS)
    crawling = parser.add_argument_group("for the crawl")
    add_crawl_arguments(crawling)
    add_settings(crawling)
    return parser
