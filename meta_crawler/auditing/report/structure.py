"""A page's structured data as a tree, with each fault on the branch where it lies."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import orjson

from meta_crawler.auditing.report.texts import clipped, readable
from meta_crawler.records.types import Record

# The keys and indexes that lead from `source.schema_org` to a node or a value.
Location = tuple[str | int, ...]
Branch = dict[str, Any]

_SYNTAXES = {"json_ld": "JSON-LD", "microdata": "Microdata", "rdfa": "RDFa"}
_LONGEST_VALUE = 200
# Past this many items of a list, only those with a fault are shown.
_FIRST_ITEMS = 20


def tree_of(record: Record, faults: Iterable[tuple[Location, str, str]]) -> list[Branch]:
    """Each fault is its location, its severity and its message."""
    tree = _Tree(faults)
    items: Any = record["source"]["schema_org"]
    return [
        branch
        for syntax, name in _SYNTAXES.items()
        for branch in tree.branches(name, items[syntax], (syntax,))
    ]


class _Tree:
    def __init__(self, faults: Iterable[tuple[Location, str, str]]) -> None:
        self._faults: defaultdict[Location, list[tuple[str, str]]] = defaultdict(list)
        for location, severity, message in faults:
            self._faults[location].append((severity, message))
        self._above_faults = {at[:end] for at in self._faults for end in range(len(at) + 1)}

    def branches(self, name: str, value: Any, at: Location) -> list[Branch]:
        """One for a value or a node, and one for each item of a list."""
        if isinstance(value, list):
            branches = self._items(name, value, at)
        elif isinstance(value, dict):
            branches = [self._node(name, value, at)]
        else:
            branches = [{"name": name, "value": _as_text(value)}]
        if at in self._faults:
            branches = branches or [{"name": name}]
            self._mark(branches[0], at)
        return branches

    def _items(self, name: str, items: list[Any], at: Location) -> list[Branch]:
        shown = [
            index
            for index in range(len(items))
            if index < _FIRST_ITEMS or (*at, index) in self._above_faults
        ]
        branches = [b for index in shown for b in self.branches(name, items[index], (*at, index))]
        if left := len(items) - len(shown):
            branches.append({"name": name, "value": f"… and {left:,} more"})
        return branches

    def _node(self, name: str, node: dict[str, Any], at: Location) -> Branch:
        # The type heads the node, unless there is a fault to show beside it.
        keys = [k for k in node if k not in ("@type", "@context") or (*at, k) in self._above_faults]
        types = node.get("@type") or []
        return {
            "name": name,
            "type": ", ".join(map(_as_text, types if isinstance(types, list) else [types])),
            "children": [b for key in keys for b in self.branches(key, node[key], (*at, key))],
        }

    def _mark(self, branch: Branch, at: Location) -> None:
        branch.setdefault("faults", []).extend(self._faults[at])


def _as_text(value: Any) -> str:
    text = readable(value) if value and isinstance(value, str) else orjson.dumps(value).decode()
    return clipped(text, _LONGEST_VALUE)
