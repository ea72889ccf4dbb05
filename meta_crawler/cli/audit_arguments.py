"""What the commands that run the rules share."""

import sys
from dataclasses import fields

from meta_crawler.auditing.rules import Thresholds
from meta_crawler.cli.arguments import ArgumentParser, add_options
from meta_crawler.options.table import Table
from meta_crawler.terminal.messages import printable


def add_table(parser: ArgumentParser, table: Table) -> None:
    """A flag for each option, with the thresholds under a heading of their own."""
    thresholds = [each.name for each in fields(Thresholds)]
    add_options(parser, [name for name in table if name not in thresholds], table)
    add_options(parser.add_argument_group("thresholds"), thresholds, table)


def mention(line: str | None) -> None:
    if line:
        sys.stdout.flush()
        print(printable(line), file=sys.stderr)
