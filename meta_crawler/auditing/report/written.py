"""Values as the page has them. A record holds them repaired, and its notes say what was written."""

import re
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from meta_crawler.records.types import Record

# What a note says of a value that the record repairs, and of one that it leaves out.
_REPAIRED = {"double_escaped": "escaped twice", "markup": "holds HTML", "relative_url": "relative"}
_UNUSABLE = {
    "placeholder": "a placeholder",
    "invalid_url": "not a valid URL",
    "unresolvable_url": "relative",
    "invalid_date": "not a valid date",
    "invalid_language": "not a valid language",
}
_NOT_LETTERS = re.compile(r"<[^<>]*>?|\W")
_LONGEST_NOTED = 200


class Written(NamedTuple):
    text: str
    flaw: str | None = None


def as_written(record: Record, source: str, field: str, value: str | None) -> Written | None:
    """`value` is what the record has for this field of this source."""
    for code, text in notes_on(record, source, "authors" if field == "author" else field):
        if value:
            flaw = _REPAIRED.get(code) if _is_repair_of(code, text, value) else None
        else:
            flaw = _UNUSABLE.get(code)
        if flaw:
            return Written(f"{text}…" if len(text) == _LONGEST_NOTED else text, flaw)
    return Written(value) if value else None


def written_title(record: Record) -> str | None:
    """What a browser shows in its tab."""
    first = next(iter(record["source"]["html_meta"]["titles"]), None)
    written = as_written(record, "html_meta", "title", first)
    return written.text if written else None


def notes_on(record: Record, source: str, field: str) -> list[tuple[str, str]]:
    """Each note's code and value."""
    return [
        (note["code"], note["value"])
        for note in record["notes"]
        if note["source"] == source and note["field"] == field and note["value"]
    ]


def _is_repair_of(code: str, written: str, value: str) -> bool:
    """A note may be about another of the field's tags, and holds only the start of a long one."""
    if code == "relative_url":
        return unquote(value).endswith(unquote(unescape(written)).lstrip("./"))
    start = _NOT_LETTERS.sub("", unescape(written))[:40]
    return _NOT_LETTERS.sub("", value).startswith(start)
