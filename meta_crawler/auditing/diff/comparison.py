"""Compare two nights: their pages, their declared values and their findings."""

from collections.abc import Iterator
from functools import cached_property

import orjson

from meta_crawler.auditing.diff.field_changes import Change
from meta_crawler.auditing.diff.finding_changes import compare_findings
from meta_crawler.auditing.diff.page_changes import (
    CHANGE_COLUMNS,
    PageComparer,
    change_line,
    matcher,
)
from meta_crawler.auditing.diff.pairing import pair_pages
from meta_crawler.auditing.diff.record_pairs import record_pairs
from meta_crawler.auditing.diff.site_changes import site_changes
from meta_crawler.auditing.diff.upgrade import Upgrade
from meta_crawler.auditing.findings import Audit
from meta_crawler.auditing.parallel import in_batches
from meta_crawler.auditing.tables import Schema
from meta_crawler.records.site_file.history import Run


class Comparison(Schema):
    """Its tables are `changes`, and those of pairing.py.

    `old` and `new` are not yet checked, and their schemas have those names. `believed` are the
    runs in which to look for a page's last reading. Only if `whole` are all of the new night's
    findings in `new.findings`.
    """

    def __init__(
        self, old: Audit, new: Audit, believed: list[Run], ignored: list[str], *, whole: bool
    ) -> None:
        super().__init__(new.history, "diff")
        self.history.db.execute("CREATE SCHEMA diff")
        self.old, self.new = old, new
        self._paired = pair_pages(self, old, new, believed)
        before = self._as_last_read()
        upgrade = Upgrade(self, before.name)
        self._find_changes(before, PageComparer(new.rule_set, tuple(ignored), upgrade), whole=whole)
        self.new_findings, self.fixed_findings = compare_findings(
            self, old, new, upgrade, with_earlier=before is not old
        )

    @cached_property
    def page_counts(self) -> dict[str, int]:
        tables = {"gone": "gone", "changed": "changes", "added": "added"}
        return {
            word: self.value(f"SELECT count(DISTINCT key) FROM {table}")
            for word, table in (
                tables | {"not reached": "not_reached", "not compared": "not_compared"}
            ).items()
        }

    @property
    def has_news(self) -> bool:
        findings = self.new_findings.counts or self.fixed_findings.counts
        return bool(findings) or any(self.page_counts.values())

    def changes(self, kind: str | None = None) -> Iterator[tuple[str, list[Change]]]:
        """By URL, in order of that. A URL may come several times in a row."""
        query = """SELECT url, items FROM changes WHERE kind = coalesce(?, kind)
                   ORDER BY key, kind, fields[1] <> 'status', fields[1], url"""
        for url, items in self.rows(query, [kind]):
            yield url, list(map(Change._make, orjson.loads(items)))

    def _as_last_read(self) -> Audit:
        """The old night, with the pages that it could not read as they were before it."""
        old = self.old
        if not self.value("SELECT count(*) FROM returned"):
            return old
        with old.checking():
            pass
        carried = "SELECT crawled_at, old_key AS key FROM diff.returned"
        return Audit(self.history, "earlier", old.snapshot, old.rule_set, carried)

    def _find_changes(self, before: Audit, comparer: PageComparer, *, whole: bool) -> None:
        """Also checks `before` and the new night."""
        of_site_files = self.old.has("site file") and self.new.has("site file")
        is_ignored = matcher(comparer.ignored)
        # In a page that has not changed, the page rules would find the same on both sides.
        pairs = record_pairs(self, before.name, self._paired, unchanged_too=whole)
        with (
            self.collecting("changes", CHANGE_COLUMNS) as add_changes,
            before.checking() as add_old_findings,
            self.new.checking() as add_new_findings,
        ):
            add_changes(
                change_line(url, key, kind, [change])
                for url, key, kind, change in site_changes(self, before.name, of_site_files)
                if not is_ignored(change.field)
            )
            for old_findings, new_findings, changes in in_batches(comparer.compare, pairs):
                add_old_findings(old_findings)
                add_new_findings(new_findings)
                add_changes(changes)
