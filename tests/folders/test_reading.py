"""A folder is read as a crawl would read it, without one."""

import random
import sys

import pytest

from meta_crawler import audit
from tests.folders.builds import SITE, audited, build
from tests.support import commands
from tests.support.commands import records_in
from tests.support.site import page
from tests.support.site_files import query

PAGES = "SELECT url FROM pages ORDER BY url"


def paths(result):
    return [url.removeprefix(SITE) for (url,) in result.sql(PAGES)]


@pytest.fixture
def small(tmp_path):
    files = {
        "index.html": page("a.html", "b.html?sort=1", "moved.html", "gone.html"),
        "a.html": page("deep/", title="Moss"),
        "b.html": page(),
        "moved.html": page(head='<meta http-equiv=refresh content="0; url=new.html">'),
        "new.html": page(),
        "deep/index.html": page(),
        "listed.html": page(),
        "UP.HTML": page(),
        "robots.txt": f"User-agent: *\nDisallow: /\nSitemap: {SITE}/map.txt",
        "map.txt": f"{SITE}/listed.html",
    }
    return build(tmp_path / "public", files)


def test_a_hidden_folder_is_read_whole_and_its_records_go_to_feeds(small, tmp_path):
    feed, file = tmp_path / "crawl.json", tmp_path / "site.duckdb"
    audited(build(tmp_path / "earlier", {"index.html": page(), "old.html": page()}), "-o", file)
    report = audited(small, "-o", feed, "-o", file, "--select", "t=title::text")
    assert query(file, "SELECT status FROM urls WHERE url LIKE '%/old.html'") == [(404,)]
    assert "site-hidden" in {finding["rule"] for finding in report["findings"]}
    records = {record["url"].removeprefix(SITE): record for record in records_in(feed)}
    assert {path: (r["found_by"], r["depth"], r["status"]) for path, r in records.items()} == {
        "/": ("start", 0, 200),
        "/a.html": ("link", 1, 200),
        "/b.html?sort=1": ("link", 1, 200),
        "/new.html": ("link", 1, 200),
        "/gone.html": ("link", 1, 404),
        "/deep/": ("link", 2, 200),
        "/listed.html": ("sitemap", 1, 200),
        "/UP.HTML": ("folder", 1, 200),
    }
    assert records["/new.html"]["redirects"] == [f"{SITE}/moved.html"]
    assert records["/a.html"]["result"]["title"] == records["/a.html"]["selected"]["t"] == "Moss"
    assert query(file, "SELECT count(*), count(DISTINCT crawled_at) FROM crawl_pages") == [(10, 2)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"limit": 3}, ["/", "/a.html", "/b.html?sort=1"]),
        ({"depth": 1}, ["/", "/a.html", "/b.html?sort=1", "/gone.html", "/new.html"]),
        ({"required": "b.html", "ignore_parameters": "sort"}, ["/", "/b.html"]),
        ({"blacklist": ".html", "sitemap": False}, ["/", "/deep/"]),
    ],
)
def test_a_crawl_s_options_hold(small, options, expected):
    with audit(small, url=SITE, **options) as result:
        assert paths(result) == expected


def test_a_small_folder_loads_neither_scrapy_nor_a_pool(small):
    script = (
        "import sys; from meta_crawler.cli.main import main\n"
        f"try: main(['audit', {str(small)!r}, '--url', {SITE!r}])\n"
        "finally: print(sorted({'scrapy', 'loky', 'multiprocessing'} & set(sys.modules)))"
    )
    assert commands.run(sys.executable, "-c", script).out.endswith("\n[]\n")


def test_a_pool_gives_what_one_process_gives(tmp_path, monkeypatch):
    chance = random.Random(1)
    files = {
        f"{number % 7}/{number}.html": page(
            *(f"../{n % 7}/{n}.html#x" for n in chance.sample(range(310), 2)), title=f"{number}"
        )
        for number in range(300)
    }
    folder = build(tmp_path, files | {"index.html": page("0/0.html", "1/1.html")})
    with audit(folder, url=SITE) as alone:
        expected = [(each["rule"], each["url"], each["value"]) for each in alone.findings]
    assert len(expected) > 600
    found = audited(folder)["findings"]
    assert [(each["rule"], each["url"], each["value"]) for each in found] == expected
    # A call from Python starts its processes in another way, and only for a larger folder.
    monkeypatch.setattr("meta_crawler.folders.reader._BYTES_A_NEW_PROCESS", 3_000_000)
    with audit(folder, url=SITE) as pooled:
        assert [(each["rule"], each["url"], each["value"]) for each in pooled.findings] == expected


def test_a_file_with_endless_paths_is_cut_short(tmp_path):
    folder = build(tmp_path, {"index.html": page("a/", "b/")})
    for name in "ab":
        (folder / name).symlink_to(".")
    with audit(folder, url=SITE) as result:
        assert 20 < len(paths(result)) < 50
