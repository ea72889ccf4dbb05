"""`meta-crawler audit`."""

import sys

from meta_crawler.api.audits.audit import run_audit
from meta_crawler.api.audits.options import AUDIT_OPTIONS, AuditOptions
from meta_crawler.auditing.output import json_output, text_output
from meta_crawler.cli.arguments import (
    ArgumentParser,
    add_settings,
    given_options,
    given_settings,
)
from meta_crawler.cli.audit_arguments import add_table, mention
from meta_crawler.cli.crawl import add_crawl_arguments
from meta_crawler.options.table import read_values


def run(argv: list[str]) -> int:
    """1 if a finding is as grave as --fail-on, else 0."""
    arguments = _parser().parse_intermixed_args(argv)
    given = given_options(arguments, AUDIT_OPTIONS)
    options = AuditOptions(**read_values(given, AUDIT_OPTIONS, AUDIT_OPTIONS))
    printed = options.printed_format or "text"
    if arguments.rules:
        output = json_output if printed == "json" else text_output
        output.write_rules(options.rule_set().rules, sys.stdout)
        return 0
    given |= given_options(arguments) | {"format": printed, "settings": given_settings(arguments)}
    given |= {name: getattr(arguments, name) for name in ("output", "overwrite_output", "quiet")}
    with run_audit(arguments.files, given, owns_process=True) as result:
        mention(result.note_on_unfinished)
        for line in result.not_run if printed == "text" and not arguments.quiet else ():
            mention(line)
        mention(f"Report: {options.html}" if options.html else None)
        return int(result.failed)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("meta-crawler audit", description="List what is wrong with a site.")
    parser.usage = "%(prog)s SITE ... [options]"
    parser.add_argument(
        "files",
        nargs="*",
        metavar="SITE",
        help="a URL to crawl, a build folder, a saved page, or a crawl's file or files",
    )
    parser.add_argument("--url", help="where the folder or the saved page is served")
    add_table(parser, AUDIT_OPTIONS)
    parser.add_argument("--rules", action="store_true", help="list the rules and exit")
    crawling = parser.add_argument_group("for a URL or a folder")
    add_crawl_arguments(crawling)
    add_settings(crawling)
    return parser
