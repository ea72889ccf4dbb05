"""The words that a reader may take as the label of a name or a date."""

from typing import NamedTuple

from turbohtml import Element, Node

from meta_crawler.extract.content.nearby import Line, lines_before
from meta_crawler.extract.values.text import tidy

_INLINE = frozenset({"a", "span", "b", "strong", "i", "em", "small", "time", "abbr", "font", "u"})
_LONGEST_LABEL = 200
_MOST_WORDS_OF_CREDITS = 20


class Label(NamedTuple):
    text: str
    # On the same line, or the term that the value stands under. Else it may only be a neighbour.
    is_attached: bool


def label_of(node: Node) -> Label:
    """The text that leads up to a node."""
    text, above = next(lines_before(node), ("", None))
    if above is None:
        return Label("", False)
    text = tidy(text[-_LONGEST_LABEL:])
    block, own = _block_of(above), _block_of(node)
    if block is None or block.tag == "h1":
        return Label("", False)
    if block.tag in ("dt", "th") or (block.tag == "td" and own and block.parent == own.parent):
        return Label(text if block == own or block.tag == "td" else f"{text.rstrip(':')}:", True)
    return Label(text, block == own and not _follows_break(node))


def goes_on_a_sentence(line: Line) -> bool:
    """As the "by" that follows a link in "… was brought in with <a>version 3</a> by a patch"."""
    text, node = line
    if not text[0].islower() or not label_of(node).is_attached:
        return False
    block = node.parent and node.parent.closest("p, li")
    words = block.text.split() if block else []
    return len(words) > _MOST_WORDS_OF_CREDITS and words[-1].endswith((".", ":"))


def _block_of(node: Node | None) -> Element | None:
    while node is not None and (not isinstance(node, Element) or node.tag in _INLINE):
        node = node.parent
    return node


def _follows_break(node: Node) -> bool:
    for before in node.preceding:
        if isinstance(before, Element) and before.tag == "br":
            return True
        if not isinstance(before, Element) and before.text.strip():
            break
    return False
