"""The flags that the commands share, made from the table of options."""

import argparse
import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, NoReturn

from meta_crawler.errors import OptionError
from meta_crawler.options import parsers
from meta_crawler.options.project_file.document import (
    NAME,
    ProjectFile,
    find_project_file,
    named_project_file,
)
from meta_crawler.options.table import OPTIONS, WORD_LISTS, Table, read_values

# A parser, or a group of its flags.
Flags = argparse._ActionsContainer


class ArgumentParser(argparse.ArgumentParser):
    """Raises OptionError for a bad command line, so that it is reported like any bad option."""

    def _parse_optional(self, word: str) -> Any:
        """`-:jsonl` is a feed on standard output, not a flag."""
        return None if word.startswith("-:") else super()._parse_optional(word)

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"unrecognized arguments: (--[\w-]+)", message):
            flags = re.findall(r"--[\w-]+", self.format_help())
            if meant := get_close_matches(unknown[1], flags, n=1):
                raise OptionError(f"unknown option {unknown[1]}: did you mean {meant[0]}?")
        raise OptionError(f"{message} (see {self.prog} --help)")


def new_parser(prog: str, description: str, epilog: str | None = None) -> ArgumentParser:
    parser = ArgumentParser(
        prog,
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add_settings(parser)
    return parser


def add_settings(parser: Flags) -> None:
    parser.add_argument(
        "-s",
        "--set",
        dest="settings",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a Scrapy setting, such as USER_AGENT",
    )


def add_options(parser: Flags, names: Iterable[str], table: Table = OPTIONS) -> None:
    for name in names:
        option = table[name].metadata
        flags = [f"--{name.replace('_', '-')}"]
        how: dict[str, Any] = {"help": option["meaning"].replace("`", ""), **option.get("flag", {})}
        if how.get("metavar") == "N":
            how["help"] += f" (default {table[name].default})"
        if option["read"] is parsers.flag:
            how["action"] = argparse.BooleanOptionalAction
        elif option["read"] in (*WORD_LISTS, parsers.selectors):
            how["action"] = "append"
        parser.add_argument(*flags, **how)


def given_options(arguments: argparse.Namespace, table: Table = OPTIONS) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in table}
    for name, repeats in given.items():
        if isinstance(repeats, list) and len(repeats) == 1:
            given[name] = repeats[0]
        elif repeats and table[name].metadata["read"] in WORD_LISTS:
            given[name] = [
                word for each in repeats for word in read_values({name: each}, table, table)[name]
            ]
    return {name: value for name, value in given.items() if value not in (None, [])}


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    if not all("=" in pair for pair in arguments.settings):
        raise OptionError("-s takes NAME=VALUE")
    return dict(pair.split("=", 1) for pair in arguments.settings)


def add_project_file(parser: Flags) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--config", metavar="PATH", help=f"the project file; by default, this folder's {NAME}"
    )
    choice.add_argument("--no-config", action="store_true", help="read no project file")


def given_project_file(arguments: argparse.Namespace) -> ProjectFile | None:
    if arguments.config is None and not arguments.no_config:
        return find_project_file()
    return named_project_file(arguments.config)
