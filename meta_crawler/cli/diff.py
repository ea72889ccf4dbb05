"""`meta-crawler diff`."""

from pathlib import Path

from meta_crawler.audit import json_output, report
from meta_crawler.audit.comparison import compare
from meta_crawler.audit.crawls import last_two_crawls, latest_crawl
from meta_crawler.audit.pages import PageMaker
from meta_crawler.audit.sections import diff_sections, diff_summary
from meta_crawler.audit.shelf import temporary_shelf
from meta_crawler.audit.text_output import print_sections
from meta_crawler.cli.audit_arguments import (
    add_list,
    audit_parser,
    chosen_policy,
    mention_report,
    without_cycle_collection,
)


@without_cycle_collection()
def run(argv: list[str]) -> int:
    """1 if anything changed, else 0."""
    parser = audit_parser(
        "diff", "Show what changed between two crawls. Exits with 1 if anything did."
    )
    parser.add_argument(
        "old", type=Path, metavar="OLD", help="the earlier crawl, or alone a file that holds both"
    )
    parser.add_argument("new", nargs="?", type=Path, metavar="NEW", help="the later crawl")
    add_list(
        parser, "--ignore", "FIELDS", "fields not to compare, such as og:image or '*modified*'"
    )
    arguments = parser.parse_intermixed_args(argv)
    policy = chosen_policy(arguments)
    files = [path for path in (arguments.old, arguments.new) if path]
    if arguments.html:
        report.check_target(arguments.html, files)

    with temporary_shelf() as shelf:
        maker = PageMaker(policy.thresholds, shelf)
        if arguments.new:
            old, new = (latest_crawl([path], maker) for path in files)
        else:
            old, new = last_two_crawls(arguments.old, maker)
        comparison = compare(old, new, shelf, policy, arguments.ignore)
        if arguments.html:
            report.write(arguments.html, new, comparison.findings, shelf, comparison)
    if arguments.json:
        json_output.print_comparison(comparison)
    elif comparison.has_news:
        summary = diff_summary(comparison)
        print_sections(diff_sections(comparison), summary, everything=arguments.all)
    if comparison.has_news:
        mention_report(arguments.html)
    return int(comparison.has_news)
