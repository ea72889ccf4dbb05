"""Small operations on text that every source needs."""

from collections.abc import Iterable
from functools import lru_cache

from turbohtml import Element

from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.patterns import pattern
from meta_crawler.records.text import tidy as tidy

_NOT_ALPHANUMERIC = pattern(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_LONGEST_ELEMENT_TEXT = 5000


def text_of(element: Element) -> str:
    """An element's text as it is laid out, so that a line break separates two words."""
    text = element.text
    if len(text) < _LONGEST_ELEMENT_TEXT and element.select_one("br, div, p, h2, h3, dd"):
        text = element.to_text()
    return tidy(text[:_LONGEST_ELEMENT_TEXT])


@lru_cache(maxsize=32)
def squash(text: str) -> str:
    """Letters and digits alone, to compare texts whatever their case and punctuation."""
    # Bytes drop the usual spaces and marks several times faster than a pattern does.
    plain = text.casefold().encode().translate(None, _ASCII_MARKS).decode()
    return plain if plain.isalnum() else _NOT_ALPHANUMERIC.sub("", plain)


def distinct(values: Iterable[str | None]) -> list[str]:
    """The first spelling of each value, whatever its case, without the empty ones."""
    first: dict[str, str] = {}
    for value in values:
        if value:
            first.setdefault(value.casefold(), value)
            if len(first) == MAX_VALUES:
                break
    return list(first.values())
