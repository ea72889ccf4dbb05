"""A site file of release 0.2 opens whole, and gains a night."""

import gzip
from pathlib import Path

import duckdb
import pytest

from meta_crawler.records.site_file.history import open_history
from meta_crawler.records.site_file.long_records import rows_with_records
from meta_crawler.records.site_file.tables import FORMAT_VERSION, TABLES
from tests.records.released_site import START, answer
from tests.support import commands
from tests.support.site import Reply

RELEASED = Path(__file__).parents[1] / "release-0.2/site.duckdb.gz"
CODES = [[(f"{START}gone", "http_status")]] * 2


@pytest.fixture
def site_file(tmp_path):
    path = tmp_path / "site.duckdb"
    path.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    return path


def test_it_is_audited_and_left_as_it_was(site_file, run):
    before = site_file.read_bytes()
    audit = run("audit", site_file, "--json").json
    assert audit["pages"] == 4
    assert [f["value"] for f in audit["findings"] if f["rule"] == "link-broken"] == [f"{START}gone"]
    assert site_file.read_bytes() == before


def codes_in(history, night):
    query = "SELECT url, error_code FROM {}.{} WHERE error IS NOT NULL AND url LIKE '%gone'"
    return [history.db.sql(query.format(night, table)).fetchall() for table in ("pages", "urls")]


def test_its_errors_have_codes(site_file):
    with open_history([site_file]) as history:
        history.load("old", history.runs)
        assert codes_in(history, "old") == CODES


def test_it_gains_a_night_with_that_crawls_warnings(site_file, serve):
    with duckdb.connect(site_file) as db:
        db.execute("CREATE TABLE mine AS SELECT 'kept' AS note")
        earlier = db.sql("SELECT url, record FROM crawl_pages ORDER BY url").fetchall()
    robots = Reply(f"Sitemap: {START}lost.xml", type="text/plain")
    proxy = serve({"*": answer, f"{START}robots.txt": robots})
    ended = commands.run(
        *commands.SCRAPY_CRAWL_WITHOUT_DNS,
        *("-a", f"url={START}", "-o", site_file),
        env={"http_proxy": proxy.origin},
    )

    assert "Added 4 records to the 4 already in" in ended.err
    with duckdb.connect(site_file, read_only=True) as db:
        assert db.sql("FROM meta_crawler_format, mine").fetchall() == [(FORMAT_VERSION, "kept")]
        for table, columns in TABLES.items():
            assert set(db.table(table).columns) == set(columns)
    with open_history([site_file]) as history:
        old, new = history.runs
        assert history.load("old", [old]).warnings == ()
        assert codes_in(history, "old") == CODES
        assert (
            sorted(rows_with_records(history.db, history.folder, "url", "old.page_records"))
            == earlier
        )
        [warning] = history.load("new", [new]).warnings
        assert "lost.xml" in warning
        assert f"warning: {warning}" in ended.err
