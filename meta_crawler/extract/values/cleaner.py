"""Turn what a page wrote into a usable value, or into None and a note that says why."""

import re
from collections.abc import Iterable

import turbohtml

from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.values.dates import read_date
from meta_crawler.extract.values.languages import language_tag, names_no_language
from meta_crawler.extract.values.names import names_in
from meta_crawler.extract.values.text import distinct, tidy
from meta_crawler.net.urls import resolve, resolve_plain, without_credentials
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Note

_EXPRESSION = (
    r"\{\{[^{}]*\}\}\}?|\{%[^{}]*%\}|[$#]\{[^{}]*\}|<[%?][^<>]*[%?]>|%%\w+%%|%[A-Za-z_]{3,}%"
    r"|\{\$?[a-zA-Z_][\w.]*\}|\[\[[\w.+* ]+\]\]|\[object Object\]|__[A-Z_]+__|###\w+###"
)
# The whole value, or all of a title but the site's name. Text that only mentions one is kept.
_PLACEHOLDER_MARKS = pattern(rf"(?:(?:{_EXPRESSION}) ?)++(?:[|–—·-] .*)?|[-–—.…,|@#?_ ]+")
_PLACEHOLDER_WORDS = frozenset(
    {"null", "@null", "undefined", "@undefined", "NULL", "None", "NaN", "nil", "false"}
    | {"N/A", "N/a", "n/A", "n/a", "Untitled Document"}
)
_URL_PLACEHOLDER = pattern(r"\{\{|\$\{|%7B%7B|\[object Object\]|/(?:undefined|null)$")
_NOT_A_REFERENCE = pattern(r"^#|[<>]|^[^/.]* [^/.]*$|^https?://[^/]*https?:?//")
_ENTITY = pattern(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# A lone <dialog> is the subject of a text; an element with both of its tags is markup.
_MARKUP = pattern(
    r"<(p|b|i|a|em|strong|span|div|li|h[1-6])(?: [^<>]{0,500})?>(?=[^<]|<\w).{1,2000}?</\1>"
    r"|^<p[ >]|<br ?/>|\S<br>"
)
_KEYWORD_SEPARATOR = pattern(r"[,;|，、،；]")
_LONGEST_TEXT = 10_000
_LONGEST_URL = 8192
_LONGEST_KEYWORD = 100
_LONGEST_NOTED_VALUE = 200


class Cleaner:
    """Cleans the values of one source of one page, and keeps the notes."""

    def __init__(self, document: Document, source: str | None) -> None:
        self._document = document
        self._source = source
        self._noted: dict[tuple[str, str | None, str], Note] = {}
        self.notes = self._noted.values()

    def note(self, code: str, field: str | None, value: str | None) -> None:
        if len(self._noted) < MAX_VALUES:
            shown = without_credentials(tidy((value or "")[:_LONGEST_TEXT]))[:_LONGEST_NOTED_VALUE]
            note: Note = {
                "code": code,
                "source": self._source,
                "field": field,
                "value": shown or None,
            }
            self._noted[code, field, shown] = note

    def text(self, written: str, field: str) -> str | None:
        text = tidy(written[:_LONGEST_TEXT])
        if "&" in text and (unescaped := unescape(text)) != text:
            self.note("double_escaped", field, text)
            text = tidy(unescaped)
        if _is_filled(text):
            return text
        self._note_unfilled(text, field)
        return None

    def prose(self, written: str, field: str) -> str | None:
        """Text that an editor may have left HTML in."""
        text = self.text(written, field)
        if text and "<" in text and _MARKUP.search(text):
            self.note("markup", field, text)
            return tidy(turbohtml.parse_fragment(text).to_text()) or None
        return text

    def url(self, written: str, field: str) -> str | None:
        base = self._document.base_url
        is_suspect = "%7B" in written or written.endswith(("/undefined", "/null"))
        if (
            not is_suspect
            and len(written) <= _LONGEST_URL
            and (url := resolve_plain(written, base))
        ):
            return url
        reference = written.strip()
        if not _is_filled(reference) or _URL_PLACEHOLDER.search(reference):
            self._note_unfilled(reference, field)
            return None
        if (unescaped := unescape(reference)) != reference:
            self.note("double_escaped", field, reference)
            reference = unescaped
        if len(reference) <= _LONGEST_URL and not _NOT_A_REFERENCE.search(reference):
            if url := resolve(reference, base):
                return url
            if not base and resolve(reference, "https://base.invalid/"):
                self.note("unresolvable_url", field, reference)
                return None
        self.note("invalid_url", field, reference)
        return None

    def absolute_url(self, written: str, field: str) -> str | None:
        """A URL that its protocol wants in full: not every reader resolves a relative one."""
        url = self.url(written, field)
        if (
            url
            and url != written
            and not written.lstrip()[:8].lower().startswith(("http://", "https://"))
        ):
            self.note("relative_url", field, written)
        return url

    def language(self, written: str, field: str) -> str | None:
        if not (text := self.text(written, field)):
            return None
        tag = language_tag(text[:50].partition(",")[0].strip())
        if not tag:
            self.note("no_language" if names_no_language(text) else "invalid_language", field, text)
        return tag

    def date(self, written: str, field: str) -> str | None:
        if not (text := self.text(written, field)):
            return None
        moment = read_date(text, self._document.lang)
        if not moment:
            self.note("invalid_date", field, text)
        return moment

    def number(self, written: str, field: str) -> int | None:
        if not (text := self.text(written, field)):
            return None
        digits = text.removesuffix("px").partition(".")[0]
        if digits.isdecimal() and len(digits) < 10:
            return int(digits)
        self.note("invalid_number", field, text)
        return None

    def texts(self, written: Iterable[str], field: str) -> list[str]:
        return distinct([self.text(each, field) for each in written])

    def names(self, written: Iterable[str], field: str) -> list[str]:
        return distinct(name for text in self.texts(written, field) for name in names_in(text))

    def keywords(self, written: Iterable[str], field: str) -> list[str]:
        parts = map(str.strip, _KEYWORD_SEPARATOR.split(",".join(self.texts(written, field))))
        return distinct(
            part for part in parts if len(part) <= _LONGEST_KEYWORD and _is_filled(part)
        )

    def _note_unfilled(self, text: str, field: str) -> None:
        self.note("placeholder" if text else "blank", field, text)


def _is_filled(text: str) -> bool:
    if not text or text in _PLACEHOLDER_WORDS:
        return False
    return text[0].isalnum() or not _PLACEHOLDER_MARKS.fullmatch(text)


def unescape(text: str) -> str:
    """Only references with their semicolon: in `?a=1&copy=2` nothing is escaped."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    character = turbohtml.unescape(entity[0])
    # "&notes;" would otherwise be read as "&not" and "es;".
    return character if len(character) == 1 else entity[0]
