"""The opening paragraphs of the text that a page is there to show."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice

from turbohtml import Axis, Element, Node, Text

from meta_crawler.extract.content.regions import HIDDEN, Surroundings
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy

_ENOUGH_TEXT = 900
_LITTLE_TEXT = 120
_SHORTEST_PARAGRAPH_BYTES = 40
_MOST_PARAGRAPHS = 60
_MOST_NODES = 2000
_MOST_TAGS = 30
_BLOCKS = "p, div, td, li, dd, section, article, main, blockquote, pre, h1, h2, h3, h4, h5, h6"
_NOT_PROSE = (
    f"{HIDDEN}, [aria-hidden=true], aside, figure, label, address, pre, h1, h2, h3, h4, h5, h6, "
    ".byline, .author, .entry-meta, .post-meta"
)
# A banner that no class gives away: it speaks of the site's cookies or the reader's browser.
_BANNER = re.compile(
    r"\b(?:we|wir|nous|site|website|webseite|seite|sitio|sito|utilizamos|usamos)\b.{0,30}"
    r"\b(?:us[ae]s?|utili[sz]\w+|verwende[nt]|nutz(?:en|t)|setz(?:en|t))\b.{0,30}\bcookies?\b"
    r"|(?:accept|utilizamos|usamos|use of)(?: all)? cookies|cookie (?:policy|settings)"
    r"|(?:enable|turn on|activ\w+|aktivier\w+(?: sie)?|requires?) javascript"
    r"|javascript.{0,30}(?:abled|aktiv)|all rights reserved|alle rechte vorbehalten|^©"
)
_BANNER_WORDS = ("ookie", "cript", "eserved", "orbehalten", "©")


class MainText:
    def __init__(self, document: Document, around: Surroundings) -> None:
        self._document = document
        self._around = around

    @cached_property
    def marked_paragraphs(self) -> list[str]:
        """The p elements after the heading, which are quick to find."""
        return _enough(_marked_paragraphs(self._around))

    @cached_property
    def paragraphs(self) -> list[str]:
        """The marked paragraphs or, where they hold little, the densest text."""
        found = self.marked_paragraphs
        if _length(found) < _LITTLE_TEXT:
            found = max(found, _laid_out(self._document.main_content), key=_length)
        return found or _laid_out(self._document.body)

    def tags(self) -> list[str]:
        """The topics that the page links to as its own, in the rel-tag microformat."""
        links = self._document.tree.select("a[rel=tag]")[:_MOST_TAGS]
        return [tidy(link.text).lstrip("#") for link in links if self._around.is_own(link)]


def _marked_paragraphs(around: Surroundings) -> Iterator[str]:
    axis = Axis.FOLLOWING if around.is_heading else Axis.DESCENDANTS
    for paragraph in around.anchor.find_all("p", axis=axis, limit=_MOST_PARAGRAPHS):
        text = paragraph.text
        if _is_long_enough(text):
            linked = sum(len(link.text) for link in paragraph.select("a"))
            if 2 * linked < len(text) and _is_prose(paragraph, around):
                yield paragraph.to_text() if paragraph.select_one("br") else text


def _laid_out(holder: Element | None) -> list[str]:
    return _enough(_laid_out_paragraphs(Surroundings(holder, is_heading=False))) if holder else []


def _laid_out_paragraphs(around: Surroundings) -> Iterator[str]:
    """For pages that set their text in divisions or table cells."""
    nodes = islice(around.anchor.descendants, _MOST_NODES)
    texts = (node for node in nodes if type(node) is Text)
    for block, run in groupby(texts, key=_block_of):
        pieces = list(run)
        text = "".join(map(_spaced_from_break, pieces))
        if block and _is_long_enough(text) and _is_prose(block, around):
            plain = (each for each in pieces if around.is_own(each) and not _is_link(each))
            if 2 * sum(len(piece.data.strip()) for piece in plain) > len(tidy(text)):
                yield text


def _is_link(text: Text) -> bool:
    return bool(text.parent and text.parent.closest("a"))


def _is_prose(block: Element, around: Surroundings) -> bool:
    holder = block.closest(_NOT_PROSE)
    if holder and not around.holds_anchor(holder):
        return False
    return around.is_own(block)


def _block_of(node: Node) -> Element | None:
    return node.parent.closest(f"{_BLOCKS}, body") if node.parent else None


def _spaced_from_break(text: Text) -> str:
    before = text.previous_sibling
    return f" {text.data}" if isinstance(before, Element) and before.tag == "br" else text.data


def _length(paragraphs: list[str]) -> int:
    return sum(map(len, paragraphs))


def _is_long_enough(text: str) -> bool:
    """In bytes, since scripts that say more with a character also spend more on one."""
    return len(text.strip()[:_SHORTEST_PARAGRAPH_BYTES].encode()) >= _SHORTEST_PARAGRAPH_BYTES


def _enough(paragraphs: Iterable[str]) -> list[str]:
    found, length = [], 0
    for paragraph in paragraphs:
        text = tidy(paragraph[: 3 * _ENOUGH_TEXT])
        if not _is_banner(text):
            found.append(text)
            length += len(text)
            if length >= _ENOUGH_TEXT:
                break
    return found


def _is_banner(text: str) -> bool:
    return any(map(text.__contains__, _BANNER_WORDS)) and bool(_BANNER.search(text.lower()))
