"""Which element is a property of which RDFa item: RDFa Lite, with `about` and `rel`."""

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.schema_org.inline_items import Item, Syntax, enclosing
from meta_crawler.extract.sources.schema_org.terms import Context
from meta_crawler.patterns import pattern

_PREFIX = pattern(r"(?<!\S)([\w.-]+):\s+(\S+)")
# Those that pages commonly use without declaring them, as RDFa allows.
_KNOWN_PREFIXES = {
    "dc": "http://purl.org/dc/terms/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "og": "http://ogp.me/ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sioc": "http://rdfs.org/sioc/ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "v": "http://rdf.data-vocabulary.org/#",
}
_DECLARES = "[vocab], [prefix]"
_OPENS_ITEM = "[typeof], [about], [resource]:not([property], [rel])"
# A bare rel, such as nofollow, is HTML's own unless it leads to an item.
_NAMES_PROPERTY = "[property], [rel*=':'], [rel=license], [rel][typeof], [rel][resource]"


def _top_items(document: Document) -> list[Item]:
    if all(element.attr("typeof") is None for element in document.items):
        return []
    contexts = _contexts(document)
    items: dict[Element | None, Item] = {}
    top = []
    for element in document.tree.select(f"{_OPENS_ITEM}, {_NAMES_PROPERTY}"):
        owner = items.get(enclosing(element, _OPENS_ITEM))
        opens_item = element.matches(_OPENS_ITEM)
        if not (owner or opens_item):
            continue
        context = contexts[element.closest(_DECLARES)]
        names = _terms(element, "property", context) or _terms(element, "rel", context)
        if not opens_item:
            if owner and (element.attr("property") or _reference(element)):
                owner.properties.append((names, element))
            continue
        about = element.attr("about")
        types = _terms(element, "typeof", context)
        item = items[element] = Item(element, types, about or _reference(element))
        if about is not None and element.attr("property"):
            item.properties.append((names, element))
            names = []
        if owner and (names := names or _hanging_rel(element, context)):
            owner.properties.append((names, item))
        else:
            top.append(item)
    return [item for item in top if item.properties or (item.types and _has_vocabulary(item))]


def _has_vocabulary(item: Item) -> bool:
    """Themes put a bare `typeof` on images and menus, which alone says nothing."""
    element = item.element
    return ":" in (element.attr("typeof") or "") or element.closest("[vocab]") is not None


def _hanging_rel(element: Element, context: Context) -> list[str]:
    """A `rel` that gives no value itself takes the items within it."""
    outer = enclosing(element, f"[rel], {_OPENS_ITEM}")
    if outer is None or outer.matches(_OPENS_ITEM) or _reference(outer) is not None:
        return []
    return _terms(outer, "rel", context)


def _contexts(document: Document) -> dict[Element | None, Context]:
    contexts: dict[Element | None, Context] = {None: Context("", _KNOWN_PREFIXES)}
    for element in document.tree.select(_DECLARES):
        context = contexts[enclosing(element, _DECLARES)]
        if (vocabulary := element.attr("vocab")) is not None:
            context = context.with_vocabulary(vocabulary)
        if prefixes := _PREFIX.findall(element.attr("prefix") or ""):
            context = context.with_definitions(dict(prefixes))
        contexts[element] = context
    return contexts


def _terms(element: Element, attribute: str, context: Context) -> list[str]:
    return [context.term(name) for name in (element.attr(attribute) or "").split()]


def _reference(element: Element) -> str | None:
    return element.attr("resource") or element.attr("href") or element.attr("src")


RDFA = Syntax("rdfa", _top_items, _reference)
