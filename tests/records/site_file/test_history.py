import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import duckdb
import orjson
import pytest

from meta_crawler import audit, from_string
from meta_crawler.auditing.tables import Schema
from meta_crawler.errors import CrawlFileError
from meta_crawler.records.site_file import feed_rows, reach
from meta_crawler.records.site_file.history import open_history
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.opening import count_records
from meta_crawler.records.site_file.record_rows import add_page
from meta_crawler.records.site_file.spool import RunRows, Spool
from meta_crawler.records.site_file.tables import FORMAT_VERSION
from meta_crawler.records.site_file.writer import add_crawls, write_site_file

SITE = "https://example.com"


def write(path, day, pages, redirects=(), robots=""):
    """`pages` maps each path to those that it links to."""
    folder = path.with_name(f"spool-{path.stem}-{day}")
    spool, crawled_at = Spool(folder), datetime(2026, 1, day)
    rows = RunRows(spool, crawled_at, f"{SITE}/")
    for page, targets in pages.items():
        url = SITE + page
        ids = [rows.add_url(SITE + target, "unchecked", internal=True) for target in targets]
        spool.add_shared("link_forms", [(n, n, None, None, None, None, "a", "anchor") for n in ids])
        spool.add_shared("outlines", [(outline := hash(tuple(ids)), ids, [])])
        record = from_string(f"<title>Day {day}</title>", url=url)
        add_page(rows, url, record, orjson.dumps(record).decode(), [], outline_id=outline)
        rows.add_url(url, "page", internal=True, status=200)
    for old, new in redirects:
        rows.add_url(SITE + old, "redirect", internal=True, target_id=url_id(SITE + new))
    rows.add("crawl_robots", origin=SITE, status=200, text=robots)
    rows.add("crawls", finished=True, has_links=True, format=FORMAT_VERSION)
    write_site_file(spool, crawled_at, folder / "new.duckdb")
    if path.exists():
        add_crawls(folder / "new.duckdb", path, folder)
    else:
        (folder / "new.duckdb").rename(path)
    return path


def by_path(history, columns, table="new.urls"):
    rows = history.db.execute(f"SELECT url, {columns} FROM {table}").fetchall()
    return {url.removeprefix(SITE): tuple(rest) for url, *rest in rows}


@pytest.fixture(scope="module")
def site_file(tmp_path_factory):
    return write(tmp_path_factory.mktemp("site") / "site.duckdb", 1, {"/": ["/a"], "/a": []})


def test_workers_parts_are_one_crawl(tmp_path):
    robots = "User-agent: Googlebot\nDisallow: /c"
    first = {"/": ["/old", "/loop", "/"], "/b": ["/c?utm_source=x", "/a"], "/orphan": ["/a"]}
    hops = [("/old", "/a"), ("/loop", "/loop")]
    parts = [
        write(tmp_path / "1.duckdb", 1, first, hops, robots),
        write(tmp_path / "2.duckdb", 1, {"/a": ["/b"], "/c": []}),
    ]
    with open_history(parts) as history:
        [run] = history.runs
        assert run.records == 5
        assert history.load("new", [run]).has_links
        assert by_path(history, "kind, depth, inlinks, reason, broken") == {
            "/": ("page", 0, 0, None, False),
            "/old": ("redirect", 1, 1, "redirect", False),
            "/loop": ("redirect", 1, 1, "redirect", True),
            "/a": ("page", 1, 3, None, False),
            "/b": ("page", 2, 1, None, False),
            "/c": ("page", 3, 1, "blocked by robots.txt", False),
            "/c?utm_source=x": ("unchecked", 3, 1, "blocked by robots.txt", False),
            "/orphan": ("page", None, 0, None, False),
        }


def test_a_history_shows_its_latest_crawl_and_keeps_the_others(tmp_path):
    path = tmp_path / "it's.duckdb"
    write(path, 1, {"/": ["/a"], "/a": ["/b"], "/b": []})
    write(path, 2, {"/": ["/a"], "/a": []})
    with duckdb.connect(path, read_only=True) as db:
        assert db.sql("SELECT source, target FROM links").fetchall() == [(f"{SITE}/", f"{SITE}/a")]
        assert db.sql("SELECT count(*) FROM outlines").fetchall() == [(3,)]
    with open_history([path]) as history:
        old, new = history.runs
        history.load("old", [old])
        assert by_path(history, "depth", "old.urls") == {"/": (0,), "/a": (1,), "/b": (2,)}
        history.load("new", [new])
        assert by_path(history, "title", "new.pages") == {"/": ("Day 2",), "/a": ("Day 2",)}


def test_a_feed_gives_the_same_tables(tmp_path):
    page = from_string('<link rel=canonical href="/b"><h1>Hi</h1>', url=f"{SITE}/a")
    page["redirects"] = [f"{SITE}/old"]
    feed = tmp_path / "feed.jsonl"
    feed.write_bytes(orjson.dumps(page))
    with open_history([feed]) as history:
        assert not history.load("new", history.runs).has_links
        assert by_path(history, "reason, inlinks") == {
            "/old": ("redirect", None),
            "/a": ("canonical elsewhere", None),
            "/b": ("not checked", None),
        }
        assert by_path(history, "target", "new.redirects") == {"/old": (f"{SITE}/a",)}
        assert by_path(history, "place", "new.canonicals") == {"/b": (None,)}
        assert [orjson.loads(text) for _, text in Schema(history, "new").records("id")] == [page]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE meta_crawler_format SET version = 99", "format 99.*upgrade"),
        ("DROP TABLE meta_crawler_format", "not a site file"),
        ("ALTER TABLE crawl_robots DROP text", "crawl_robots is missing or altered"),
        ("ALTER TABLE crawls RENAME TO c; CREATE VIEW crawls AS FROM c", "crawls is missing"),
    ],
)
def test_a_database_that_is_not_as_written_is_refused(site_file, tmp_path, change, message):
    path = shutil.copy(site_file, tmp_path / "other.duckdb")
    with duckdb.connect(path) as db:
        db.execute(change)
    with pytest.raises(CrawlFileError, match=message), open_history([path]):
        pass


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "no DuckDB database"),
        (lambda data: b"[]", "no DuckDB database"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:13000] + bytes(len(data) - 13000), "damaged"),
    ],
)
def test_a_damaged_file_is_refused(site_file, tmp_path, damage, message):
    path = tmp_path / "other.duckdb"
    path.write_bytes(damage(site_file.read_bytes()))
    with pytest.raises(CrawlFileError, match=message), open_history([path]) as history:
        history.load("new", history.runs)


def test_sql_reaches_no_other_file_and_no_macro_of_the_site_file(site_file, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    path = shutil.copy(site_file, tmp_path / "other.duckdb")
    with duckdb.connect(path) as db:
        db.execute("CREATE MACRO max(x) AS error('ran')")
    with open_history([path]) as history:
        history.load("new", history.runs)
        for statement in (f"FROM read_text('{other}')", "SET enable_external_access = true"):
            with pytest.raises(duckdb.Error, match=r"disabled|locked"):
                history.db.execute(statement)


def test_files_kept_apart_do_not_mix(site_file, tmp_path):
    other = write(tmp_path / "other.duckdb", 1, {"/": ["/b"], "/b": []})
    with open_history([site_file, other, site_file], apart=True) as history:
        assert [run.files for run in history.runs] == [(0,), (1,), (2,)]
        history.load("new", history.runs[1:2])
        assert set(by_path(history, "kind")) == {"/", "/b"}


def test_a_crawl_is_finished_if_any_of_its_records_says_so(tmp_path):
    whole = from_string("<title>A</title>", url=f"{SITE}/")
    killed, other = tmp_path / "killed.jsonl", tmp_path / "other.jsonl"
    killed.write_bytes(orjson.dumps(whole | {"url": f"{SITE}/a", "unfinished": True}))
    other.write_bytes(orjson.dumps(whole))
    for paths, is_finished in (([killed], False), ([killed, other], True)):
        with open_history(paths) as history:
            assert history.load("new", history.runs).finished is is_finished


def test_a_changed_byte_is_refused_or_harmless(site_file, tmp_path):
    data, path, refused = site_file.read_bytes(), tmp_path / "other.duckdb", 0
    for place in range(13000, len(data), 16384):
        path.write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        try:
            count_records(path, tmp_path)
        except CrawlFileError as error:
            assert "damaged" in str(error)
            refused += 1
        else:
            with open_history([path]) as history:
                history.load("new", history.runs)
                assert set(by_path(history, "record", "new.page_records")) == {"/", "/a"}
    assert refused


def test_depth_is_the_same_when_the_links_do_not_fit_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(reach, "MOST_LINKS_IN_MEMORY", 2)
    monkeypatch.setattr(reach, "MOST_LINKS_GROUPED", 5)
    pages = {"/": ["/1"], **{f"/{n}": ["/", f"/{n + 1}", "/1"] for n in range(1, 7)}, "/x": ["/y"]}
    with open_history([write(tmp_path / "site.duckdb", 1, pages)]) as history:
        history.load("new", history.runs)
        depths = {"/": (0,), "/x": (None,), "/y": (None,)} | {f"/{n}": (n,) for n in range(1, 8)}
        assert by_path(history, "depth") == depths
        assert by_path(history, "inlinks")["/"] == (6,)


@pytest.mark.parametrize(
    "layout",
    [
        lambda lines: b"[\n" + b",\n".join(lines) + b"\n]\n",
        lambda lines: b"\r\n".join(lines),
        lambda lines: b"[\n" + b",\n".join(lines).replace(b'"url":', b'\n"url":') + b"\n]",
    ],
)
def test_a_feed_read_in_parts_gives_every_record(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(feed_rows, "_BYTES_A_PROCESS", 100)
    monkeypatch.setattr(feed_rows, "cores", lambda: 3)
    monkeypatch.setattr(feed_rows, "new_pool", ThreadPoolExecutor)
    moment = {"crawled_at": "2027-01-04T00:00:00.000Z", "start_url": f"{SITE}/"}
    records = {
        url: from_string(f"<title>{'Tørv ' * n**4}</title>", url=url) | moment
        for n in range(9)
        for url in [f"{SITE}/{n}"]
    }
    feed = tmp_path / "feed.json"
    feed.write_bytes(content := layout(list(map(orjson.dumps, records.values()))))
    with audit(feed) as result:
        stored = result.sql("SELECT url, record FROM pages")
        assert {url: orjson.loads(text) for url, text in stored} == records
        assert len([f for f in result.findings if f["rule"] == "title-long"]) == 7

    feed.write_bytes(content[:-4])
    with pytest.raises(CrawlFileError, match="is cut off"):
        audit(feed)
