"""The `audit` and `diff` commands."""

import argparse
import gc
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path

from meta_crawler.audit import json_output, report
from meta_crawler.audit.comparison import compare
from meta_crawler.audit.crawls import last_two_crawls, latest_crawl
from meta_crawler.audit.findings import Policy, find, policy_of
from meta_crawler.audit.pages import PageMaker
from meta_crawler.audit.rules import SEVERITIES, Thresholds
from meta_crawler.audit.sections import audit_sections, audit_summary, diff_sections, diff_summary
from meta_crawler.audit.shelf import temporary_shelf
from meta_crawler.audit.text_output import print_rules, print_sections
from meta_crawler.errors import OptionError
from meta_crawler.terminal.messages import ArgumentParser, printable


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Records hold no cycles, and looking for some among millions of objects is slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def audit(argv: list[str]) -> int:
    """1 if a finding is as grave as --fail-on, else 0."""
    parser = _parser("audit", "List what is wrong with the metadata in a crawl.")
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a crawl, or each worker's part of one"
    )
    parser.add_argument(
        "--fail-on", choices=SEVERITIES, help="exit with 1 on a finding this grave or graver"
    )
    parser.add_argument("--rules", action="store_true", help="list the rules and exit")
    arguments = parser.parse_intermixed_args(argv)
    policy = _policy(arguments)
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
    _mention_report(arguments.html)
    failing = SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1] if arguments.fail_on else ()
    return int(any(rule.severity in failing for rule in findings))


@_without_cycle_collection()
def diff(argv: list[str]) -> int:
    """1 if anything changed, else 0."""
    parser = _parser("diff", "Show what changed between two crawls. Exits with 1 if anything did.")
    parser.add_argument(
        "old", type=Path, metavar="OLD", help="the earlier crawl, or alone a file that holds both"
    )
    parser.add_argument("new", nargs="?", type=Path, metavar="NEW", help="the later crawl")
    _add_list(
        parser, "--ignore", "FIELDS", "fields not to compare, such as og:image or '*modified*'"
    )
    arguments = parser.parse_intermixed_args(argv)
    policy = _policy(arguments)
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
        _mention_report(arguments.html)
    return int(comparison.has_news)


def _parser(command: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(prog=f"meta-crawler {command}", description=description)
    parser.add_argument("--html", type=Path, metavar="PATH", help="also write a report to PATH")
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")
    parser.add_argument("--all", action="store_true", help="list every page on a terminal too")
    _add_list(parser, "--disable", "RULES", "rules to switch off, such as noindex or 'og-*'")
    group = parser.add_argument_group("thresholds")
    for threshold in fields(Thresholds):
        group.add_argument(
            f"--{threshold.name.replace('_', '-')}",
            type=_number(int if threshold.type is int else float),
            default=threshold.default,
            metavar="N",
            help=f"{threshold.metadata['meaning']} (default %(default)s)",
        )
    return parser


def _add_list(parser: ArgumentParser, flag: str, metavar: str, meaning: str) -> None:
    def split(text: str) -> list[str]:
        return [name.strip() for name in text.split(",") if name.strip()]

    parser.add_argument(
        flag, action="extend", type=split, default=[], metavar=metavar, help=meaning
    )


def _number(kind: type[float]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if 0 <= (number := kind(text)) < math.inf:
                return number
        except ValueError:
            pass
        whole = "whole " if kind is int else ""
        raise argparse.ArgumentTypeError(f"{text!r} is not a {whole}number of 0 or more")

    return parse


def _policy(arguments: argparse.Namespace) -> Policy:
    values = {
        threshold.name: getattr(arguments, threshold.name) for threshold in fields(Thresholds)
    }
    for name in ("title", "description"):
        if (least := values[f"{name}_min"]) > (most := values[f"{name}_max"]):
            raise OptionError(f"--{name}-min ({least}) is above --{name}-max ({most})")
    return policy_of(Thresholds(**values), arguments.disable)


def _mention_report(path: Path | None) -> None:
    if path:
        sys.stdout.flush()
        print(f"Report: {printable(str(path))}", file=sys.stderr)
