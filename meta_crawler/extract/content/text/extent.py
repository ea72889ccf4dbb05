"""Which part of a page the text is taken from."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from turbohtml import Element, Node

from meta_crawler.extract.content.furniture import is_furniture, is_headed_text
from meta_crawler.extract.content.prose import Prose

_MOST_BEFORE_HEADING = 0.3


class Declared(NamedTuple):
    """What a page's metadata says that it is."""

    # In lower case.
    og_type: str
    schema_type: str
    is_dated: bool


class Extent(NamedTuple):
    root: Element
    # The parts of the root that are not looked at.
    outside: list[Node]
    # These stay whatever they are called, and so does what holds them.
    kept: Set[Element] = frozenset()
    # A listing's entries, which are made of links and short lines.
    cards: Set[Element] = frozenset()
    # Running text may say a thing twice; elsewhere, that is one box for each size of screen.
    is_running_text: bool = True


def article_extent(prose: Prose) -> Extent:
    """From the heading to the end of the running text."""
    core, heading = prose.core, prose.heading
    if heading is None:
        return Extent(core, [], {core})
    root, outside = core, []
    if core not in prose.holders:
        branch = branch_towards(core, prose.holders)
        if type(branch.parent) is not Element or prose.holders.isdisjoint(branch.previous_siblings):
            return Extent(core, [], {core})
        root = branch.parent
        outside = [node for node in nodes_after(core, root) if not _goes_on(node, branch)]
    before = nodes_before(heading, root)
    if sum(prose.weights.get(node, 0) for node in before) <= _MOST_BEFORE_HEADING * prose.weight:
        outside += before
    return Extent(root, outside, {core})


def _goes_on(node: Node, branch: Element) -> bool:
    """Whether what follows the bulk of a text is a further section of it, however short."""
    if type(node) is not Element or node.parent != branch.parent or not node.attr("id"):
        return False
    is_alike = node.attr("class") is not None and node.attr("class") == branch.attr("class")
    return not is_furniture(node) and (is_alike or is_headed_text(node))


def branch_towards(element: Element, holders: Set[Node]) -> Element:
    """The outermost element around this one that is none of the holders."""
    while type(element.parent) is Element and element.parent not in holders:
        element = element.parent
    return element


def with_ancestors(elements: Iterable[Node]) -> set[Node]:
    found: set[Node] = set()
    for element in elements:
        step: Node | None = element
        while step is not None and step not in found:
            found.add(step)
            step = step.parent
    return found


def common_ancestor(first: Element, last: Element) -> Element:
    holders = with_ancestors([first])
    while last not in holders and type(last.parent) is Element:
        last = last.parent
    return last


def nodes_before(node: Node, root: Element) -> list[Node]:
    return [other for step in _steps(node, root) for other in step.previous_siblings]


def nodes_after(node: Node, root: Node) -> list[Node]:
    return [other for step in _steps(node, root) for other in step.next_siblings]


def _steps(node: Node | None, root: Node) -> Iterable[Node]:
    while node is not None and node != root:
        yield node
        node = node.parent
