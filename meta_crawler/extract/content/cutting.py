"""Cut a page's main text out of it, as a copy: the page's own tree stays whole."""

from copy import copy

from turbohtml import Element, Node

from meta_crawler.extract.content.prose import Prose
from meta_crawler.extract.content.pruning import NEVER_TEXT, Pruning
from meta_crawler.extract.content.regions import HIDDEN

# Pruning does not look into code and tables of data.
_BESIDE_DATA = ", ".join([*NEVER_TEXT, HIDDEN, "button, .linenos, .lineno, .line-numbers-rows"])
_MOST_BEFORE_HEADING = 0.3


def cut_out(prose: Prose) -> Element:
    root, outside = _extent(prose)
    pruning = Pruning(prose, root, outside, spare_prose=False)
    if pruning.drops_too_much():
        pruning = Pruning(prose, root, outside, spare_prose=True)
    dropped = pruning.dropped
    text = copy(root)
    pairs = zip(root.descendants, text.descendants, strict=True)
    for node in [twin for node, twin in pairs if node in dropped]:
        node.extract()
    if text.tag in ("td", "th", "body"):
        text.tag = "div"
    for block in text.select("pre") + text.select("table"):
        block.remove(_BESIDE_DATA)
    return Element("div", children=[text])


def _extent(prose: Prose) -> tuple[Element, list[Node]]:
    """The text runs from the heading to the end of the core: what holds it, and what is outside."""
    root, heading = prose.core, prose.heading
    outside: list[Node] = []
    if heading is None:
        return root, outside
    if root not in prose.holders:
        branch, after = root, list(root.next_siblings)
        while type(branch.parent) is Element and branch.parent not in prose.holders:
            branch = branch.parent
            after += branch.next_siblings
        if type(branch.parent) is not Element or prose.holders.isdisjoint(branch.previous_siblings):
            return root, outside
        root, outside = branch.parent, after
    before: list[Node] = []
    step: Node | None = heading
    while step and step != root:
        before += step.previous_siblings
        step = step.parent
    weights = prose.weights
    if sum(weights.get(node, 0) for node in before) <= _MOST_BEFORE_HEADING * prose.weight:
        outside += before
    return root, outside
