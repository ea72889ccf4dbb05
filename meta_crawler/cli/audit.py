"""`meta-crawler audit`."""

import sys
from typing import Any

from meta_crawler.api.audits.audit import run_audit
from meta_crawler.api.audits.options import AUDIT_OPTIONS, AuditOptions
from meta_crawler.api.audits.project import project_in
from meta_crawler.auditing.output import json_output, text_output
from meta_crawler.cli.arguments import (
    ArgumentParser,
    add_project_file,
    add_settings,
    given_options,
    given_project_file,
)
from meta_crawler.cli.audit_arguments import add_table, mention
from meta_crawler.cli.crawl import add_crawl_arguments, given_for_a_crawl
from meta_crawler.options.table import read_values


def run(argv: list[str]) -> int:
    """1 if a finding is as grave as --fail-on, else 0."""
    arguments = _parser().parse_intermixed_args(argv)
    given = given_options(arguments, AUDIT_OPTIONS)
    if arguments.rules:
        _list_rules(given | {"config": given_project_file(arguments)})
        return 0
    given |= given_for_a_crawl(arguments)
    with run_audit(arguments.files, given, owns_process=True) as result:
        options = result.options
        mention(result.note_on_unfinished)
        is_text = options.printed_format in (None, "text")
        for line in result.not_run if is_text and not arguments.quiet else ():
            mention(line)
        # The formats for CI have no place for these.
        if options.printed_format not in (None, "text", "json") and not arguments.quiet:
            for line in result.notes_on_ignores:
                mention(line)
        mention(f"Report: {options.html}" if options.html else None)
        return int(result.failed)


def _list_rules(given: dict[str, Any]) -> None:
    if project := project_in(given, is_command=True):
        given = project.for_the_rules(given)
    options = AuditOptions(**read_values(given, AUDIT_OPTIONS, AUDIT_OPTIONS))
    output = json_output if options.printed_format == "json" else text_output
    output.write_rules(options.rule_set(project.rules if project else None).rules, sys.stdout)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("meta-crawler audit", description="List what is wrong with a site.")
    parser.usage = "%(prog)s [SITE ...] [options]"
    parser.add_argument(
        "files",
        nargs="*",
        metavar="SITE",
        help="a URL to crawl, a build folder, a saved page, or a crawl's file or files",
    )
    parser.add_argument("--url", help="where the folder or the saved page is served")
    add_project_file(parser)
    add_table(parser, AUDIT_OPTIONS)
    parser.add_argument("--rules", action="store_true", help="list the rules and exit")
    crawling = parser.add_argument_group("for a URL or a folder")
    add_crawl_arguments(crawling)
    add_settings(crawling)
    return parser
