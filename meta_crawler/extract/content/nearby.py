"""The pieces of text where a byline and a date usually stand: by the heading and at the end."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import chain, compress, count, islice
from typing import Any

from turbohtml import Element, Node, NodeFilter, Text, TreeWalker

from meta_crawler.extract.content.regions import Surroundings
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy

_LINES_AFTER = 16
_LINES_BEFORE = 6
_LINES_OF_HEADER = 8
_MOST_NODES = 500
_TEXTS_BEFORE, _TEXTS_AFTER, _TEXTS_AT_END = 60, 600, 300
_LONGEST_SHORT_LINE = 100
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
        """The lines of the article or page, but for the middle of a long one."""
        return [text for text, _ in self._page_lines]

    def where(self, is_wanted: Callable[[str], object]) -> Iterator[int]:
        """The indexes in `texts` of the short lines that are wanted in lower case."""
        if wanted := set(compress(self._short_texts, map(is_wanted, self._lower_texts))):
            return compress(count(), map(wanted.__contains__, self.texts))
        return iter(())

    def lines_at(self, indexes: Iterable[int]) -> Iterator[Line]:
        """The first few lines with these indexes in `texts`."""
        return map(self._page_lines.__getitem__, islice(indexes, _MOST_LOOKED_UP))

    @cached_property
    def _page(self) -> Element:
        anchor = self.around.anchor
        article = anchor.closest("article")
        # Some articles hold only the heading, and the text follows them.
        if article and len(article.select("p")) >= _FEWEST_PARAGRAPHS:
            return article
        return anchor.closest("main") or self._document.body or anchor

    @cached_property
    def _page_lines(self) -> list[Line]:
        nodes = _texts_by_the_ends(self._page, self.around.anchor)
        return [(text, node) for node in nodes if (text := node.data.strip())]

    @cached_property
    def _short_texts(self) -> list[str]:
        return [text for text in set(self.texts) if 1 < len(text) <= _LONGEST_SHORT_LINE]

    @cached_property
    def _lower_texts(self) -> list[str]:
        return list(map(str.lower, self._short_texts))


def _texts_by_the_ends(page: Element, anchor: Element) -> list[Text]:
    """Credits stand where a text begins or ends: the text nodes there, in order, each once."""
    walker: Any = TreeWalker(page, NodeFilter.SHOW_TEXT)
    walker.current_node = anchor
    nodes = list(islice(iter(walker.previous_node, None), _TEXTS_BEFORE))[::-1]
    walker.current_node = anchor
    nodes += islice(iter(walker.next_node, None), _TEXTS_AFTER)
    walker.current_node = page
    if nodes and (last := walker.last_child()) != nodes[-1]:
        nodes += reversed([last, *islice(iter(walker.previous_node, nodes[-1]), _TEXTS_AT_END)])
    return nodes


def lines_before(node: Node) -> Iterator[Line]:
    """Nearest first."""
    return _lines(node.preceding)


def lines_after(node: Node) -> Iterator[Line]:
    return _lines(node.following)


def first_text(node: Node) -> Node:
    return next(_lines(node.descendants), ("", node))[1]


def _lines(nodes: Iterable[Node]) -> Iterator[Line]:
    return (
        (text, node)
        for node in islice(nodes, _MOST_NODES)
        if type(node) is Text and (text := node.data.strip())
    )
