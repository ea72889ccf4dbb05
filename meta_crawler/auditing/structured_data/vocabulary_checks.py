"""Types, properties and values against schema.org. A template's verdicts are worked out once."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from meta_crawler.auditing.structured_data.literals import SLIPS, Check, check_for
from meta_crawler.auditing.structured_data.node import Location, Node, is_blank, members
from meta_crawler.auditing.structured_data.nodes import Nodes
from meta_crawler.auditing.structured_data.vocabulary import (
    PROPERTIES,
    PROPERTY_NAMES,
    TYPE_NAMES,
    TYPES,
    did_you_mean,
    domain_of,
    either,
    is_foreign,
    lineage_of,
    miscased_type,
    near_spellings,
    range_of,
)
from meta_crawler.extract.sources.schema_org.terms import names_schema_org, short_name

UNKNOWN_TYPE, UNKNOWN_PROPERTY = "schema-unknown-type", "schema-unknown-property"
BAD_VALUE = "schema-bad-value"

_KEYWORDS = frozenset(["@context", "@graph", "@id", "@type"])
# Google's spelling of xpath, and aliases beside the keywords that they stand for.
_TOLERATED = ("xPath", "type", "id")
_MOST_TYPES_NAMED = 4
_USUAL_CONTEXTS = ("https://schema.org", "http://schema.org")


class _Shape(NamedTuple):
    """What follows from a node's types and keys alone. Each fault is a name and a message."""

    unknown_types: list[tuple[str, str]]
    stray_properties: list[tuple[str, str]]
    checks: list[tuple[str, Check]]


def check_vocabulary(nodes: Nodes) -> None:
    foreign: set[Node] = set()
    for node in nodes.all:
        whole, data, parent = node.whole, node.data, node.parent
        if parent is None:
            if node.context not in _USUAL_CONTEXTS:
                _check_context(nodes, node)
            if not node.types:
                _check_untyped(nodes, node)
        if not whole.lineage and _is_foreign_node(node, foreign):
            foreign.add(node)
            continue
        if parent and (message := _misfit(node.key, whole.types)) and parent not in foreign:
            _report_value(nodes, parent, (node.key, *node.steps), whole.types[0], message)
        if whole is not node and len(data) == 1:
            continue
        shape = _shape(whole.types, tuple(data))
        if shape.unknown_types or shape.stray_properties:
            _report_names(nodes, node, shape)
        for name, check in shape.checks:
            if name in node.nested:
                _check_members(nodes, node, name, check)
            elif (message := check(data[name], node)) and not is_blank(data[name]):
                _report_value(nodes, node, (name,), data[name], message)


def _check_members(nodes: Nodes, node: Node, name: str, check: Check) -> None:
    ways: list[Location] = []
    for index, value in enumerate(node.nested[name]):
        if type(value) is Node:
            # A member of an enumeration may be named by its address.
            value = value.data.get("@id")
            if type(value) is not str or short_name(value) == value:
                continue
        if (message := check(value, node)) and not is_blank(value):
            ways = ways or [steps for steps, _ in members(node.data[name])]
            _report_value(nodes, node, (name, *ways[index]), value, message)


def _is_foreign_node(node: Node, foreign: set[Node]) -> bool:
    """In microdata, the properties of another vocabulary's item are bare too."""
    if node.whole.types:
        return all(map(is_foreign, node.whole.types))
    return node.parent is None or node.parent in foreign or is_foreign(node.key)


def lacks_context(nodes: Nodes, root: Node) -> bool:
    if root.context or root.steps[0] != "json_ld" or not root.lineage:
        return False
    return not is_foreign(str(nodes.written(root).get("@type")).replace("schema:", ""))


def _check_context(nodes: Nodes, root: Node) -> None:
    if lacks_context(nodes, root):
        message = "search engines ignore it without a @context of https://schema.org"
        nodes.report(UNKNOWN_TYPE, root, message, ("@context",), root.types[0])
    elif type(context := root.data.get("@context")) is str and _is_misspelt(context):
        message = "not schema.org's address; did you mean https://schema.org?"
        nodes.report(UNKNOWN_TYPE, root, message, ("@context",), context)


def _check_untyped(nodes: Nodes, root: Node) -> None:
    is_ours = type(root.context) is str and names_schema_org(root.context)
    if is_ours and "@id" not in root.data and not PROPERTY_NAMES.isdisjoint(root.data):
        nodes.report(UNKNOWN_TYPE, root, "search engines ignore an item with no type", ("@type",))


@lru_cache(maxsize=256)
def _is_misspelt(context: str) -> bool:
    host = context.rpartition("//")[2].removeprefix("www.").rstrip("/")
    is_near = abs(len(host) - len("schema.org")) <= 1 and near_spellings(
        host, frozenset(["schema.org"])
    )
    return bool(is_near) and not names_schema_org(context)


def _report_names(nodes: Nodes, node: Node, shape: _Shape) -> None:
    contexts = node.context if type(node.context) is list else ()
    if any(type(each) is str and not names_schema_org(each) for each in contexts):
        return  # A context that is not fetched may define any name.
    for name, message in shape.unknown_types:
        if "@type" in node.data and name in node.types:
            # Google tends to forgive the wrong case, but a whole item should not rest on that.
            rule = BAD_VALUE if node.parent and miscased_type(name) else UNKNOWN_TYPE
            nodes.report(rule, node, message, ("@type", *_way_to_type(node, name)), name)
    if shape.stray_properties and (added := node.values("additionalType")):
        names = (short_name(name) for name in added if type(name) is str)
        shape = _shape((*node.whole.types, *filter(TYPES.__contains__, names)), tuple(node.data))
    for name, message in shape.stray_properties:
        # A Role repeats the property that it stands in.
        if not (name == node.key and name in PROPERTIES and "Role" in node.lineage):
            nodes.report(UNKNOWN_PROPERTY, node, message, (name,), name)


def _way_to_type(node: Node, name: str) -> Location:
    written = members(node.data["@type"])
    ways = (way for way, each in written if type(each) is str and short_name(each.strip()) == name)
    return next(ways, ())


def _report_value(nodes: Nodes, node: Node, within: Location, value: Any, message: str) -> None:
    if message not in SLIPS:
        whole = node.whole
        whole.faulty = whole.faulty or Counter()
        whole.faulty[str(within[0])] += 1
    nodes.report(BAD_VALUE, node, message, within, value)


@lru_cache(maxsize=4096)
def _shape(types: tuple[str, ...], keys: tuple[str, ...]) -> _Shape:
    verdicts = [(key, _stray(key, types)) for key in keys]
    return _Shape(
        [(name, message) for name in types if (message := _unknown_type(name))],
        [(key, message) for key, message in verdicts if message],
        [(key, check) for key in keys if key in PROPERTIES and (check := check_for(key))],
    )


@lru_cache(maxsize=4096)
def _unknown_type(name: str) -> str | None:
    if is_foreign(name) or (lineage_of((name,)) and not miscased_type(name)):
        return None
    return f"not a schema.org type{did_you_mean(near_spellings(name, TYPE_NAMES))}"


@lru_cache(maxsize=16384)
def _stray(key: str, types: tuple[str, ...]) -> str | None:
    if key.startswith("@"):
        near = [] if key in _KEYWORDS else near_spellings(key, _KEYWORDS)
        return f"not a JSON-LD keyword{did_you_mean(near)}" if near else None
    name = key.removesuffix("-input").removesuffix("-output")
    if is_foreign(key) or key in _TOLERATED or (name in PROPERTIES and _suits(name, types)):
        return None
    if name != key and name in PROPERTIES and "Action" in lineage_of(types):
        return None
    if name not in PROPERTIES:
        hint = did_you_mean(near for near in _near_properties(name) if _suits(near, types))
        return f"not a schema.org property{hint}"
    owners = domain_of(name)
    hint = f"; it belongs to {either(owners)}" if len(owners) <= _MOST_TYPES_NAMED else ""
    return f"not a property of {types[0]}{hint}"


@lru_cache(maxsize=4096)
def _near_properties(name: str) -> list[str]:
    return near_spellings(name, PROPERTY_NAMES)


def _is_all_known(types: tuple[str, ...]) -> bool:
    return bool(types) and all(lineage_of((name,)) for name in types)


def _suits(name: str, types: tuple[str, ...]) -> bool:
    owners = domain_of(name)
    return not (owners and lineage_of(types).isdisjoint(owners) and _is_all_known(types))


@lru_cache(maxsize=4096)
def _misfit(key: str, types: tuple[str, ...]) -> str | None:
    """Why a node of these types cannot be this property's value."""
    expected = range_of(key) if key in PROPERTIES and _is_all_known(types) else []
    if not expected or not lineage_of(types).isdisjoint([*expected, "Role"]):
        return None
    return f"should be {either(expected)}"
