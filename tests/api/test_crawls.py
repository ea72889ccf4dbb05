import asyncio
import os
import signal
import sys
import threading
from pathlib import Path

import nbclient
import nbformat
import pytest

import meta_crawler
from meta_crawler import MetaCrawler, crawl, crawl_async, errors, from_url
from meta_crawler.options.table import OPTIONS, CrawlKeywords
from tests.support.commands import ROOT, finish, records_in, start, wait_until
from tests.support.site import HANG_UP, Reply, page, redirect, text

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture
def stalling_site(serve):
    over = threading.Event()
    yield serve({"/": page("/stall"), "/stall": lambda _: over.wait(100) and page()})
    over.set()


def crawls_started_by(parent):
    def is_one(process):
        try:
            status, command = ((process / name).read_text() for name in ("status", "cmdline"))
        except OSError:
            return False
        return f"PPid:\t{parent}\n" in status and "meta_crawler.api.crawl_process" in command

    return [process for process in Path("/proc").glob("[0-9]*") if is_one(process)]


def test_from_any_folder_twice_and_inside_a_running_loop(serve, tmp_path, monkeypatch, capfd):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = another.project")
    monkeypatch.chdir(tmp_path)
    site = serve({"/": page("/a", "/b"), "*": page()})

    async def both():
        blocking = crawl(site.url, limit=2, write_file=True, filepath="kept.json")
        return blocking, await crawl_async([site.url], settings={"USER_AGENT": "mine"})

    limited, whole = asyncio.run(both())
    assert (len(limited), len(whole)) == (2, 3)
    assert records_in(tmp_path / "kept.json") == limited
    assert site.log[-1].headers["User-Agent"] == "mine"
    assert capfd.readouterr() == ("", "")


def test_a_crawl_and_from_url_give_the_same_record(serve):
    pages = {
        f"/{n}": Reply(path.read_bytes())
        for n, path in enumerate(ROOT.glob("examples/site/**/*.html"))
    }
    headers = {"Link": "</c>; rel=canonical", "X-Robots-Tag": "noindex"}
    legacy = Reply(page(title="Tørv").encode("cp1252"), 200, headers, "text/html; charset=cp1252")
    site = serve({**pages, "/old": redirect("/legacy"), "/legacy": legacy})
    options = {"meta_types": "*", "select": {"heading": "h1::text"}}
    crawled = crawl((site.origin + path for path in [*pages, "/old"]), depth=0, **options)
    assert len(crawled) == len(pages) + 1 > 5
    for record in crawled:
        alone = from_url(record["start_url"], public_only=False, **options)
        assert alone | {"crawled_at": record["crawled_at"]} == record


@linux_only
def test_records_stream_and_leaving_the_loop_ends_the_crawl(stalling_site):
    for record in MetaCrawler(stalling_site.url):
        assert record["url"] == stalling_site.url
        assert crawls_started_by(os.getpid())
        break
    assert not crawls_started_by(os.getpid())


@linux_only
def test_cancelling_leaves_no_process(stalling_site):
    async def cancel():
        task = asyncio.create_task(crawl_async(stalling_site.url))
        await asyncio.to_thread(wait_until, lambda: "/stall" in stalling_site.asked)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert not crawls_started_by(os.getpid())

    asyncio.run(cancel())


@linux_only
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_caller_that_is_stopped_leaves_no_process(stalling_site, tmp_path, how):
    program = f"import meta_crawler; meta_crawler.crawl({stalling_site.url!r})"
    caller = start([sys.executable, "-c", program], env={"TMPDIR": str(tmp_path)})
    wait_until(lambda: "/stall" in stalling_site.asked)
    (child,) = crawls_started_by(caller.pid)
    caller.send_signal(how)
    finish(caller)
    wait_until(lambda: not child.exists() or "zombie" in (child / "status").read_text())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("pages", "error"),
    [
        ({}, errors.HttpStatusError),
        ({"/": text("")}, errors.NotHtmlError),
        ({"/robots.txt": text("User-agent: *\nDisallow: /")}, errors.RobotsError),
        ({"*": HANG_UP}, errors.ConnectionFailedError),
    ],
)
def test_errors_are_typed(serve, pages, error):
    with pytest.raises(error) as raised:
        MetaCrawler(serve(pages).url).start()
    assert isinstance(raised.value, meta_crawler.MetaCrawlerError)
    assert pages or raised.value.status == 404


def test_an_error_midway_carries_the_records_read(serve):
    site = serve({"/": page("/a"), "/a": lambda _: site.close() or HANG_UP})
    with pytest.raises(errors.SiteDownError) as raised:
        crawl(site.url)
    assert [record["url"] for record in raised.value.records] == [site.url]


@pytest.mark.parametrize(
    "options",
    [{"limt": 1}, {"limit": 1.5}, {"limit": True}, {"blacklist": [1]}, {"render": "firefox"}],
)
def test_a_bad_option_is_raised_at_once(options):
    with pytest.raises(errors.OptionError):
        MetaCrawler("http://127.0.0.1/", **options)


def test_an_unusable_setting_is_an_option_error():
    with pytest.raises(errors.OptionError, match="LOG_LEVEL"):
        crawl("http://127.0.0.1/", settings={"LOG_LEVEL": "loud"})


def test_every_option_is_a_typed_keyword():
    assert {"url", *CrawlKeywords.__annotations__} == OPTIONS.keys()


def test_in_jupyter(serve):
    url = serve({"/": page()}).url
    code = f"from meta_crawler import *\nlen(crawl({url!r}) + await crawl_async({url!r}))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.execute(notebook, cwd=ROOT)
    assert notebook.cells[0].outputs[-1].data["text/plain"] == "2"
