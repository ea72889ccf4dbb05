"""A site file has the guarantees of the other feeds, wherever a feed works."""

import threading

import pytest

from meta_crawler import crawl
from meta_crawler.errors import OptionError, OutputError
from meta_crawler.records.site_file.history import open_history
from tests.crawling.frontier.conftest import gate, redis, worker  # noqa: F401
from tests.support.commands import SCRAPY_CRAWL, run, spider_arguments, start, wait_until
from tests.support.ports import free_port
from tests.support.site import Reply, page
from tests.support.site_files import by_url, query


def test_nights_are_added_and_a_killed_one_is_resumed(serve, tmp_path):
    released = threading.Event()
    site = serve({"/": page("/a", "/x.pdf"), "/a": page("/")})
    file = tmp_path / "out" / "site.duckdb"
    command = [*SCRAPY_CRAWL, *spider_arguments(url=site.url, state=tmp_path / "state"), "-o", file]
    assert run(*command).status == 0
    first_night = file.read_bytes()

    site.log.clear()
    site.pages["/"] = page("/x.pdf", "/a")
    site.pages["/a"] = lambda asked: released.wait() and page("/", "/new")
    killed = start(command)
    wait_until(lambda: "/a" in site.asked)
    killed.kill()
    killed.communicate()
    released.set()
    assert file.read_bytes() == first_night

    assert "Added 3 records to the 2 already in" in run(*command).err
    assert by_url(file, "status", site.origin) == {
        "/": (200,),
        "/a": (200,),
        "/new": (404,),
        "/x.pdf": (404,),
    }
    assert query(file, "SELECT count(*) FROM crawls") == [(2,)]
    assert query(file, "SELECT count(*) FROM outlines") == [(3,)], "the home page's are stored once"
    assert [path.name for path in file.parent.iterdir()] == ["site.duckdb"]


def test_an_interrupted_crawl_is_kept_aside(serve, tmp_path):
    released = threading.Event()
    site = serve({"/": page("/a"), "/a": lambda asked: released.wait() and page()})
    process = start([*SCRAPY_CRAWL, "-a", f"url={site.url}", "-O", tmp_path / "site.duckdb"])
    wait_until(lambda: "/a" in site.asked)
    process.terminate()
    process.communicate()
    released.set()

    [aside] = tmp_path.iterdir()
    assert aside.name.startswith("site.partial-")
    assert query(aside, "SELECT finished FROM crawls") == [(False,)]
    assert by_url(aside, "kind, error", site.origin)["/a"] == ("unchecked", "not reached")


def test_the_library_writes_one_and_says_what_cut_the_crawl(serve, tmp_path):
    site = serve({"/": page("/a"), "/a": page("/b")})
    file = tmp_path / "site.duckdb"
    assert len(crawl(site.url, depth=1, settings={"FEEDS": {str(file): {}}})) == 2
    assert by_url(file, "kind, error", site.origin)["/b"] == ("unchecked", "past the depth")


def test_a_file_that_is_not_ours_is_not_added_to(serve, tmp_path):
    site, file = serve({"/": page()}), tmp_path / "site.duckdb"
    file.write_text("my notes")
    with pytest.raises(OutputError, match="is not a site file"):
        crawl(site.url, settings={"FEEDS": {str(file): {}}})
    assert file.read_text() == "my notes"
    assert [path.name for path in tmp_path.iterdir()] == ["site.duckdb"]


def test_a_remote_file_is_not_added_to(serve):
    site = serve({"/": page()})
    with pytest.raises(OptionError, match="cannot be added to a remote site file"):
        crawl(site.url, settings={"FEEDS": {f"ftp://127.0.0.1:{free_port()}/site.duckdb": {}}})
    assert not site.log


def test_check_external_needs_a_site_file(serve):
    with pytest.raises(OptionError, match="needs a site file"):
        crawl(serve({}).url, check_external=True)


def test_workers_share_the_checks_and_their_files_are_one_crawl(serve, worker, redis, gate):  # noqa: F811
    paths = [f"/{number}" for number in range(20)]
    pages = {path: Reply(page("/x.pdf", f"{path}.pdf"), delay=0.05) for path in paths}
    site = serve(pages | {"/": gate.before(page(*paths))})
    workers = [worker(site.url, "-s", "CONCURRENT_REQUESTS=2", feed="duckdb") for _ in range(2)]
    redis.wait_for_workers(2)
    gate.set()

    assert [each.finish().status for each in workers] == [0, 0]
    assert len(site.asked) == len(set(site.asked)) == 42
    with open_history([each.feed for each in workers]) as history:
        history.load("new", history.runs)
        totals = "SELECT kind, depth, count(*), max(inlinks) FROM new.urls GROUP BY ALL ORDER BY 2"
        rows = history.db.execute(totals).fetchall()
    assert rows == [("page", 0, 1, 0), ("page", 1, 20, 1), ("failed", 2, 21, 20)]


def test_a_killed_worker_s_checks_are_made_again(serve, worker, redis, gate):  # noqa: F811
    site = serve({"/": page("/x.pdf"), "/x.pdf": gate.before(Reply(status=410))})
    victim = worker(site.url, "-s", "META_WORKER_TIMEOUT=1", feed="duckdb")
    wait_until(lambda: "/x.pdf" in site.asked)
    victim.process.kill()
    gate.set()
    survivor = worker(site.url, feed="duckdb")

    assert survivor.finish().status == 0
    assert by_url(survivor.feed, "status", site.origin) == {"/": (200,), "/x.pdf": (410,)}
