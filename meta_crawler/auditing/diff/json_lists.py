"""The lists of `diff --json`."""

from collections.abc import Callable, Iterator
from functools import partial

from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.output.json_output import Item, finding_items

# A page that moved is not reached at its old URL either.
_NOT_REACHED = """(
    SELECT key, url, status, NULL AS redirects_to FROM not_reached
    UNION ALL SELECT key, url, old_status, to_url FROM moved
)"""


def _pages(table: str, *more: str, comparison: Comparison) -> Iterator[Item]:
    names = ("url", "status", *(column.rpartition(" ")[2].strip('"') for column in more))
    query = f"SELECT {', '.join(('url', 'status', *more))} FROM {table} ORDER BY key"
    return (dict(zip(names, row, strict=True)) for row in comparison.rows(query))


def _changed(comparison: Comparison) -> Iterator[Item]:
    for url, changes in comparison.changes():
        for field, old, new, detail in changes:
            item = {"url": url, "field": field, "old": old, "new": new}
            # The error behind a status is in the finding that comes with it.
            yield item | {"detail": detail} if detail and field != "status" else item


# Each takes the keyword `comparison`.
LISTS: dict[str, Callable[..., Iterator[Item]]] = {
    "gone": partial(_pages, "gone"),
    "moved": partial(_pages, "moved", 'to_url AS "to"'),
    "new_findings": lambda comparison: finding_items(comparison.new_findings),
    "changed": _changed,
    "added": partial(_pages, "added"),
    "not_reached": partial(_pages, _NOT_REACHED, "redirects_to"),
    "not_compared": partial(_pages, "not_compared"),
    "fixed_findings": lambda comparison: finding_items(comparison.fixed_findings),
}
