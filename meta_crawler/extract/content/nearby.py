"""The pieces of text where a byline and a date usually stand: by the heading and at the end."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.regions import Surroundings
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import tidy

_LINES_AFTER = 16
_LINES_BEFORE = 6
_LINES_OF_HEADER = 8
_LAST_LINES = 5
_LINES_PAST_THE_END = 6
_MOST_NODES = 500
_MOST_NODES_OF_PAGE = 30_000
_MOST_TEXTS = 5000
_SHORTEST_PARAGRAPH = 80
_MOST_LABELS = 8
_LONGEST_LABELLED = 100
_LONGEST_DECK = 350

# A text without the space around it, and its node.
Line = tuple[str, Text]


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
        header = takewhile(lambda line: len(line[0]) < _LONGEST_DECK, self.after)
        return any(first == line[1] for line in chain(header, self.before))

    def labelled(self, label: re.Pattern[str]) -> Iterator[Line]:
        """The short lines anywhere on the page that open with a label."""
        texts = (
            text for text in filter(label.match, self._texts) if len(text) <= _LONGEST_LABELLED
        )
        lines = _lines(self._page.descendants, _MOST_NODES_OF_PAGE)
        for text in islice(texts, _MOST_LABELS):
            yield from islice((line for line in lines if line[0] == text.strip()), 1)

    def closing(self, is_wanted: Callable[[str], object]) -> Iterator[Line]:
        """The wanted ones among the last lines of the main text and those that follow it."""
        # To find the main text is slow, and most pages have no such line after any paragraph.
        if any(map(is_wanted, self._after_paragraphs)):
            yield from (line for line in self._closing if is_wanted(line[0]))

    @cached_property
    def _page(self) -> Element:
        anchor = self.around.anchor
        return anchor.closest("main") or self._document.body or anchor

    @cached_property
    def _texts(self) -> list[str]:
        return list(islice(self._page.stripped_strings, _MOST_TEXTS))

    @cached_property
    def _after_paragraphs(self) -> set[str]:
        """Each long text, and the few that follow it."""
        texts = self._texts
        starts = [index for index, size in enumerate(map(len, texts)) if size > _SHORTEST_PARAGRAPH]
        return set().union(*[texts[start : start + _LINES_PAST_THE_END + 1] for start in starts])

    @cached_property
    def _closing(self) -> list[Line]:
        main = self._document.main_content
        if main is None:
            return []
        last: Node = main
        while isinstance(last, Element) and (children := last.children):
            last = children[-1]
        return [
            *islice(_lines(chain([last], last.preceding)), _LAST_LINES),
            *islice(lines_after(main), _LINES_PAST_THE_END),
        ]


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
