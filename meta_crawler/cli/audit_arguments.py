"""What `audit` and `diff` share."""

import argparse
import gc
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from meta_crawler.auditing.output.files import check_target
from meta_crawler.auditing.rule_set import RuleSet, rule_set_of
from meta_crawler.auditing.rules import Thresholds
from meta_crawler.cli.arguments import ArgumentParser, file_named
from meta_crawler.errors import OptionError
from meta_crawler.terminal.messages import printable

_OUTPUTS = {"html": (".html", ".htm"), "csv": (".csv",), "pages_csv": (".csv",)}


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """Records hold no cycles, and looking for some among millions of objects is slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def audit_parser(command: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(prog=f"meta-crawler {command}", description=description)
    parser.add_argument(
        "--html", type=file_named, metavar="PATH", help="also write a report to PATH"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")
    parser.add_argument("--all", action="store_true", help="list every page of every finding")
    add_list(parser, "--disable", "RULES", "rules to switch off, such as noindex or 'og-*'")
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


def add_list(parser: ArgumentParser, flag: str, metavar: str, meaning: str) -> None:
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


def chosen_rules(arguments: argparse.Namespace) -> RuleSet:
    values = {
        threshold.name: getattr(arguments, threshold.name) for threshold in fields(Thresholds)
    }
    for name in ("title", "description"):
        if (least := values[f"{name}_min"]) > (most := values[f"{name}_max"]):
            raise OptionError(f"--{name}-min ({least}) is above --{name}-max ({most})")
    return rule_set_of(Thresholds(**values), arguments.disable)


def check_outputs(arguments: argparse.Namespace, inputs: list[Path]) -> None:
    taken: set[Path] = set()
    for name, suffixes in _OUTPUTS.items():
        if path := getattr(arguments, name, None):
            check_target(path, f"--{name.replace('_', '-')}", suffixes, inputs)
            if path.resolve() in taken:
                raise OptionError(f"{path} is named for two outputs")
            taken.add(path.resolve())


def mention(line: str | None) -> None:
    if line:
        sys.stdout.flush()
        print(printable(line), file=sys.stderr)
