import duckdb


def query(path, sql, origin=""):
    """The rows, as a user's own DuckDB gives them, with `origin` taken off each URL."""
    with duckdb.connect(path, read_only=True) as db:
        rows = db.sql(sql).fetchall()
    return [
        tuple(cell.removeprefix(origin) if isinstance(cell, str) else cell for cell in row)
        for row in rows
    ]


def by_url(path, columns, origin, view="urls"):
    return {
        url: tuple(rest) for url, *rest in query(path, f"SELECT url, {columns} FROM {view}", origin)
    }
