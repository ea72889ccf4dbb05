"""The schema.org nodes of a page, with `@id` references followed across blocks."""

from collections.abc import Iterator
from typing import Any

from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources.schema_org.terms import short_name
from meta_crawler.net.urls import resolve

Node = dict[str, Any]


class Graph:
    def __init__(self, data: list[Any], url: str | None) -> None:
        self._data = data
        self._url = url
        self._by_id: dict[str, Node] | None = None

    def values(self, node: Node, name: str) -> list[Any]:
        """A property's values as a flat list, each reference replaced by what it names."""
        value = node.get(name)
        if value is None:
            return []
        return [self._followed(each) for each in flattened(value)]

    def texts(self, node: Node, *path: str) -> list[str]:
        """The text at the end of a path of properties. Text met sooner stands for its node."""
        values: list[Any] = [node]
        for name in path:
            found = []
            for value in values[:MAX_VALUES]:
                if not isinstance(value, dict):
                    found.append(value)
                elif type(inner := value.get(name)) is str and "#" not in inner:
                    found.append(inner)
                elif inner is None and name == "name" and "familyName" in value:
                    parts = (*self.texts(value, "givenName"), *self.texts(value, "familyName"))
                    found.append(" ".join(parts))
                else:
                    found += self.values(value, name)
            values = found
        return [str(value) for value in values[:MAX_VALUES] if type(value) in (str, int)]

    def _followed(self, value: Any) -> Any:
        if isinstance(value, str) and "#" in value and " " not in value:
            return self._index().get(identity_of(value, self._url), value)
        if not isinstance(value, dict):
            return value
        if "@value" in value:
            return value["@value"]
        if isinstance(value.get("@id"), str) and "name" not in value:
            return self._index().get(identity_of(value["@id"], self._url), {}) | value
        return value

    def _index(self) -> dict[str, Node]:
        if self._by_id is None:
            self._by_id = {}
            pending = self._data[::-1]
            while pending:
                value = pending.pop()
                if isinstance(value, dict):
                    if isinstance(value.get("@id"), str) and len(value) > 1:
                        known = self._by_id.setdefault(identity_of(value["@id"], self._url), {})
                        known.update({key: value[key] for key in value if key not in known})
                    value = value.values()
                pending += [each for each in value if isinstance(each, (dict, list))]
        return self._by_id


def identity_of(written: str, base_url: str | None) -> str:
    """The same text for the relative and the absolute spelling of an `@id`."""
    if not base_url or written.startswith(("https://", "http://", "_:")):
        return written
    return resolve(written, base_url) or written


def flattened(value: Any) -> list[Any]:
    if isinstance(value, dict) and ("@list" in value or "@set" in value):
        return flattened(value.get("@list", value.get("@set")))
    if isinstance(value, list):
        return [each for member in value[:MAX_VALUES] for each in flattened(member)][:MAX_VALUES]
    return [value]


def top_nodes(data: Any) -> Iterator[Node]:
    """The nodes that stand by themselves, however they are wrapped in arrays and graphs."""
    for value in flattened(data):
        if isinstance(value, dict):
            if types_of(value):
                yield value
            if "@graph" in value:
                yield from top_nodes(value["@graph"])


def types_of(node: Node) -> list[str]:
    written = node.get("@type")
    if isinstance(written, str):
        return [short_name(written)] if written else []
    return [short_name(name) for name in flattened(written) if isinstance(name, str) and name]
