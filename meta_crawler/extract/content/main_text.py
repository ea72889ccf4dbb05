"""The text that a page is there to show: whole, or only its opening paragraphs."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import islice

from turbohtml import Axis, Element

from meta_crawler.extract.content.furniture import is_banner, is_plug
from meta_crawler.extract.content.prose import SHORTEST_PROSE, Prose
from meta_crawler.extract.content.regions import HIDDEN, Surroundings
from meta_crawler.extract.content.text.extent import Declared, article_extent
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy

_ENOUGH_TEXT = 900
_LITTLE_TEXT = 120
_MOST_PARAGRAPHS = 60
_PARAGRAPHS_OF_SAMPLE = 6
_MOST_TAGS = 30
_NOT_PROSE = (
    f"{HIDDEN}, [aria-hidden=true], aside, figure, label, address, pre, h1, h2, h3, h4, h5, h6, "
    ".byline, .author, .entry-meta, .post-meta"
)
_PARAGRAPH_PARTS = "li, dt, dd, table, caption, thead, tbody, tfoot, tr, th, td, ul, ol"


class MainText:
    def __init__(self, document: Document, around: Surroundings) -> None:
        self._document = document
        self._around = around

    def cut_out(self, declared: Declared, parts: list[Element]) -> Element:
        """The whole text, or that of `parts` if any. Call it last: writing changes its result."""
        from meta_crawler.extract.content.text import cutting, kinds

        if parts:
            return cutting.cut_out_whole(parts)
        extent = kinds.find_extent(self._document, self._prose, declared)
        return cutting.cut_out(self._prose, extent) if extent else self._article

    @cached_property
    def marked_paragraphs(self) -> list[str]:
        """The p elements after the heading, which are found without weighing the whole page."""
        return _enough(_marked_paragraphs(self._around))

    @cached_property
    def paragraphs(self) -> list[str]:
        """The marked paragraphs or, where they hold little, the opening of the whole text."""
        found = self.marked_paragraphs
        if _length(found) < _LITTLE_TEXT:
            found = max(found, _enough(_laid_out_paragraphs(copy(self._article))), key=_length)
        return found

    def tags(self) -> list[str]:
        """The topics that the page links to as its own, in the rel-tag microformat."""
        links = self._document.tree.select("a[rel=tag]")[:_MOST_TAGS]
        return [tidy(link.text).lstrip("#") for link in links if self._around.is_own(link)]

    @cached_property
    def _article(self) -> Element:
        from meta_crawler.extract.content.text.cutting import cut_out

        return cut_out(self._prose, article_extent(self._prose))

    @cached_property
    def _prose(self) -> Prose:
        body, around = self._document.body, self._around
        return Prose(body, around.anchor) if body and around.is_heading else self._document.prose


def _marked_paragraphs(around: Surroundings) -> Iterator[str]:
    axis = Axis.FOLLOWING if around.is_heading else Axis.DESCENDANTS
    for paragraph in around.anchor.find_all("p", axis=axis, limit=_MOST_PARAGRAPHS):
        text = paragraph.text
        if _is_long_enough(text):
            linked = sum(len(link.text) for link in paragraph.select("a"))
            if 2 * linked < len(text) and _is_prose(paragraph, around):
                yield paragraph.to_text() if paragraph.select_one("br") else text


def _laid_out_paragraphs(text: Element) -> Iterator[str]:
    """For pages that set their text in divisions, lists or table cells."""
    for part in text.remove(f":scope > * :is({_NOT_PROSE})").select(_PARAGRAPH_PARTS):
        part.tag = "div"
    return filter(_is_long_enough, text.to_text().split("\n\n"))


def _is_prose(block: Element, around: Surroundings) -> bool:
    holder = block.closest(_NOT_PROSE)
    if holder and not around.holds_anchor(holder):
        return False
    return around.is_own(block)


def _length(paragraphs: list[str]) -> int:
    return sum(map(len, paragraphs))


def _is_long_enough(text: str) -> bool:
    return len(text.strip()[:SHORTEST_PROSE].encode()) >= SHORTEST_PROSE


def _enough(paragraphs: Iterable[str]) -> list[str]:
    found, length = [], 0
    for paragraph in paragraphs:
        text = tidy(paragraph[: 3 * _ENOUGH_TEXT])
        if not is_banner(text) and not is_plug(text):
            found.append(text)
            length += len(text)
            if length >= _ENOUGH_TEXT:
                break
    return found


def sample_of(text: Element) -> str:
    """Enough running text to tell its language: that of the paragraphs, where they hold some."""
    paragraphs = (paragraph.text for paragraph in islice(text.iter_elements("p"), _MOST_PARAGRAPHS))
    sample = " ".join(islice(filter(_is_long_enough, paragraphs), _PARAGRAPHS_OF_SAMPLE))
    if len(sample) < _LITTLE_TEXT:
        sample = " ".join(filter(_is_long_enough, text.stripped_strings))
    return tidy(sample[:_ENOUGH_TEXT])
