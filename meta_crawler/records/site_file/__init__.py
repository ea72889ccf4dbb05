"""The site file: a DuckDB database with the records and all else that a crawl learned."""

SUFFIX = ".duckdb"
