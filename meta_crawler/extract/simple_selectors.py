"""Answer the simplest of the user's selectors from the tree that we have, with no second parse.

parsel's parser repairs markup otherwise than a browser does, so only what does not depend on the
tree's shape is answered here: an attribute or the text of elements chosen by their own attributes.
"""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from turbohtml import Element, Namespace, Text

from meta_crawler.extract.document import Document
from meta_crawler.patterns import pattern

_NAME = "[a-z][a-z0-9_-]*+"
_STRING = """'[^']*'|"[^"]*\""""
_CALL = r"(?:contains|concat|normalize-space|starts-with)?\("
_TEST = rf"(?:@{_NAME}|{_STRING}|and |or |{_CALL}|[ ,=)])"
_ONE_STEP = pattern(
    rf"(?:descendant-or-self::|//)(?P<step>(?P<tag>{_NAME}|\*)(?:\[{_TEST}++\])?)"
    rf"/(?:@(?P<attribute>{_NAME})|text\(\))"
)
# The parser merges these, and reads what the others hold as text or moves it elsewhere.
_REBUILT = frozenset(
    {"html", "head", "body", "form", "table", "tbody", "tr", "select", "option", "noscript"}
    | {"iframe", "textarea", "pre"}
)
# Where one of these is left open, the parser repeats it in the next block.
_REOPENED = frozenset(
    {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "u"}
)


class _Query(NamedTuple):
    step: str
    tag: str
    attribute: str | None


def simple_matches(document: Document, xpath: str) -> list[str] | None:
    """None where the expression, or this page, needs parsel."""
    query = _query(xpath)
    if query is None or any(_may_hide_a_match(part, query) for part in document.unseen):
        return None
    found: Any = document.tree.xpath(f"//{query.step}")
    if any(each.tag in _REBUILT or each.namespace is not Namespace.HTML for each in found):
        return None
    if any(_is_repeated(first, second) for first, second in pairwise(found)):
        return None
    if query.attribute:
        return [element.attr(query.attribute) or "" for element in found]
    nodes = [node for element in found for node in element]
    return [node.text for node in nodes] if all(type(node) is Text for node in nodes) else None


@lru_cache(maxsize=256)
def _query(xpath: str) -> _Query | None:
    parts = _ONE_STEP.fullmatch(xpath)
    return _Query(parts["step"], parts["tag"], parts["attribute"]) if parts else None


def _may_hide_a_match(unseen: Element, query: _Query) -> bool:
    if unseen.tag == "template":
        return True
    return query.tag in ("*", unseen.tag) and bool(unseen.xpath(f"self::{query.step}"))


def _is_repeated(first: Element, second: Element) -> bool:
    return first.tag == second.tag and first.tag in _REOPENED and first.attrs == second.attrs
