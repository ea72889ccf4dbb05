"""`meta-crawler audit`."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from meta_crawler.auditing.baseline import not_in_baseline, read_baseline
from meta_crawler.auditing.damage import naming_damage
from meta_crawler.auditing.findings import Audit, Findings
from meta_crawler.auditing.nights import Timeline
from meta_crawler.auditing.output import csv_output, json_output
from meta_crawler.auditing.output.text_output import print_rules, print_sections
from meta_crawler.auditing.redirect_map import Move, outcomes, read_redirect_map
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.rules import SEVERITIES
from meta_crawler.auditing.sections import audit_sections, audit_summary
from meta_crawler.cli.arguments import ArgumentParser, file_named
from meta_crawler.cli.audit_arguments import (
    audit_parser,
    check_outputs,
    chosen_rules,
    mention,
    without_cycle_collection,
)
from meta_crawler.cli.audit_crawl import (
    add_crawling_arguments,
    asks_for_a_crawl,
    crawled,
    followed,
    static_host,
)
from meta_crawler.cli.audit_pages import crawl_files, is_html_file, traits_of
from meta_crawler.options.table import OPTIONS, read_values
from meta_crawler.records.site_file.history import open_history
from meta_crawler.terminal.messages import counted


def run(argv: list[str]) -> int:
    """1 if a finding is as grave as --fail-on, else 0."""
    parser = _parser()
    arguments = parser.parse_intermixed_args(argv)
    rule_set = chosen_rules(arguments)
    if arguments.rules:
        (json_output.print_rules if arguments.json else print_rules)(rule_set.rules)
        return 0
    is_crawl = asks_for_a_crawl(arguments)
    if not (arguments.files or is_crawl or arguments.redirect_map):
        parser.error("name the site, the folder or the crawl to audit")
    check_outputs(arguments, _inputs(arguments))
    known = read_baseline(file_named(arguments.baseline)) if arguments.baseline else None
    moves = _moves(arguments, is_crawl=is_crawl)

    with _audited(arguments, rule_set, moves, is_crawl=is_crawl) as audit:
        counting = audit.findings if known is None else not_in_baseline(audit.findings, known)
        _put_out(audit, counting, arguments)
        failing = SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1] if arguments.fail_on else ()
        return int(any(rule.severity in failing for rule in counting.counts))


@contextmanager
def _audited(
    arguments: argparse.Namespace, rule_set: RuleSet, moves: list[Move], *, is_crawl: bool
) -> Iterator[Audit]:
    with ExitStack() as stack:
        if is_crawl:
            paths = [stack.enter_context(crawled(arguments, whole_records=bool(arguments.html)))]
        else:
            paths = stack.enter_context(crawl_files(arguments))
        if moves:
            moved = stack.enter_context(followed([move.typed for move in moves], arguments))
            if not paths:
                of_map = [rule for rule in rule_set.rules if rule.needs == "--redirect-map"]
                paths, rule_set = [moved], replace(rule_set, rules=of_map)
        stack.enter_context(without_cycle_collection())
        history = stack.enter_context(open_history(paths))
        stack.enter_context(naming_damage(history))
        timeline = Timeline(history.runs, " and ".join(map(str, paths)))
        night = timeline.latest_to_audit()
        mention(timeline.note_on_unfinished(night))
        audit = Audit(history, "new", night, rule_set)
        if moves:
            audit.add_moves(outcomes(moves, moved))
        yield audit.check()


def _inputs(arguments: argparse.Namespace) -> list[Path]:
    names = [*arguments.files, arguments.baseline, arguments.redirect_map, arguments.url_file]
    return [Path(name) for name in names if name and "://" not in name]


def _moves(arguments: argparse.Namespace, *, is_crawl: bool) -> list[Move]:
    if not arguments.redirect_map:
        return []
    site = arguments.url or (arguments.files[0] if is_crawl and arguments.files else None)
    is_site = site and not Path(site).is_dir()
    base = read_values({"url": site}, OPTIONS)["url"][0].url if is_site else None
    return read_redirect_map(file_named(arguments.redirect_map), base)


def _parser() -> ArgumentParser:
    parser = audit_parser("audit", "List what is wrong with a site.")
    parser.usage = "%(prog)s SITE ... [options]"
    parser.add_argument(
        "files",
        nargs="*",
        metavar="SITE",
        help="a URL to crawl, a build folder, a saved page, or a crawl's file or files",
    )
    parser.add_argument("--url", help="where the folder or the saved page is served")
    parser.add_argument(
        "--csv", type=file_named, metavar="PATH", help="also write the findings as CSV"
    )
    parser.add_argument(
        "--pages-csv", type=file_named, metavar="PATH", help="also write a row for each URL as CSV"
    )
    parser.add_argument(
        "--fail-on", choices=SEVERITIES, help="exit with 1 on a finding this grave or graver"
    )
    parser.add_argument(
        "--baseline",
        metavar="PATH",
        help="an earlier audit --json, whose findings do not count for --fail-on",
    )
    parser.add_argument(
        "--redirect-map", metavar="PATH", help="a table of old and new URLs to check"
    )
    parser.add_argument("--rules", action="store_true", help="list the rules and exit")
    add_crawling_arguments(parser)
    return parser


def _put_out(audit: Audit, counting: Findings, arguments: argparse.Namespace) -> None:
    if arguments.csv:
        csv_output.write_findings(arguments.csv, audit.findings)
    if arguments.pages_csv:
        csv_output.write_pages(arguments.pages_csv, audit)
    if arguments.html:
        _write_report(audit, arguments)
    if arguments.json:
        json_output.print_audit(audit)
    else:
        of_pages = bool(arguments.files) and all(map(is_html_file, arguments.files))
        summary = audit_summary(counting, audit.page_count)
        remarks = list(traits_of(audit)) if of_pages else []
        if known := sum(audit.findings.totals().values()) - sum(counting.totals().values()):
            remarks.append(f"Left out: {counted(known, 'finding')} in the baseline")
        print_sections(audit_sections(counting), summary, remarks, everything=arguments.all)
        if not of_pages and (rules := ", ".join(rule.id for rule in audit.skipped)):
            mention(f"Not run, as they need a site file (-O site.duckdb): {rules}")
        if asks_for_a_crawl(arguments) and not (arguments.check_images or arguments.quiet):
            mention("Not run, as they need --check-images: the rules on social images' files")
    mention(arguments.html and f"Report: {arguments.html}")


def _write_report(audit: Audit, arguments: argparse.Namespace) -> None:
    from meta_crawler.auditing.report import pictures, write

    # An audit of a file makes no requests.
    source: pictures.PictureSource | None = None
    if host := static_host(arguments):
        source = partial(pictures.in_folder, host.file_at)
    elif asks_for_a_crawl(arguments):
        source = partial(pictures.on_private_site, next(iter(audit.night.starts)))
    write(arguments.html, audit, pictures=source)
