"""Cut a page's main text out of it, as a copy: the page's own tree stays whole."""

from copy import copy
from itertools import chain
from typing import Any

from turbohtml import Element, Node, NodeFilter, TreeWalker

from meta_crawler.extract.content.prose import Prose
from meta_crawler.extract.content.regions import HEADINGS, HIDDEN, UNSHOWN
from meta_crawler.extract.content.text.code import simplify_code
from meta_crawler.extract.content.text.extent import Extent, with_ancestors
from meta_crawler.extract.content.text.formulas import mark_formulas
from meta_crawler.extract.content.text.pruning import NEVER_TEXT, Draft, prune
from meta_crawler.extract.content.text.sections import drop_anchor_links, name_headings
from meta_crawler.extract.content.text.widgets import open_widgets

# As Bootstrap and Tailwind hide a thing on screens of every size.
_HIDDEN_BY_CLASS = (
    ":scope > * :is(.hidden, .d-none):not([class*=':'], [class*=d-md-], [class*=d-lg-])"
)
_WIDGET_TAGS = frozenset({"button", "label", "details"})
_TELLING_TAGS = (*_WIDGET_TAGS, "pre", "code", "td")
_ANY_BLOCK = "div, p, li, td, th, dd, pre, blockquote, h1, h2, h3, h4, h5, h6"
_MOST_WORDS_OF_LABEL = 4
_MOST_LABELS = 3
# In a shorter text, as on a page with an address, such lines are the point.
_SHORTEST_WITH_LABELS = 600
_LONGEST_LABEL = 40
_SHORTEST_REPEAT = 60
_NEVER_SHOWN = ", ".join([*NEVER_TEXT, HIDDEN, UNSHOWN, "button, select"])


def cut_out(prose: Prose, extent: Extent) -> Element:
    root = extent.root
    twin = copy(root)
    twins: dict[Node, Node] = dict(zip(root.iter_elements(), twin.iter_elements(), strict=True))
    twins[root] = twin
    outside = set(extent.outside)
    for parent in {node.parent for node in outside if node.parent} & twins.keys():
        for node, its_twin in list(zip(parent.children, twins[parent].children, strict=True)):
            if node in outside:
                its_twin.extract()
    kept = with_ancestors(extent.kept) | prose.holders | prose.trusted | {root}
    draft = Draft(
        twin,
        weights={twins[node]: weight for node, weight in prose.weights.items() if node in twins},
        kept={twins[node] for node in kept if node in twins},
        cards={twins[node] for node in extent.cards if node in twins},
    )
    text = _laid_out(twin)
    text.remove("svg")
    prune(draft, prose.weight)
    # Pruning does not look into tables of data.
    for table in text.select("table"):
        table.remove(_NEVER_SHOWN)
    text.remove(UNSHOWN)
    drop_anchor_links(text)
    if not extent.is_running_text:
        _drop_repeats(text.remove(_HIDDEN_BY_CLASS))
    elif prose.weight > _SHORTEST_WITH_LABELS:
        _drop_closing_labels(text)
    return text


def _drop_closing_labels(text: Element) -> None:
    """A heading or a few words that end the text are left over from a box that was dropped."""
    walker: Any = TreeWalker(text, NodeFilter.SHOW_TEXT)
    left_over = []
    for node in chain([walker.last_child()], iter(walker.previous_node, None)):
        if node is None or not node.data.strip():
            continue
        block = node.parent.closest(_ANY_BLOCK)
        label = block.text.strip()
        is_short = label.count(" ") < _MOST_WORDS_OF_LABEL and label[-1:].isalpha()
        is_label = label.endswith(":") or (is_short and block.matches("div:not(li *, td *)"))
        if block.tag == "h1" or not (
            block.tag in HEADINGS or (is_label and len(label) < _LONGEST_LABEL)
        ):
            break
        left_over.append(block)
    else:
        return
    for block in left_over[:_MOST_LABELS]:
        block.extract()


def _drop_repeats(text: Element) -> None:
    seen: dict[str, Element] = {}
    for block in text.select("p, li, div:not(:has(div, p, li)), h2, h3"):
        shown = block.text.strip()
        first = seen.setdefault(shown, block)
        if len(shown) > _SHORTEST_REPEAT and first != block and first not in block.ancestors:
            block.extract()


def cut_out_whole(parts: list[Element]) -> Element:
    """All that these elements show."""
    twins = [_as_block(copy(part)) for part in parts]
    for twin in twins:
        twin.attrs.pop("hidden", None)
        twin.attrs.pop("style", None)
    text = _laid_out(Element("div", children=twins)).remove(_NEVER_SHOWN)
    drop_anchor_links(text)
    return text


def _laid_out(root: Element) -> Element:
    text = Element("div", children=[_as_block(root)])
    # Each of these searches the text several times, and most texts have nothing for them.
    present = {element.tag for element in root.iter_elements(_TELLING_TAGS)}
    mark_formulas(text)
    if present & _WIDGET_TAGS or root.select_one(
        "[aria-expanded], [role=tab], [href][data-toggle], [data-bs-toggle]"
    ):
        open_widgets(root)
    if present - _WIDGET_TAGS:
        simplify_code(root)
    name_headings(text)
    return text


def _as_block(element: Element) -> Element:
    if element.tag in ("td", "th", "tr", "tbody", "body", "html", "span"):
        element.tag = "div"
    return element
