"""The opening paragraphs of the text that a page is there to show."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.regions import Surroundings, is_aside, is_hidden
from meta_crawler.extract.text import tidy

_ENOUGH_TEXT = 2000
_SHORTEST_PARAGRAPH_BYTES = 40
_MOST_PARAGRAPHS = 80
_BLANK_LINE = re.compile(r"\n\s*\n")
_NOT_PROSE = "figure, form:not(:has(h1)), header:not(:has(h1)), address, [aria-hidden=true]"
# A banner that no class gives away: it speaks of the site's cookies or the reader's browser.
_BANNER = re.compile(
    r"\b(?:we|wir|nous|site|website|webseite|seite|sitio|sito|utilizamos|usamos)\b.{0,60}\bcookies?\b"
    r"|(?:enable|turn on|activ\w+|aktivier\w+|requires?) javascript|javascript.{0,30}(?:abled|aktiv)"
    r"|all rights reserved|alle rechte vorbehalten|^©"
)
_BANNER_WORDS = ("ookie", "ava", "eserved", "orbehalten", "©")


class MainText:
    def __init__(self, document: Document, around: Surroundings) -> None:
        self._document = document
        self._around = around

    @cached_property
    def paragraphs(self) -> list[str]:
        """Those of the heading's own section if it has some, else the densest text's."""
        found = _enough(self._marked_paragraphs())
        if sum(map(len, found)) < _ENOUGH_TEXT // 5:
            found = max(
                found, _enough(self._laid_out_paragraphs()), key=lambda ps: sum(map(len, ps))
            )
        return found

    def tags(self) -> list[str]:
        """The topics that the page links to as its own, in the rel-tag microformat."""
        links = [link for link in self._document.tree.select("a[rel=tag]")[:30]]
        return [tidy(link.text).lstrip("#") for link in links if self._around.is_own(link)]

    def _marked_paragraphs(self) -> Iterator[str]:
        around = self._around
        paragraphs = self._document.tree.select("p")
        start = around.anchor.position or (0, 0)
        later = [p for p in paragraphs if (p.position or start) >= start][:_MOST_PARAGRAPHS]
        for paragraph in later:
            text = paragraph.text
            if _is_long_enough(text) and self._is_prose(paragraph, text):
                yield _text_with_breaks(paragraph, text)

    def _is_prose(self, paragraph: Element, text: str) -> bool:
        linked = sum(len(link.text) for link in paragraph.select("a"))
        return (
            2 * linked < len(text)
            and self._around.is_own(paragraph)
            and not is_hidden(paragraph)
            and not (
                (holder := paragraph.closest(_NOT_PROSE)) and not self._around.holds_anchor(holder)
            )
        )

    def _laid_out_paragraphs(self) -> Iterable[str]:
        """For pages that set their text in divisions or table cells."""
        main = self._document.main_content
        if main is None or is_aside(main):
            return ()
        blocks = []
        for node in main.descendants:
            if isinstance(node, Element) and not self._around.is_own(node):
                blocks.append(node)
            if len(blocks) > 0:
                break
        return _BLANK_LINE.split(main.to_text()[: 4 * _ENOUGH_TEXT])


def _text_with_breaks(paragraph: Element, text: str) -> str:
    return paragraph.to_text() if paragraph.select_one("br") else text


def _is_long_enough(text: str) -> bool:
    """In bytes, since scripts that say more with a character also spend more on one."""
    return len(text.strip()[:_SHORTEST_PARAGRAPH_BYTES].encode()) >= _SHORTEST_PARAGRAPH_BYTES


def _enough(paragraphs: Iterable[str]) -> list[str]:
    found, length = [], 0
    for paragraph in paragraphs:
        text = tidy(paragraph[: 2 * _ENOUGH_TEXT])
        if _is_long_enough(text) and not _is_banner(text):
            found.append(text)
            length += len(text)
            if length >= _ENOUGH_TEXT:
                break
    return found


def _is_banner(text: str) -> bool:
    return any(word in text for word in _BANNER_WORDS) and bool(_BANNER.search(text.lower()))
