"""A page's structured data as nodes that know their place, with `@id` followed across blocks."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from meta_crawler.audit.structured_data.vocabulary import lineage_of
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources.schema_org.graph import flattened, identity_of
from meta_crawler.extract.sources.schema_org.terms import short_name, with_bare_terms
from meta_crawler.records.types import Record

Location = tuple[str | int, ...]

_WRAPPERS = ("@value", "@list", "@set")
_LONGEST_VALUE = 200
_LONGEST_STEP = 60
_MOST_DEFINITIONS = 100


class SchemaFault(NamedTuple):
    rule: str
    # For people: "Product > offers[1] > price".
    path: str
    message: str
    value: str | None
    # The keys that lead from `source.schema_org` to the value, or to the node that lacks one.
    location: Location


class Node:
    """One object as it is written. Objects with the same `@id` share their `whole`."""

    __slots__ = (
        *("context", "data", "definitions", "faulty", "key", "lineage", "nested", "parent"),
        *("page_url", "referrers", "steps", "types", "whole"),
    )

    def __init__(
        self,
        data: dict[str, Any],
        parent: "Node | None",
        key: str,
        steps: Location,
        context: Any,
        page_url: str | None,
    ) -> None:
        self.data = data
        self.page_url = page_url
        self.parent = parent
        # The parent's property that holds this node, and the way from there to here.
        self.key = key
        self.steps = steps
        self.context = data.get("@context", context)
        written = data.get("@type")
        self.types, self.lineage = _typed(written if type(written) is str else _names(written))
        # Each property that is written as an object or a list, as its nodes and plain values.
        self.nested: dict[str, list[Any]] = {}
        self.whole = self
        # On a whole that is written in several places: those that give each property.
        self.definitions: dict[str, list[Node]] | None = None
        # On a whole with an `@id`: every place where it is written or named.
        self.referrers: list[Node] | None = None
        # How many of each property's values are bad.
        self.faulty: Counter[str] | None = None

    def holders(self, name: str) -> "list[Node]":
        definitions = self.whole.definitions
        return [self.whole] if definitions is None else definitions.get(name, [])

    def values(self, name: str) -> list[Any]:
        """A property's values wherever they are written: whole nodes, text and numbers."""
        found: list[Any] = []
        for holder in self.holders(name):
            for value in holder.nested.get(name, (holder.data.get(name),)):
                if type(value) is not Node:
                    if not is_blank(value):
                        found.append(value)
                elif "Role" in value.lineage and name in value.data:
                    inner = value.nested.get(name, [value.data[name]])
                    found += [each.whole if type(each) is Node else each for each in inner if each]
                elif value.data:
                    found.append(value.whole)
        return found

    def first(self, name: str) -> Any:
        return next(iter(self.values(name)), None)


def is_blank(value: Any) -> bool:
    """What templates write where they have no value."""
    return value is None or value is False or (type(value) is str and not value.strip())


def members(value: Any, steps: Location = ()) -> Iterator[tuple[Location, Any]]:
    """Each value within lists and JSON-LD's wrappers, with the way to it."""
    if type(value) is list:
        for index, member in enumerate(value[:MAX_VALUES]):
            yield from members(member, (*steps, index))
    elif type(value) is dict and (wrappers := value.keys() & _WRAPPERS):
        yield from members(value[min(wrappers)], (*steps, min(wrappers)))
    else:
        yield steps, value


def _names(written: Any) -> tuple[str, ...]:
    return tuple(name for name in flattened(written) if type(name) is str) if written else ()


@lru_cache(maxsize=4096)
def _typed(written: str | tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    names = (written,) if isinstance(written, str) else written
    types = tuple(dict.fromkeys(filter(None, (short_name(name.strip()) for name in names))))
    return types, lineage_of(types)


class Nodes:
    """All of a page's nodes, parents first, and the faults that are found in them."""

    def __init__(self, record: Record) -> None:
        self.all: list[Node] = []
        self.faults: list[SchemaFault] = []
        self._url = record["url"]
        self._written: Any = record["source"]["schema_org"]
        self._bare = {
            "json_ld": [with_bare_terms(block) for block in self._written["json_ld"]],
            "microdata": self._written["microdata"],
            "rdfa": self._written["rdfa"],
        }
        self._by_id: dict[str, list[Node]] = {}
        for syntax, blocks in self._bare.items():
            if blocks:
                self._add_roots(blocks, (syntax,), None)
        for alike in self._by_id.values():
            if len(alike) > 1:
                _join(alike)

    def named(self, identity: str) -> Node | None:
        alike = self._by_id.get(identity_of(identity, self._url))
        return alike[0].whole if alike else None

    def is_local(self, identity: str) -> bool:
        """Whether an `@id` can only be defined on this page."""
        return identity.startswith(("#", "_:", f"{self._url}#"))

    def _add_roots(self, value: Any, steps: Location, context: Any) -> None:
        if type(value) is list:
            for index, member in enumerate(value):
                self._add_roots(member, (*steps, index), context)
        elif type(value) is dict:
            self._add(Node(value, None, "", steps, context, self._url))

    def _add(self, node: Node) -> Node:
        self.all.append(node)
        if type(identity := node.data.get("@id")) is str and identity:
            self._by_id.setdefault(identity_of(identity, self._url), []).append(node)
        for key, value in node.data.items():
            kind = type(value)
            if kind is not dict and kind is not list:
                continue
            if key[:1] == "@":
                if key in ("@graph", "@included"):
                    self._add_roots(value, (*_location(node), key), node.context)
            elif kind is dict and value.keys().isdisjoint(_WRAPPERS):
                node.nested[key] = [self._add(Node(value, node, key, (), node.context, self._url))]
            else:
                node.nested[key] = [
                    self._add(Node(each, node, key, steps, node.context, self._url))
                    if type(each) is dict
                    else each
                    for steps, each in members(value)
                ]
        return node

    def report(
        self, rule: str, node: Node, message: str, within: Location = (), value: Any = None
    ) -> None:
        """`within` leads from the node to a value, or names a property that it lacks."""
        if len(self.faults) >= MAX_VALUES:
            return
        path, location = self._path(node), _location(node)
        if within:
            key = str(within[0])
            path += f" > {_step(node, key, within[1:])}"
            location += within if key in node.data else ()
        shown = None if value is None else str(value)[:_LONGEST_VALUE]
        self.faults.append(SchemaFault(rule, path, message, shown, self._as_written(location)))

    def written(self, node: Node) -> Any:
        """The node before its context was applied."""
        value = self._written
        for step in self._as_written(_location(node)):
            value = value[step]
        return value

    def _as_written(self, location: Location) -> Location:
        syntax, index, *steps = location
        written, bare = self._written[syntax][index], self._bare[str(syntax)][index]
        if written is bare:
            return location
        found = [syntax, index]
        for step in steps:
            is_as_written = type(step) is int or step in written
            found.append(step if is_as_written else list(written)[list(bare).index(step)])
            written, bare = written[found[-1]], bare[step]
        return tuple(found)

    def _path(self, node: Node) -> str:
        if node.parent is None:
            return self._root_names[node]
        return f"{self._path(node.parent)} > {_step(node.parent, node.key, node.steps)}"

    @cached_property
    def _root_names(self) -> dict[Node, str]:
        """By type, and numbered where the page has several of one."""
        alike: dict[str, list[Node]] = {}
        for node in self.all:
            if node.parent is None:
                name = (node.types or node.whole.types or ("item",))[0][:_LONGEST_STEP]
                alike.setdefault(name, []).append(node)
        return {
            node: f"{name}[{index}]" if len(nodes) > 1 else name
            for name, nodes in alike.items()
            for index, node in enumerate(nodes)
        }


def _join(alike: list[Node]) -> None:
    defining = [node for node in alike if len(node.data) > 1] or alike[:1]
    whole = defining[0]
    if len(defining) > 1:
        whole = max(defining, key=lambda node: (bool(node.types), len(node.data)))
        whole.definitions = {}
        for node in defining:
            for name in node.data:
                if len(holders := whole.definitions.setdefault(name, [])) < _MOST_DEFINITIONS:
                    holders.append(node)
        types = (name for node in (whole, *defining) for name in node.types)
        whole.types, whole.lineage = _typed(tuple(dict.fromkeys(types)))
    whole.referrers = alike
    for node in alike:
        node.whole = whole


def _location(node: Node) -> Location:
    return (*_location(node.parent), node.key, *node.steps) if node.parent else node.steps


def _step(node: Node, key: str, steps: Location) -> str:
    """A lone value has no index, as it has none in microdata."""
    is_one_of_several = len(node.nested.get(key, ())) > 1
    indexes = (f"[{step}]" for step in steps if type(step) is int and is_one_of_several)
    return key[:_LONGEST_STEP] + "".join(indexes)
