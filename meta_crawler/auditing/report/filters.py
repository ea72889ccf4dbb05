"""The sets of URLs that the overview counts and the table can show."""

from collections.abc import Iterable
from dataclasses import dataclass

# In the order of the table's menu. Those of causes and of the site's parts are not in it.
GROUPS = (
    "URLs",
    "Changes",
    "Findings",
    "Indexing",
    "Depth",
    "Eligible for a rich result",
    "Not eligible",
    "Missing fields",
)
_GROWING = ("Indexing", "Depth", "Eligible for a rich result", "Not eligible")


@dataclass
class Filter:
    """`id` stands in addresses, so it is the same every night. `total` counts unlisted URLs too."""

    id: str
    group: str
    label: str
    number: int
    total: int = 0


class Filters(dict[str, Filter]):
    def add(self, id: str, group: str, label: str) -> Filter:
        """Gives the filter with this id, which is made if it is new."""
        if id not in self:
            self[id] = Filter(id, group, label, len(self))
        return self[id]

    def of(self, group: str) -> list[Filter]:
        """Those that hold a URL. Groups that grow as URLs are met are put in order of name."""
        some = [each for each in self.values() if each.group == group and each.total]
        return sorted(some, key=lambda each: each.id) if group in _GROWING else some

    def by_group(self) -> dict[str, list[Filter]]:
        return {group: some for group in GROUPS if (some := self.of(group))}


def count_in(filters: Iterable[Filter]) -> list[int]:
    """Count one more URL in each, and give their numbers."""
    numbers = []
    for each in filters:
        each.total += 1
        numbers.append(each.number)
    return numbers
