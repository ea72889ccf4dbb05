"""Microdata and RDFa items, in the shape of JSON-LD so that one reader serves all three."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from turbohtml import Element, PlainText, Text

from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_DEPTH, MAX_VALUES
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.text import tidy

Located = tuple[dict[str, Any], Element | None]

_SHORT_TEXT = 1000
_BREAKS = "br, div, p, li, tr, dd, h1, h2, h3, h4, h5, h6, blockquote, figcaption, section"
_TABLE_PARTS = "table, caption, thead, tbody, tfoot, tr, th, td"
_LAYOUT = PlainText(layout="strict", bullet="")
# Each property holds a copy of the text and items within it, so nesting multiplies the page.
_MOST_COPIES_OF_PAGE = 3
_LEAST_ALLOWANCE = 20_000
_CHARACTERS_A_VALUE = 20
_PROPERTIES = "[itemprop], [property]"


@dataclass(slots=True)
class Item:
    """Each property has its names, and an item or the element that gives its value."""

    element: Element
    types: Sequence[str]
    identity: str | None
    properties: list[tuple[Sequence[str], "Item | Element"]] = field(default_factory=list)


@dataclass(frozen=True)
class Syntax:
    name: str
    top_items: Callable[[Document], list[Item]]
    # The URL that an element gives as its value, as written.
    reference: Callable[[Element], str | None]


def read_items(syntax: Syntax, document: Document, cleaner: Cleaner) -> list[Located]:
    """Each top-level item, with its element."""
    if not document.items:
        return []
    writer = _Writer(syntax, document)
    try:
        items = syntax.top_items(document)[:MAX_VALUES]
        return [(writer.node(item, 0), item.element) for item in items]
    except RecursionError:
        cleaner.note("too_deep", syntax.name, None)
        return []


def enclosing(element: Element, selector: str) -> Element | None:
    parent = element.parent
    return parent.closest(selector) if parent else None


class _Writer:
    def __init__(self, syntax: Syntax, document: Document) -> None:
        self._reference = syntax.reference
        self._resolve = document.resolve
        self._allowance = _MOST_COPIES_OF_PAGE * len(document.markup) + _LEAST_ALLOWANCE
        self._reserve = self._allowance / 2

    def node(self, item: Item, depth: int) -> dict[str, Any]:
        if depth > MAX_DEPTH:
            raise RecursionError
        found: dict[str, list[Any]] = {}
        if item.types:
            found["@type"] = list(item.types)
        if item.identity:
            found["@id"] = [self._absolute(item.identity)]
        for names, source in item.properties:
            for name in names:
                # An object and the list around it are two levels.
                value = (
                    self.node(source, depth + 2) if isinstance(source, Item) else self._text(source)
                )
                self._allowance -= _CHARACTERS_A_VALUE + len(value)
                if self._allowance < 0:
                    raise RecursionError
                found.setdefault(name, []).append(value)
        return {name: _lone(values[:MAX_VALUES]) for name, values in found.items()}

    def _text(self, element: Element) -> str:
        text = element.attr("datetime") or element.attr("content")
        if not text:
            if (reference := self._reference(element)) is not None:
                return self._absolute(reference)
            text = _value_of_control(element)
        if not text and self._allowance < self._reserve and element.select_one(_PROPERTIES):
            # Properties that are never closed each hold the rest of the page.
            text = " ".join(part.text for part in element if type(part) is Text) or " "
        text = text or _as_laid_out(element)
        return tidy(text) if len(text) < _SHORT_TEXT else text.strip()

    def _absolute(self, reference: str) -> str:
        reference = reference.strip()
        if reference.startswith("_:"):
            return reference
        return (reference and self._resolve(reference)) or reference


def _as_laid_out(element: Element) -> str:
    """Minified HTML has no space between paragraphs, items or cells."""
    if not element.select_one(_BREAKS):
        return element.text
    if element.select_one("tr"):
        # Layout pads each row of a table to the widest, which could multiply a long text.
        element = Element("div", children=[copy(element)])
        for part in element.select(_TABLE_PARTS):
            part.tag = "div"
    return element.to_text(_LAYOUT)


def _value_of_control(element: Element) -> str | None:
    tag = element.tag
    if tag == "input" and (element.attr("itemprop") or "").endswith(("-input", "-output")):
        # An action's field, in the short form that JSON-LD has for it.
        required = "required " if element.attr("required") is not None else ""
        return f"{required}name={element.attr('name') or ''}"
    return element.attr("value") if tag in ("data", "meter") else None


def _lone(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values
