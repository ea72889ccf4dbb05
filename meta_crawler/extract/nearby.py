"""The short lines of text around the heading, where a byline and a date usually stand."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from turbohtml import Node, Text

from meta_crawler.extract.regions import Surroundings
from meta_crawler.extract.text import tidy

_LINES_AFTER = 25
_LINES_BEFORE = 6
_MOST_NODES = 400


class Nearby:
    def __init__(self, around: Surroundings) -> None:
        self._around = around

    @cached_property
    def lines(self) -> list[str]:
        anchor = self._around.anchor
        start = (
            anchor.following
            if anchor.tag[0] == "h" or len(anchor.text) < 300
            else anchor.descendants
        )
        after = list(islice(self._texts(start), _LINES_AFTER))
        before = list(islice(self._texts(anchor.preceding), _LINES_BEFORE))
        return [*after[:8], "", *before[::-1], "", *after[7:]]

    def _texts(self, nodes: Iterator[Node]) -> Iterator[str]:
        for node in islice(nodes, _MOST_NODES):
            if isinstance(node, Text) and not node.data.isspace():
                parent = node.parent
                if self._around.distance(parent) is not None:
                    yield tidy(node.data[:400])
