"""The pieces of text where a byline and a date usually stand: by the heading and at the end."""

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
_MOST_TEXTS = 5000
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

    @cached_property
    def closing(self) -> list[Line]:
        """The last lines of the main text, last first, and then those that follow it."""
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

    def labelled(self, is_label: Callable[[str], object]) -> Iterator[Line]:
        """The short lines anywhere on the page that pass a test. Only those are made nodes."""
        nodes, passed = self._text_nodes(), 0
        for index, text in islice((x for x in self._short_texts if is_label(x[1])), _MOST_LABELS):
            yield text, next(islice(nodes, index - passed, None))
            passed = index + 1

    @cached_property
    def _short_texts(self) -> list[tuple[int, str]]:
        body = self._document.body
        texts = map(str.strip, islice(body.strings, _MOST_TEXTS)) if body else ()
        return [line for line in enumerate(texts) if 1 < len(line[1]) <= _LONGEST_LABELLED]

    def _text_nodes(self) -> Iterator[Text]:
        body = self._document.body
        return (node for node in (body.descendants if body else ()) if type(node) is Text)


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
