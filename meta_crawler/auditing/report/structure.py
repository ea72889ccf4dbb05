"""A page's structured data as a tree, with each fault on the branch where it lies."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import Any

import orjson

from meta_crawler.auditing.broken_blocks import BrokenBlock, broken_blocks
from meta_crawler.auditing.report.texts import readable
from meta_crawler.auditing.rules import SEVERITIES, Severity
from meta_crawler.auditing.rules.structured_data import validation_of
from meta_crawler.records.types import Record
from meta_crawler.terminal.messages import clipped

# The keys and indexes that lead from `source.schema_org` to a node or a value.
Location = tuple[str | int, ...]
Branch = dict[str, Any]

_SYNTAXES = {"json_ld": "JSON-LD", "microdata": "Microdata", "rdfa": "RDFa"}
_LONGEST_VALUE = 200
# Past this many items of a list, only those with a fault are shown.
_FIRST_ITEMS = 20


def structure_of(record: Record, severities: Mapping[str, Severity]) -> dict[str, Any] | None:
    """`severities` are those of the rules in use. A broken block is shown as it is written."""
    validation, broken = validation_of(record), broken_blocks(record)
    if not (validation or broken):
        return None
    faults = [
        (fault.location, severities[fault.rule], fault.message)
        for fault in (validation.faults if validation else ())
        if fault.rule in severities
    ]
    faults.sort(key=lambda fault: SEVERITIES.index(fault[1]))
    tree = _Tree(faults, skipped={("json_ld", block.kept_at) for block in broken})
    written: Any = record["source"]["schema_org"]
    items = [_excerpt(block, severities.get(block.rule)) for block in broken[:_FIRST_ITEMS]]
    for syntax, name in _SYNTAXES.items():
        items += tree.branches(name, written[syntax], (syntax,))
    return {"items": items, "richResults": validation.rich_results if validation else {}}


def _excerpt(block: BrokenBlock, severity: Severity | None) -> Branch:
    return {
        "name": f"JSON-LD {block.place or 'block'}",
        "excerpt": block.place and [block.before, block.after],
        "faults": [(severity, block.advice)] if severity else [],
    }


class _Tree:
    def __init__(
        self, faults: Iterable[tuple[Location, str, str]], skipped: Container[object]
    ) -> None:
        self._skipped = skipped
        self._faults: defaultdict[Location, list[tuple[str, str]]] = defaultdict(list)
        for location, severity, message in faults:
            self._faults[location].append((severity, message))
        self._above_faults = {at[:end] for at in self._faults for end in range(len(at) + 1)}

    def branches(self, name: str, value: Any, at: Location) -> list[Branch]:
        """One for a value or a node, and one for each item of a list."""
        if at in self._skipped:
            return []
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
