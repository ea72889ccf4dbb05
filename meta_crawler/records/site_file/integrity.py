"""Find the values that no crawl writes, in a site file that someone has edited."""

from duckdb import DuckDBPyConnection as Connection

from meta_crawler.net.urls import resolve
from meta_crawler.records.site_file import migration
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.long_records import streamed
from meta_crawler.records.site_file.tables import Columns

_NEVER_NULL = {
    "crawls": "crawled_at finished has_links",
    "crawl_urls": "crawled_at start_url id url key internal kind",
    "crawl_pages": "crawled_at start_url id url key schema",
    "crawl_robots": "crawled_at start_url origin",
    "crawl_sitemaps": "crawled_at start_url url",
    "crawl_sitemap_versions": "crawled_at start_url page_id",
    "crawl_file_links": "crawled_at start_url source_id target_id role",
    "record_parts": "crawled_at record_id part parts text",
    "contents": "id",
    "outlines": "id",
    "link_forms": "id role",
}
_URL_COLUMNS = (
    *(("crawl_pages", "start_url"), ("crawl_robots", "origin"), ("crawl_host_rules", "url")),
    *(("crawl_sitemaps", "url"), ("crawl_sitemaps", "named_by")),
)


def invalid_url(db: Connection) -> str | None:
    """One among those that have no id to be checked by, in the files that have links."""
    for table, column in _URL_COLUMNS:
        query = f"""
            SELECT DISTINCT {column} FROM stored.{table}
            WHERE {column} IS NOT NULL AND file IN (SELECT file FROM stored.crawls WHERE has_links)
        """
        for (url,) in streamed(db, query):
            if not resolve(url):
                return f"{table}.{column} holds {url[:200]!r}, which is no URL"
    return None


def stray_null(db: Connection, alias: str, stored: dict[str, Columns]) -> str | None:
    """Quick, since DuckDB knows which parts of a column have no null."""
    tests = " UNION ALL ".join(
        f"(SELECT '{table}.{column}' FROM {alias}.{table} WHERE {column} IS NULL LIMIT 1)"
        for table, columns in _NEVER_NULL.items()
        for column in columns.split()
        if column in stored.get(table, ())
    )
    found = db.execute(tests).fetchall()
    return f"{min(found)[0]} holds a null" if found else None


def altered_url(db: Connection, alias: str, stored: dict[str, Columns]) -> str | None:
    """A URL's id is its hash. The latest crawl is checked, which is the one in the views."""
    for table in ("crawl_urls", "crawl_pages"):
        query = f"""
            SELECT id, url FROM ({migration.as_current(alias, table, stored)})
            WHERE crawled_at = (SELECT max(crawled_at) FROM {alias}.crawls)
        """
        for number, url in streamed(db, query):
            if url_id(url) != number:
                return f"{table}.url holds {url[:200]!r}, which is not what was crawled"
    return None
