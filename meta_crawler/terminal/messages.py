"""What every command needs to talk to a person."""

import re
import sys

from meta_crawler.net.urls import without_credentials

# Control codes, line separators, lone surrogates, and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would obey spelt out instead."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def print_error(error: object) -> None:
    for line in (f"error: {error}", *getattr(error, "__notes__", ())):
        print(printable(without_credentials(line)), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, longest: int) -> str:
    return f"{text[:longest]}…" if len(text) > longest else text
