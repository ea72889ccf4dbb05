"""`meta-crawler audit`."""

from contextlib import nullcontext
from pathlib import Path

from meta_crawler.audit import json_output, report
from meta_crawler.audit.crawls import latest_crawl
from meta_crawler.audit.findings import find
from meta_crawler.audit.pages import PageMaker
from meta_crawler.audit.rules import SEVERITIES
from meta_crawler.audit.sections import audit_sections, audit_summary
from meta_crawler.audit.shelf import temporary_shelf
from meta_crawler.audit.text_output import print_rules, print_sections
from meta_crawler.cli.audit_arguments import (
    audit_parser,
    chosen_policy,
    mention_report,
    without_cycle_collection,
)


@without_cycle_collection()
def run(argv: list[str]) -> int:
    """1 if a finding is as grave as --fail-on, else 0."""
    parser = audit_parser("audit", "List what is wrong with the metadata in a crawl.")
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a crawl, or each worker's part of one"
    )
    parser.add_argument(
        "--fail-on", choices=SEVERITIES, help="exit with 1 on a finding this grave or graver"
    )
    parser.add_argument("--rules", action="store_true", help="list the rules and exit")
    arguments = parser.parse_intermixed_args(argv)
    policy = chosen_policy(arguments)
    if arguments.rules:
        (json_output.print_rules if arguments.json else print_rules)(policy.rules)
        return 0
    if not arguments.files:
        parser.error("name the crawl to audit")
    if arguments.html:
        report.check_target(arguments.html, arguments.files)

    with temporary_shelf() if arguments.html else nullcontext() as shelf:
        crawl = latest_crawl(arguments.files, PageMaker(policy.thresholds, shelf))
        findings = find(crawl, policy)
        if shelf:
            report.write(arguments.html, crawl, findings, shelf)
    if arguments.json:
        json_output.print_audit(crawl, findings)
    else:
        summary = audit_summary(findings, len(crawl.pages))
        print_sections(audit_sections(findings), summary, everything=arguments.all)
    mention_report(arguments.html)
    failing = SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1] if arguments.fail_on else ()
    return int(any(rule.severity in failing for rule in findings))
