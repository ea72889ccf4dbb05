"""What `sql` and a project file's checks may do: read the views, for a limited time."""

import pytest

from meta_crawler import audit
from meta_crawler.errors import QueryError
from tests.support.commands import ROOT


@pytest.fixture(scope="module")
def result():
    with audit(ROOT / "examples/site", url="https://example.com") as result:
        yield result


def test_a_query_may_use_the_views_and_rows_of_its_own(result):
    query = """WITH Start AS (SELECT url FROM URLS WHERE depth = ?)
               SELECT url, n FROM start, unnest([1, 2]) numbers(n) ORDER BY n; -- done"""
    assert result.select(query, [0], most_rows=1) == (["url", "n"], [("https://example.com/", 1)])
    assert result.sql("SELECT count(*) FROM pages") == [(result.pages,)]
    for whole in ("FROM pages", "SELECT p.* FROM pages p", "WITH a AS (FROM pages) FROM a"):
        assert "record" in result.select(whole, most_rows=1).columns
    assert ("title", "VARCHAR") in [row[:2] for row in result.sql("DESCRIBE pages")]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("FROM read_text('{file}')", "can read only urls, .*, not read_text"),
        ("FROM '{file}'", "can read only"),
        ("SELECT (SELECT count(*) FROM glob('{file}'))", "not glob"),
        ("FROM stored.crawl_pages", "not stored.crawl_pages"),
        ("FROM crawl_pages", "not crawl_pages"),
        ("FROM query('FROM urls')", "not query"),
        ("FROM duckdb_settings()", "not duckdb_settings"),
        ("SHOW ALL TABLES", "can read only"),
        ("FROM page", "did you mean pages"),
        ("COPY urls TO '{file}'", "one SELECT"),
        ("SELECT 1; DROP VIEW urls", "one SELECT"),
        ("DELETE FROM findings", "one SELECT"),
        ("SELECT getenv('HOME')", "getenv"),
    ],
)
def test_a_query_can_reach_nothing_else(result, tmp_path, query, message):
    (file := tmp_path / "notes.csv").write_text("a\nprivate\n")
    with pytest.raises(QueryError, match=message):
        result.sql(query.format(file=file))
    assert file.read_text() == "a\nprivate\n"


@pytest.mark.parametrize(
    "query",
    [
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL FROM r) SELECT count(*) FROM r",
        "SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))",
    ],
)
def test_a_query_that_takes_too_long_is_stopped_and_the_next_one_runs(result, query):
    with pytest.raises(QueryError, match=r"more than 0\.5 s"):
        result.sql(query, seconds=0.5)
    assert result.sql("SELECT count(*) > 0 FROM links") == [(True,)]
