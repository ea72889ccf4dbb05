"""The site file's views over what was audited, for users' own queries."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import duckdb

from meta_crawler.auditing.findings import Audit
from meta_crawler.auditing.tables import Schema
from meta_crawler.errors import QueryError
from meta_crawler.records.site_file.tables import TABLES, VIEWS

# The views show a file's latest crawl. An audit may be of several crawls, so they get one time.
_AUDITED = {
    "crawls": "crawls",
    "crawl_urls": "urls",
    "crawl_pages": "page_records",
    "crawl_repeated_blocks": "repeated_blocks",
}
_ONE_TIME = "* REPLACE (TIMESTAMP 'epoch' AS crawled_at)"


class PublicViews:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    def select(self, query: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """The rows of one SELECT. Raises QueryError."""
        schema = self.schema
        try:
            kinds = [each.type for each in schema.history.db.extract_statements(query)]
            if kinds != [duckdb.StatementType.SELECT]:
                raise QueryError("the query must be one SELECT")
            return list(schema.rows(query, parameters))
        except duckdb.Error as error:
            raise QueryError(str(error).partition("\n\n")[0].replace("\n", " ")) from None

    @cached_property
    def schema(self) -> Schema:
        """Has the views by their public names."""
        audited = self._audit.name
        schema = Schema(self._audit.history, f"{audited}_views")
        self._audit.run(f"CREATE SCHEMA {schema.name}")
        views = {table: f"FROM stored.{table}" for table in TABLES}
        views |= {
            table: f"SELECT {_ONE_TIME} FROM {audited}.{source}"
            for table, source in _AUDITED.items()
        }
        views["record_parts"] = f"""
            SELECT {_ONE_TIME} FROM stored.record_parts
            WHERE record_id IN (SELECT record_id FROM {audited}.pages)
        """
        views |= VIEWS
        views["findings"] = (
            f"SELECT url, rule, field, value, detail, subject, text, href, file, line "
            f"FROM {audited}.findings"
        )
        schema.run(";".join(f"CREATE VIEW {name} AS {query}" for name, query in views.items()))
        return schema
