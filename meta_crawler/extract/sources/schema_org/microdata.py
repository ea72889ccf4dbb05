"""Which element is a property of which microdata item."""

from functools import lru_cache

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.schema_org.inline_items import Item, Syntax, enclosing
from meta_crawler.extract.sources.schema_org.terms import short_name

_URL_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_MOST_VISITS_BY_ITEMREF = 250_000


def _top_items(document: Document) -> list[Item]:
    """Search engines also read an item whose `itemprop` has no item to belong to."""
    items = {
        element: Item(element, _names(element.attr("itemtype")), element.attr("itemid"))
        for element in document.items
        if element.attr("itemscope") is not None
    }
    if not items:
        return []
    properties = document.tree.select("[itemprop]")
    owners = {element: enclosing(element, "[itemscope]") for element in properties}
    pairs = [(owner, element) for element, owner in owners.items() if owner is not None]
    if borrowed := _by_itemref(document, list(items), owners):
        order = {element: index for index, element in enumerate(properties)}
        pairs = sorted({*pairs, *borrowed}, key=lambda pair: order[pair[1]])
    nested = set()
    for owner, element in pairs:
        if names := _names(element.attr("itemprop")):
            items[owner].properties.append((names, items.get(element, element)))
            nested.add(element)
    return [item for element, item in items.items() if element not in nested]


def _by_itemref(
    document: Document, scopes: list[Element], owners: dict[Element, Element | None]
) -> list[tuple[Element, Element]]:
    """Each item with each property that it takes from elsewhere on the page."""
    wanted = [(scope, name) for scope in scopes for name in (scope.attr("itemref") or "").split()]
    if not wanted:
        return []
    by_id = {element.attr("id"): element for element in reversed(document.tree.select("[id]"))}
    pairs = []
    visits = 0
    for scope, name in wanted:
        if (target := by_id.get(name)) is not None:
            outer = enclosing(target, "[itemscope]")
            within = [target, *target.iter_elements()]
            if (visits := visits + len(within)) > _MOST_VISITS_BY_ITEMREF:
                raise RecursionError
            pairs += [
                (scope, each)
                for each in within
                if each in owners and owners[each] == outer and each != scope
            ]
    return pairs


@lru_cache(maxsize=256)
def _names(written: str | None) -> tuple[str, ...]:
    return tuple(map(short_name, (written or "").split()))


def _reference(element: Element) -> str | None:
    attribute = _URL_ATTRIBUTES.get(element.tag)
    return element.attr(attribute) if attribute else None


MICRODATA = Syntax("microdata", _top_items, _reference)
