"""Microdata and RDFa items, in the shape of JSON-LD so that one reader serves all three."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from turbohtml import Element, MicrodataItem, RdfaItem

from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_DEPTH, MAX_VALUES
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.text import tidy

Located = tuple[dict[str, Any], Element | None]

_VOCABULARY = re.compile(r"^(?:https?://(?:www\.)?schema\.org/|schema:)")
_SHORT_TEXT = 1000
# Each property holds a copy of the text within it, so deep nesting multiplies the page.
_MOST_COPIED_BYTES = 200_000_000


def read_microdata(document: Document, cleaner: Cleaner) -> list[Located]:
    return _items(document, "itemscope", "itemprop", document.tree.microdata, cleaner)


def read_rdfa(document: Document, cleaner: Cleaner) -> list[Located]:
    return _items(document, "typeof", "property", document.tree.rdfa, cleaner)


def short_name(name: str) -> str:
    """A schema.org type or property without its vocabulary."""
    return _VOCABULARY.sub("", name) if ":" in name else name


def _items(
    document: Document,
    opening: str,
    attribute: str,
    extract: Callable[[], Sequence[MicrodataItem | RdfaItem]],
    cleaner: Cleaner,
) -> list[Located]:
    """Each top-level item, with its element where that is known."""
    roots = [item for item in document.items if item.attr(opening) is not None]
    roots = [item for item in roots if item.attr(attribute) is None]
    if not roots:
        return []
    try:
        _check_nesting(document, attribute)
        items = extract()
        places = roots if len(roots) == len(items) else [None] * len(items)
        located = zip(items, places, strict=True)
        return [(_as_node(item, 0), place) for item, place in islice(located, MAX_VALUES)]
    except RecursionError:
        cleaner.note("too_deep", "microdata" if attribute == "itemprop" else "rdfa", None)
        return []


def _check_nesting(document: Document, attribute: str) -> None:
    allowed = _MOST_COPIED_BYTES // len(document.markup)
    # Each item that refers to another element's properties holds a copy of them too.
    if sum(item.attr("itemref") is not None for item in document.items) > allowed:
        raise RecursionError
    properties = document.tree.select(f"[{attribute}]")
    if len(properties) <= allowed:
        return
    depths: dict[Element | None, int] = {None: 0}
    for element in properties:
        outer = element.parent.closest(f"[{attribute}]") if element.parent else None
        depths[element] = depths.get(outer, 0) + 1
        if depths[element] > allowed:
            raise RecursionError


def _as_node(item: MicrodataItem | RdfaItem, depth: int) -> dict[str, Any]:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(item, MicrodataItem):
        types, identity = (item.type or "").split(), item.id
    else:
        types, identity = item.type, item.resource
    node: dict[str, Any] = {}
    if types:
        node["@type"] = _lone([short_name(name) for name in types])
    if identity:
        node["@id"] = identity
    for name, values in item.properties.items():
        node[short_name(name)] = _lone([_value(value, depth) for value in values[:MAX_VALUES]])
    return node


def _value(value: str | MicrodataItem | RdfaItem, depth: int) -> Any:
    if isinstance(value, str):
        return tidy(value) if len(value) < _SHORT_TEXT else value.strip()
    # An object and the list around it are two levels.
    return _as_node(value, depth + 2)


def _lone(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values
