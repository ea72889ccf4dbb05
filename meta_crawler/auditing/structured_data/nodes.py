"""A page's structured data as nodes that know their place, with `@id` followed across blocks."""

from collections.abc import Container
from functools import cached_property
from typing import Any, NamedTuple

from meta_crawler.auditing.structured_data.node import WRAPPERS, Location, Node, join, members
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources.schema_org.graph import identity_of
from meta_crawler.extract.sources.schema_org.terms import with_bare_terms
from meta_crawler.records.types import Record

_LONGEST_VALUE = 200
_LONGEST_STEP = 60


class SchemaFault(NamedTuple):
    rule: str
    # For people: "Product > offers[1] > price".
    path: str
    message: str
    value: str | None
    # The keys that lead from `source.schema_org` to the value, or to the node that lacks one.
    location: Location


class Nodes:
    """All of a page's nodes, parents first, and the faults that are found in them."""

    def __init__(self, record: Record, skipped: Container[int | None] = ()) -> None:
        """`skipped` are indexes of JSON-LD blocks."""
        self.all: list[Node] = []
        self.faults: list[SchemaFault] = []
        self._url = record["url"]
        self._written: Any = record["source"]["schema_org"]
        self._bare: dict[str, Any] = {
            "json_ld": [
                None if index in skipped else with_bare_terms(block)
                for index, block in enumerate(self._written["json_ld"])
            ],
            "microdata": self._written["microdata"],
            "rdfa": self._written["rdfa"],
        }
        self._by_id: dict[str, list[Node]] = {}
        for syntax, blocks in self._bare.items():
            if blocks:
                self._add_roots(blocks, (syntax,), None)
        for alike in self._by_id.values():
            if len(alike) > 1:
                join(alike)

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
            self._add(Node(value, None, "", steps, context)).page_url = self._url

    def _add(self, node: Node) -> Node:
        self.all.append(node)
        data, context = node.data, node.context
        if "@id" in data and type(identity := data["@id"]) is str and identity:
            self._by_id.setdefault(identity_of(identity, self._url), []).append(node)
        for key, value in data.items():
            if type(value) is str or not isinstance(value, (dict, list)):
                continue
            if key.startswith("@"):
                if key in ("@graph", "@included"):
                    self._add_roots(value, (*node.location, key), context)
            elif type(value) is dict and WRAPPERS.isdisjoint(value):
                node.nested[key] = [self._add(Node(value, node, key, (), context))]
            elif type(value) is list and {str}.issuperset(map(type, value)):
                node.nested[key] = value[:MAX_VALUES]
            else:
                node.nested[key] = [
                    self._add(Node(each, node, key, steps, context)) if type(each) is dict else each
                    for steps, each in members(value)
                ]
        return node

    def report(
        self, rule: str, node: Node, message: str, within: Location = (), value: Any = None
    ) -> None:
        """`within` leads from the node to a value, or names a property that it lacks."""
        if len(self.faults) >= MAX_VALUES:
            return
        path, location = self._path(node), node.location
        if within:
            key = str(within[0])
            path += f" > {_step(node, key, within[1:])}"
            location += within if key in node.data else ()
        shown = None if value is None else str(value)[:_LONGEST_VALUE]
        self.faults.append(SchemaFault(rule, path, message, shown, self._as_written(location)))

    def written(self, node: Node) -> Any:
        """The node before its context was applied."""
        value = self._written
        for step in self._as_written(node.location):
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


def _step(node: Node, key: str, steps: Location) -> str:
    """A lone value has no index, as it has none in microdata."""
    is_one_of_several = len(node.nested.get(key, ())) > 1
    indexes = (f"[{step}]" for step in steps if type(step) is int and is_one_of_several)
    return key[:_LONGEST_STEP] + "".join(indexes)
