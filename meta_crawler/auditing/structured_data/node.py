"""One object of structured data, and its values wherever on the page they are written."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from meta_crawler.auditing.structured_data.vocabulary import lineage_of
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources.schema_org.graph import flattened
from meta_crawler.extract.sources.schema_org.terms import short_name

Location = tuple[str | int, ...]

WRAPPERS = frozenset(["@value", "@list", "@set"])
_MOST_DEFINITIONS = 100


class Node:
    """One object as it is written. Objects with the same `@id` share their `whole`."""

    # On a whole that is written in several places: those that give each property.
    definitions: "dict[str, list[Node]] | None" = None
    # On a whole whose `@id` is used more than once: every place where it is.
    places: "list[Node] | None" = None
    # How many of each property's values cannot be used.
    faulty: Counter[str] | None = None
    # Known to the roots alone.
    page_url: str | None = None
    _gathered: dict[str, list[Any]] | None = None

    def __init__(
        self, data: dict[str, Any], parent: "Node | None", key: str, steps: Location, context: Any
    ) -> None:
        self.data = data
        self.parent = parent
        # The parent's property that holds this node, and the way from there to here.
        self.key = key
        self.steps = steps
        self.context = data.get("@context", context)
        written = data.get("@type", "")
        self.types, self.lineage = _typed(written if type(written) is str else _names(written))
        # Each property that is written as an object or a list, as its nodes and plain values.
        self.nested: dict[str, list[Any]] = {}
        self.whole = self

    @property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self

    @property
    def location(self) -> Location:
        return (*self.parent.location, self.key, *self.steps) if self.parent else self.steps

    def values(self, name: str) -> list[Any]:
        """A whole's values for a property: whole nodes, text and numbers, but no blanks."""
        whole = self.whole
        if whole.definitions is None and name not in whole.nested:
            value = whole.data.get(name)
            return [] if value is None or is_blank(value) else [value]
        if whole._gathered is None:
            whole._gathered = {}
        if name not in whole._gathered:
            whole._gathered[name] = whole._gather(name)
        return whole._gathered[name]

    def _gather(self, name: str) -> list[Any]:
        found: list[Any] = []
        for holder in self.definitions.get(name, ()) if self.definitions else (self,):
            for value in holder.nested[name] if name in holder.nested else (holder.data[name],):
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
        values = self.values(name)
        return values[0] if values else None


def join(alike: list[Node]) -> None:
    """Make the fullest of the nodes that share an `@id` stand for them all."""
    defining = [node for node in alike if len(node.data) > 1] or alike[:1]
    whole = defining[0]
    if len(defining) > 1:
        whole = max(defining, key=lambda node: (bool(node.types), len(node.data)))
        whole.definitions = {}
        for node in dict.fromkeys([whole, *defining[:_MOST_DEFINITIONS]]):
            for name in node.data:
                whole.definitions.setdefault(name, []).append(node)
        types = (name for node in whole.definitions.get("@type", ()) for name in node.types)
        whole.types, whole.lineage = _typed(tuple(dict.fromkeys(types)))
    whole.places = alike
    for node in alike:
        node.whole = whole


def is_blank(value: Any) -> bool:
    """What templates write where they have no value."""
    return value is None or value is False or (type(value) is str and not value.strip())


def members(value: Any, steps: Location = ()) -> Iterator[tuple[Location, Any]]:
    """Each value within lists and JSON-LD's wrappers, with the way to it."""
    if type(value) is list:
        for index, member in enumerate(value[:MAX_VALUES]):
            if type(member) is dict and WRAPPERS.isdisjoint(member):
                yield (*steps, index), member
            else:
                yield from members(member, (*steps, index))
    elif type(value) is dict and (wrappers := WRAPPERS.intersection(value)):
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
