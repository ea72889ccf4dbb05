"""The site file's views over what was audited. All SQL that is not ours goes through here."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Lock
from typing import Any

import duckdb

from meta_crawler.auditing.queries import Answer, Needs, answer_to, columns_of, needs_of
from meta_crawler.auditing.query_process import SECONDS, QueryProcess
from meta_crawler.auditing.tables import Schema
from meta_crawler.errors import QueryError
from meta_crawler.records.site_file.database import quoted
from meta_crawler.records.site_file.feed_records import as_parts
from meta_crawler.records.site_file.tables import TABLES, VIEWS

# Gives what a query reads and its columns, or raises QueryError.
DryRun = Callable[[str], tuple[Needs, list[str]]]

# The views show a file's latest crawl. An audit may be of several crawls, so they get one time.
_AUDITED = {
    "crawls": "crawls",
    "crawl_urls": "urls",
    "crawl_pages": "page_records",
    "crawl_repeated_blocks": "repeated_blocks",
}
_ONE_TIME = "* REPLACE (TIMESTAMP 'epoch' AS crawled_at)"
_FINDINGS = "SELECT url, rule, field, value, detail, subject, text, href, file, line FROM {}"


class PublicViews:
    """Close it, to end its process."""

    def __init__(self, audit: Schema, *, with_findings: bool = True) -> None:
        self._audit = audit
        self._names = [*VIEWS, *(["findings"] if with_findings else [])]
        self._copies: dict[str, str] = {}
        self._one_at_a_time = Lock()

    def select(
        self,
        query: str,
        parameters: Sequence[Any] = (),
        *,
        most_rows: int | None = None,
        seconds: float = SECONDS,
    ) -> Answer:
        """The columns and the rows of one SELECT. Raises QueryError."""
        with self._one_at_a_time:
            needs = self._process.call(needs_of, query, self._names)
            setup = "".join(self._copy(view, with_records=needs.records) for view in needs.views)
            asked = setup, query, parameters, most_rows
            return self._process.call(answer_to, *asked, seconds=seconds)

    def close(self) -> None:
        if "_process" in vars(self):
            self._process.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    @cached_property
    def _folder(self) -> Path:
        return Path(mkdtemp(prefix="views_", dir=self._audit.history.folder))

    @cached_property
    def _process(self) -> QueryProcess:
        return QueryProcess(self._folder)

    def _copy(self, view: str, *, with_records: bool) -> str:
        """SQL that makes the view in the other process, from a copy that is written once."""
        # The records are most of a crawl.
        is_brief = view == "pages" and not with_records
        name, columns = ("brief_pages", "* EXCLUDE (record)") if is_brief else (view, "*")
        if name not in self._copies:
            path = quoted(self._folder / f"{name}.duckdb")
            alias = f"{self._folder.name}_{name}"
            self.schema.run(f"ATTACH {path} AS {alias} (TYPE duckdb, ROW_GROUP_SIZE 8192)")
            try:
                self.schema.run(f"CREATE TABLE {alias}.main.copy AS SELECT {columns} FROM {view}")
            except duckdb.OutOfMemoryException:
                raise QueryError(f"{view} is too large: name the columns that you need") from None
            finally:
                self.schema.run(f"DETACH {alias}")
            self._copies[name] = f"""
                ATTACH IF NOT EXISTS {path} AS {alias} (TYPE duckdb, READ_ONLY);
                CREATE OR REPLACE VIEW {view} AS FROM {alias}.copy;
            """
        return self._copies[name]

    @cached_property
    def schema(self) -> Schema:
        """Has the views by their public names."""
        audited = self._audit.name
        schema = Schema(self._audit.history, f"{audited}_views")
        self._audit.run(f"CREATE SCHEMA IF NOT EXISTS {schema.name}")
        views = {table: f"FROM stored.{table}" for table in TABLES}
        views |= {
            table: f"SELECT {_ONE_TIME} FROM {audited}.{source}"
            for table, source in _AUDITED.items()
        }
        views["record_parts"] = f"""
            SELECT {_ONE_TIME} FROM (FROM stored.record_parts {as_parts(schema.history.folder)})
            WHERE record_id IN (SELECT record_id FROM {audited}.pages)
        """
        views |= VIEWS | {"findings": _FINDINGS.format(f"{audited}.findings")}
        schema.run(_made(views))
        return schema


@contextmanager
def dry_runs() -> Iterator[DryRun]:
    """A function that tries a query before there is a crawl."""
    tables = {
        table: "SELECT " + ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in columns.items())
        for table, columns in TABLES.items()
    }
    with (
        TemporaryDirectory(prefix="meta-crawler-") as folder,
        closing(QueryProcess(Path(folder).resolve())) as process,
    ):

        def dry_run(query: str) -> tuple[Needs, list[str]]:
            needs = process.call(needs_of, query, list(VIEWS))
            return needs, process.call(columns_of, _made(tables | VIEWS), query)

        yield dry_run


def _made(views: dict[str, str]) -> str:
    return ";".join(f"CREATE OR REPLACE VIEW {name} AS {query}" for name, query in views.items())
