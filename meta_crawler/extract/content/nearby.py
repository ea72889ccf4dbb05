"""The pieces of text where a byline and a date usually stand: by the heading and at the end."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.regions import Surroundings
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy

_LINES_AFTER = 16
_LINES_BEFORE = 6
_LINES_OF_HEADER = 8
_LINES_PAST_THE_END = 6
_MOST_NODES = 500
_MOST_NODES_OF_PAGE = 30_000
_MOST_TEXTS = 5000
_SHORTEST_PARAGRAPH = 80
_FEWEST_PARAGRAPHS = 4
_MOST_LOOKED_UP = 8
_SHORTEST_DECK, _LONGEST_DECK = 120, 350

# A text without the space around it, and its node.
Line = tuple[str, Text]


class Search(Enum):
    """How far to look for a name or a date. The less a page declares, the further."""

    # What is marked up by the heading.
    CLOSE = auto()
    # What says plainly what it is.
    PLAIN = auto()
    # Also what a class or a link hints at.
    MARKED = auto()
    # Also what only its place on the page speaks for.
    THOROUGH = auto()


class Nearby:
    """Whether a line is in an aside is slow to tell, so callers ask only of those they want."""

    def __init__(self, document: Document, around: Surroundings) -> None:
        self._document = document
        self.around = around

    @cached_property
    def heading(self) -> str:
        return tidy(self.around.anchor.text[:_LONGEST_DECK]) if self.around.is_heading else ""

    @cached_property
    def after(self) -> list[Line]:
        anchor = self.around.anchor
        following = anchor.following if self.around.is_heading else anchor.descendants
        return list(islice(_lines(following), _LINES_AFTER))

    @cached_property
    def before(self) -> list[Line]:
        """Nearest first."""
        return list(islice(lines_before(self.around.anchor), _LINES_BEFORE))

    def header(self) -> Iterator[Line]:
        """The lines near the heading, the likeliest first."""
        yield from self.after[:_LINES_OF_HEADER]
        yield from self.before
        yield from self.after[_LINES_OF_HEADER:]

    def is_in_header(self, node: Node) -> bool:
        """Whether a node stands just before the heading, or after it and before the text."""
        first = first_text(node)
        return any(first == line[1] for line in chain(self._above_text, self.before))

    def is_below_text(self, node: Node) -> bool:
        """Unlike the opposite of `is_in_header`, false where a long header hides the answer."""
        return len(self._above_text) < len(self.after) and not self.is_in_header(node)

    @cached_property
    def _above_text(self) -> list[Line]:
        """The text begins with a paragraph that is too long for a deck, or with the second."""
        has_deck = False
        for index, (text, node) in enumerate(self.after):
            if len(text) > _SHORTEST_DECK and self.around.is_own(node):
                if has_deck or len(text) > _LONGEST_DECK:
                    return self.after[:index]
                has_deck = True
        return self.after

    @cached_property
    def texts(self) -> list[str]:
        """The lines of the article or page, without their nodes, which are slow to get."""
        # The parser strips ASCII spaces only.
        return list(filter(None, map(str.strip, islice(self._page.stripped_strings, _MOST_TEXTS))))

    def lines_at(self, indexes: Iterable[int]) -> Iterator[Line]:
        """The first few lines with these rising indexes in `texts`."""
        lines = _lines(self._page.descendants, _MOST_NODES_OF_PAGE)
        start = 0
        for index in islice(indexes, _MOST_LOOKED_UP):
            text = self.texts[index]
            earlier = self.texts[start:index].count(text)
            yield from islice((line for line in lines if line[0] == text), earlier, earlier + 1)
            start = index + 1

    def closing(self, is_wanted: Callable[[str], object]) -> Iterator[Line]:
        """The wanted lines that end the page's last paragraph, or follow it closely."""
        texts = self.texts
        for line in self.lines_at(i for i in self._by_paragraphs if is_wanted(texts[i])):
            above = chain([line], islice(lines_before(line[1]), _LINES_PAST_THE_END))
            below = islice(lines_after(line[1]), _LINES_AFTER)
            if any(map(self._is_paragraph, above)) and not any(map(self._is_paragraph, below)):
                yield line

    def _is_paragraph(self, line: Line) -> bool:
        return len(line[0]) > _SHORTEST_PARAGRAPH and self.around.is_own(line[1])

    @cached_property
    def _page(self) -> Element:
        anchor = self.around.anchor
        article = anchor.closest("article")
        # Some articles hold only the heading, and the text follows them.
        if article and len(article.select("p")) >= _FEWEST_PARAGRAPHS:
            return article
        return anchor.closest("main") or self._document.body or anchor

    @cached_property
    def _by_paragraphs(self) -> list[int]:
        """The index of each long text, and of the few that follow it."""
        count = len(self.texts)
        starts = [i for i, size in enumerate(map(len, self.texts)) if size > _SHORTEST_PARAGRAPH]
        runs = (range(start, min(start + _LINES_PAST_THE_END + 1, count)) for start in starts)
        return sorted(set(chain.from_iterable(runs)))


def lines_before(node: Node) -> Iterator[Line]:
    """Nearest first."""
    return _lines(node.preceding)


def lines_after(node: Node) -> Iterator[Line]:
    return _lines(node.following)


def first_text(node: Node) -> Node:
    return next(_lines(node.descendants), ("", node))[1]


def _lines(nodes: Iterable[Node], most: int = _MOST_NODES) -> Iterator[Line]:
    return (
        (text, node)
        for node in islice(nodes, most)
        if type(node) is Text and (text := node.data.strip())
    )
