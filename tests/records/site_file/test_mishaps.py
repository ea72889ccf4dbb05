"""A sound site file is never called damaged, and an edited one never gives a traceback."""

import gzip
import shutil
import subprocess
import sys

import duckdb
import orjson
import pytest

from meta_crawler import audit, crawl
from meta_crawler.errors import OutputError
from meta_crawler.records.site_file import database, long_records, problems
from meta_crawler.records.site_file.history import open_history
from meta_crawler.records.site_file.opening import copy_as_current
from tests.records.site_file.test_history import write
from tests.records.site_file.test_migration import RELEASED
from tests.support.site import page
from tests.support.site_files import query

_CLIENT = "import duckdb, os, sys; db = duckdb.connect(sys.argv[1]); db.execute(sys.argv[2]);"


def kill_a_client(path, sql="CREATE TABLE mine AS SELECT 7"):
    subprocess.run([sys.executable, "-c", f"{_CLIENT} os._exit(0)", path, sql], check=True)
    assert path.with_name(f"{path.name}.wal").exists()


def crawl_into(path, site, mode="append"):
    return crawl(site.url, settings={"FEEDS": {str(path): {"mode": mode}}})


@pytest.fixture
def site_file(tmp_path):
    (tmp_path / "kept").mkdir()
    return write(tmp_path / "site.duckdb", 1, {"/": ["/a"], "/a": []}).rename(
        tmp_path / "kept/site.duckdb"
    )


def test_a_killed_clients_work_is_kept_when_a_night_is_added(site_file, serve):
    kill_a_client(site_file)
    crawl_into(site_file, serve({"/": page()}))
    assert list(site_file.parent.iterdir()) == [site_file]
    assert query(site_file, 'SELECT count(*), max(mine."7") FROM crawls, mine') == [(2, 7)]


def test_a_replaced_file_loses_its_log(site_file, serve):
    kill_a_client(site_file)
    crawl_into(site_file, serve({"/": page()}), "overwrite")
    assert list(site_file.parent.iterdir()) == [site_file]
    assert query(site_file, "SELECT count(*) FROM crawls") == [(1,)]


def test_a_file_beside_another_files_log_is_read_and_added_to(site_file, tmp_path, serve, run):
    kill_a_client(site_file)
    write(tmp_path / "other.duckdb", 2, {"/": []}).replace(site_file)
    assert run("audit", site_file, "--json").json["pages"] == 1
    crawl_into(site_file, serve({"/": page()}))
    assert query(site_file, "SELECT count(*) FROM crawls") == [(2,)]
    assert (site_file.parent / "site.duckdb.wal.old").exists()


@pytest.mark.parametrize("mode", ["append", "overwrite"])
def test_a_file_that_a_client_is_writing_is_left_alone(site_file, serve, mode):
    site = serve({"/": page()})
    with duckdb.connect(site_file), pytest.raises(OutputError, match=r"close it there$"):
        crawl_into(site_file, site, mode)
    assert not site.log


def test_any_folders_name_will_do_and_long_records_come_back_whole(tmp_path, serve, run):
    path = tmp_path / "date=2027-01-04/url=[a]*'/site.duckdb"
    head = '<meta name=description content="{}">'.format("Tørv 泥炭 🌿 " * 4000)
    site = serve({"/": page("/a", head=head), "/a": page()})
    crawl_into(path, site)
    records = {record["url"]: record for record in crawl_into(path, site)}

    assert query(path, "SELECT count(DISTINCT record_id) FROM record_parts") == [(2,)]
    stored = query(path, "SELECT url, record FROM pages")
    assert {url: orjson.loads(text) for url, text in stored} == records
    findings = run("audit", path, "--json").json["findings"]
    assert [f["url"] for f in findings if f["rule"] == "description-long"] == [site.url]
    assert run("diff", path) == (0, "", "")
    with audit(path) as result:
        assert sorted(result.sql("SELECT url, record FROM pages")) == sorted(stored)


def test_a_feed_of_long_and_short_records_is_audited_and_compared(serve, scrapy_crawl, out, run):
    head = '<meta name=description content="{}">'.format("Tørv 泥炭 🌿 " * 4000)
    site = serve({"/": page("/a", head=head), "/a": page()})
    earlier = scrapy_crawl(site.url).records
    site.pages["/"] = page("/a", head=head, title="Another page")
    scrapy_crawl(site.url)

    findings = run("audit", out, "--json").json["findings"]
    assert [f["url"] for f in findings if f["rule"] == "description-long"] == [site.url]
    changed = run("diff", earlier, out, "--json").json["changed"]
    assert (site.url, "Another page") in [(each["url"], each["new"]) for each in changed]


@pytest.mark.parametrize(("pages", "limit"), [(100_000, "572.2 MiB"), (1_000_000, "1.8 GiB")])
def test_only_a_very_large_crawl_gets_more_memory(tmp_path, pages, limit):
    with database.sandbox(tmp_path, []) as db:
        database.make_room(db, pages)
        assert db.execute("SELECT current_setting('memory_limit')").fetchall() == [(limit,)]
        with pytest.raises(duckdb.InvalidInputException, match="locked"):
            db.execute("SET enable_external_access = true")


def test_a_smaller_crawl_takes_no_memory_from_a_larger_one_beside_it(tmp_path):
    with database.sandbox(tmp_path, []) as db:
        database.make_room(db, 1_000_000)
        database.make_room(db, 400_000)
        assert db.execute("SELECT current_setting('memory_limit')").fetchall() == [("1.8 GiB",)]


def test_a_released_file_of_long_records_is_read_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(long_records, "LONGEST_WHOLE", 100)
    monkeypatch.setattr(long_records, "_MOST_BYTES_AT_ONCE", 5000)
    path, copy = tmp_path / "site.duckdb", tmp_path / "copy.duckdb"
    path.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    released = sorted(query(path, "SELECT url, title, record FROM pages"))

    with open_history([path]) as history:
        history.load("new", history.runs)
        rows = long_records.rows_with_records(
            history.db, tmp_path, "url, title", "new.page_records"
        )
        assert sorted(rows) == released
    copy_as_current(path, copy)
    assert query(copy, "SELECT count(record) FROM crawl_pages") == [(0,)]
    assert sorted(query(copy, "SELECT url, title, record FROM pages")) == released


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE crawl_pages SET url = NULL", "was altered: crawl_pages.url holds a null"),
        ("UPDATE crawl_urls SET key = NULL", "was altered: crawl_urls.key holds a null"),
        ("UPDATE crawl_pages SET url = 'http://['", "was altered: crawl_pages.url holds 'http"),
        (
            "UPDATE crawl_pages SET start_url = 'http://['",
            "start_url holds 'http://[', which is no",
        ),
        ("UPDATE crawl_pages SET record = NULL", "is damaged: it is not JSON"),
        ("UPDATE crawl_pages SET record = '{}'", 'is damaged: "schema" is missing'),
    ],
)
def test_an_edited_file_is_named_as_such(site_file, tmp_path, run, change, message):
    path = shutil.copy(site_file, tmp_path / "edited.duckdb")
    with duckdb.connect(path) as db:
        db.execute(change)
    status, _, err = run("audit", path, "--html", tmp_path / "report.html")
    assert status == 2
    assert message in err


def test_lack_of_memory_or_disk_is_no_damage():
    with duckdb.connect(config={"memory_limit": "5MB", "temp_directory": ""}) as db:
        with pytest.raises(duckdb.Error) as no_memory:
            db.execute("SELECT list(range) FROM range(10_000_000)").fetchall()
        with pytest.raises(duckdb.Error) as no_disk:
            db.execute("COPY (SELECT 1) TO '/dev/full' (USE_TMP_FILE false)")
    for raised in (no_memory, no_disk):
        assert "which is unharmed" in str(problems.unreadable("site.duckdb", raised.value))
