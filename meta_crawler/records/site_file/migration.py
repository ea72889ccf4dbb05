"""Open a site file of any format up to this one. A new format only adds tables and columns.

What a file lacks is read as null, or derived from its other columns, and is
added to it when it gains a crawl.
"""

from duckdb import DuckDBPyConnection as Connection

from meta_crawler.records.migration import ERROR_CODE_SQL
from meta_crawler.records.site_file.tables import (
    FORMAT_TABLE,
    FORMAT_VERSION,
    TABLES,
    VIEWS,
    Columns,
)

# No file may lack these.
_FIRST_FORMAT = {
    "crawls": "crawled_at start_urls finished has_links cut_by check_external sitemaps_read",
    "crawl_urls": """crawled_at start_url id url key internal kind status error content_type bytes
        target_id refresh noindex canonical_id final_id hops broken disallowed robots_rule
        indexable reason inlinks depth in_sitemap""",
    "crawl_pages": """crawled_at start_url id url key schema status error site_failure found_by
        referrer found_at_depth title description h1 words content_hash outline_id canonicals
        alternates record""",
    "crawl_robots": "crawled_at start_url origin status text error",
    "crawl_sitemaps": "crawled_at start_url url named_by status error url_ids",
    "outlines": "id form_ids element_ids",
    "link_forms": "id target_id fragment href text rel element role",
}
# What stands for a missing column, where that is not null.
_DERIVED = {
    "error_code": ERROR_CODE_SQL,
    "images_checked": """CASE WHEN contains(record, '"checked":') THEN
        CASE WHEN json_valid(record) THEN nullif(json_exists(record, '$.images[0]'), false) END
    END""",
}
# The compression that DuckDB would choose for these is no smaller, and four times as slow.
_LONG_TEXTS = ("record", "url", "key", "fragment", "href", "text", "title", "description", "h1")


def stored_columns(db: Connection, alias: str) -> dict[str, Columns]:
    """Those of plain tables only, so that no view, macro or expression in the file is run."""
    found: dict[str, Columns] = {}
    for table, column, kind in db.execute(
        """SELECT table_name, column_name, data_type
           FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_oid, table_oid)
           WHERE database_name = ? AND schema_name = 'main'
             AND NOT is_generated AND column_default IS NULL""",
        [alias],
    ).fetchall():
        found.setdefault(table, {})[column] = kind
    return found


def altered_table(stored: dict[str, Columns]) -> str | None:
    """The first that lacks a column which every format has, or has one of another type."""
    for table, columns in TABLES.items():
        found = stored.get(table, {})
        is_whole = found.keys() >= set(_FIRST_FORMAT.get(table, "").split())
        if not is_whole or any(columns.get(name, kind) != kind for name, kind in found.items()):
            return table
    return None


def as_current(alias: str, table: str, stored: dict[str, Columns]) -> str:
    """A query for the rows of an attached file's table: `position`, and all of today's columns."""
    found = stored.get(table, {})
    columns = ", ".join(
        name if name in found else f"({_DERIVED.get(name, 'NULL')})::{kind} AS {name}"
        for name, kind in TABLES[table].items()
    )
    if not found:
        return f"SELECT NULL::BIGINT AS position, {columns} WHERE false"
    return f"SELECT rowid AS position, {columns} FROM {alias}.{table}"


def upgrade(db: Connection, alias: str, stored: dict[str, Columns], *, views: bool = True) -> None:
    """Give an attached database, which may be empty, all that the current format has."""
    steps = [f"CREATE OR REPLACE TABLE {FORMAT_TABLE} AS SELECT {FORMAT_VERSION} AS version"]
    for table, columns in TABLES.items():
        missing = {
            name: kind for name, kind in columns.items() if name not in stored.get(table, {})
        }
        if table in stored:
            steps += [f"ALTER TABLE {table} ADD {name} {kind}" for name, kind in missing.items()]
            steps += [
                f"UPDATE {table} SET {name} = {value} WHERE {value} IS NOT NULL"
                for name, value in _DERIVED.items()
                if name in missing
            ]
        else:
            declared = (
                f"{name} {kind}" + (" USING COMPRESSION zstd" if name in _LONG_TEXTS else "")
                for name, kind in columns.items()
            )
            steps.append(f"CREATE TABLE {table} ({', '.join(declared)})")
    if views:
        steps += [f"CREATE OR REPLACE VIEW {view} AS {query}" for view, query in VIEWS.items()]
    db.execute(f"USE {alias}; BEGIN; {'; '.join(steps)}; COMMIT; USE memory")
