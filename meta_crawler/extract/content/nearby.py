"""The pieces of text around the heading, where a byline and a date usually stand."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from turbohtml import Node, Text

from meta_crawler.extract.content.regions import Surroundings

_LINES_AFTER = 16
_LINES_BEFORE = 6
_LINES_BELOW = 80
_LINES_OF_HEADER = 8
_MOST_NODES = 500

# A text without the space around it, and its node.
Line = tuple[str, Text]


class Nearby:
    """Whether a line is in an aside is slow to tell, so callers ask only of those they want."""

    def __init__(self, around: Surroundings) -> None:
        self._anchor = anchor = around.anchor
        self._following = _lines(anchor.following if around.is_heading else anchor.descendants)

    @cached_property
    def after(self) -> list[Line]:
        return list(islice(self._following, _LINES_AFTER))

    @cached_property
    def before(self) -> list[Line]:
        return list(islice(_lines(self._anchor.preceding), _LINES_BEFORE))[::-1]

    @cached_property
    def below(self) -> list[Line]:
        """The rest of the article, which may end with its credits."""
        return [*self.after[-1:], *islice(self._following, _LINES_BELOW)]

    def positions(self) -> Iterator[tuple[list[Line], int]]:
        """Each line near the heading as a list and an index in it, the likeliest first."""
        after = self.after
        yield from ((after, index) for index in range(min(len(after), _LINES_OF_HEADER)))
        yield from ((self.before, index) for index in reversed(range(len(self.before))))
        yield from ((after, index) for index in range(_LINES_OF_HEADER, len(after)))


def _lines(nodes: Iterator[Node]) -> Iterator[Line]:
    return (
        (text, node)
        for node in islice(nodes, _MOST_NODES)
        if type(node) is Text and (text := node.data.strip())
    )
