"""What every command needs to talk to a person."""

import argparse
import re
import sys
from difflib import get_close_matches
from typing import NoReturn

from meta_crawler.errors import OptionError
from meta_crawler.net.urls import without_credentials

# Control codes, line separators, lone surrogates, and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would obey spelt out instead."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def print_error(error: object) -> None:
    print(f"error: {printable(without_credentials(str(error)))}", file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class ArgumentParser(argparse.ArgumentParser):
    """Raises OptionError for a bad command line, so that it is reported like any bad option."""

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"unrecognized arguments: (--[\w-]+)", message):
            flags = re.findall(r"--[\w-]+", self.format_help())
            if meant := get_close_matches(unknown[1], flags, n=1):
                raise OptionError(f"unknown option {unknown[1]}: did you mean {meant[0]}?")
        raise OptionError(f"{message} (see {self.prog} --help)")
