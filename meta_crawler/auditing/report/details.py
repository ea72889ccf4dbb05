"""What the dialog shows of each listed page, read from the records."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.report.blocks import PagedPart
from meta_crawler.auditing.report.filters import Filter, Filters, count_in
from meta_crawler.auditing.report.listing import Row
from meta_crawler.auditing.report.previews import previews_of
from meta_crawler.auditing.report.structure import structure_of
from meta_crawler.auditing.report.values import MEASURES, lacked_by, value_rows
from meta_crawler.auditing.report.written import written_title
from meta_crawler.auditing.rules.structured_data import validation_of
from meta_crawler.records.types import Record
from meta_crawler.terminal.messages import clipped

_LONGEST_TITLE = 200


class Details:
    """Reading them counts every record in `filters`, listed or not, and gives rows their titles."""

    def __init__(self, audit: Audit, rows: dict[int, Row], filters: Filters) -> None:
        self.metadata = PagedPart("metadata", len(rows))
        self.structure = PagedPart("structure", len(rows))
        self.picture_uses = Counter[str]()
        self._policy, self._filters = audit.rule_set, filters
        self._severities = {rule.id: rule.severity for rule in audit.rule_set.rules}
        filters.add("for-search", "URLs", "Pages for search")
        for measure in MEASURES:
            filters.add(measure.filter, "Missing fields", f"Missing: {measure.label}")

        hidden = {
            url_id for (url_id,) in audit.rows("SELECT id FROM read_pages WHERE NOT indexable")
        }
        for url_id, text in audit.records("id", "page_records WHERE error IS NULL"):
            record = orjson.loads(text)
            numbers = count_in(self._filters_of(record, is_for_search=url_id not in hidden))
            if row := rows.get(url_id):
                row["filters"] += numbers
                row["title"] = (title := written_title(record)) and clipped(title, _LONGEST_TITLE)
                self.metadata[row["number"]] = self._metadata_of(record, row)
                self.structure[row["number"]] = structure_of(record, self._severities)

    def _metadata_of(self, record: Record, row: Row) -> dict[str, Any]:
        hidden_by = row["reason"] if row["indexable"] is False else None
        previews = previews_of(record, hidden_by, self._policy.thresholds)
        self.picture_uses.update(
            url for preview in previews if (url := preview.get("image") or preview.get("icon"))
        )
        return {"previews": previews, "values": value_rows(record)}

    def _filters_of(self, record: Record, *, is_for_search: bool) -> Iterator[Filter]:
        if is_for_search:
            yield self._filters["for-search"]
            yield from (self._filters[measure.filter] for measure in lacked_by(record))
        validation = validation_of(record)
        for feature, is_eligible in validation.rich_results.items() if validation else ():
            name = feature.lower().replace(" ", "-")
            if is_eligible:
                yield self._filters.add(f"eligible:{name}", "Eligible for a rich result", feature)
            else:
                label = f"{feature}: not eligible"
                yield self._filters.add(f"ineligible:{name}", "Not eligible", label)
