"""What Scrapy promises to users' own components and settings holds here too."""

import json
import sys

import pytest
from scrapy.settings import default_settings
from scrapy.utils.misc import load_object

from meta_crawler.crawling.replaced import OPTIONAL, SWITCHED_OFF
from tests.support.commands import META_CRAWLER, ROOT, SCRAPY_CRAWL, records_in, run
from tests.support.ports import free_port
from tests.support.site import Reply, page, redirect

MINE = "tests.crawling.components.mine"
SCRAPY = [sys.executable, "-m", "scrapy"]


def settings(**values):
    pairs = (f"{k}={json.dumps(v) if isinstance(v, dict) else v}" for k, v in values.items())
    return [word for pair in pairs for word in ("-s", pair)]


@pytest.fixture
def site(serve):
    heading = page(body="<h1>Торф</h1>").encode("koi8-r")
    return serve(
        {
            "/": page("/a", "/unwanted", "/gone", title="Home"),
            "/a": page("/b"),
            "/b": page("/c"),
            "/gone": None,
            "/heading": Reply(heading, type="text/html; charset=koi8-r"),
            "/moved.json": redirect("/data.json"),
            "/data.json": Reply('{"n": 7}', type="application/json"),
            "/robots.txt": None,
            "*": page(),
        }
    )


def test_components_that_copy_drop_add_and_download(site, out, tmp_path):
    headings = tmp_path / "headings.jsonl"
    pipelines = {f"{MINE}.EarlyCopying": 5, f"{MINE}.Copying": 500, f"{MINE}.Downloading": 600}
    feeds = {
        str(out): {"format": "json"},
        str(headings): {"format": "jsonlines", "item_classes": [f"{MINE}.Heading"]},
    }
    flags = settings(
        ITEM_PIPELINES=pipelines, SPIDER_MIDDLEWARES={f"{MINE}.Adding": 500}, FEEDS=feeds
    )
    ended = run(*SCRAPY_CRAWL, "-a", f"url={site.url}", "-a", "depth=2", *flags, output=out)
    assert (ended.status, ended.paths) == (0, ["/", "/a", "/b", "/unlinked", "/with-meta"])
    home = ended.record("/")
    assert (home["x"], home["result"]["title"], home["fetched"]) == (1, "Home", {"n": 7})
    assert ended.record("/unlinked")["referrer"] == site.url
    assert {asked.path for asked in site.log if asked.headers["X-Mine"]} >= {"/a", "/b"}
    assert records_in(headings) == [{"text": "Торф"}]
    assert ended.err.startswith("Read 5 pages, 0 failed")


def test_a_busy_machine_breaks_no_silence(site):
    flags = settings(ITEM_PIPELINES={f"{MINE}.Slow": 500})
    ended = run(*META_CRAWLER, "crawl", site.url, "-q", "--depth=0", *flags)
    assert (ended.status, ended.err) == (0, "")


def test_scrapy_s_stats_are_kept(site, scrapy_crawl):
    flags = settings(ITEM_PIPELINES={f"{MINE}.ReadingStats": 500})
    assert scrapy_crawl(site.url, *flags, depth=0).records[0]["counts"] == [2, 2]
    assert "'item_scraped_count': 1" in scrapy_crawl(site.url, "-L", "info", depth=0).err


def test_a_subclass_of_one_of_our_pipelines_is_run_as_scrapy_runs_it(site, scrapy_crawl):
    flags = settings(ITEM_PIPELINES={f"{MINE}.OldStyleMerging": 500})
    assert scrapy_crawl(site.url, *flags, depth=0).records[0]["spider"] == "meta"


def test_a_pipeline_that_cannot_close_fails_the_crawl(site, scrapy_crawl, tmp_path):
    ended = scrapy_crawl(site.url, *settings(ITEM_PIPELINES={f"{MINE}.Uncommitted": 500}), limit=2)
    assert (ended.status, ended.records) == (1, None)
    assert "the commit failed" in ended.err.splitlines()[-1]
    (kept,) = tmp_path.glob("out.partial-*")
    assert len(records_in(kept)) == 2


def test_the_http_cache_loses_neither_a_cookie_nor_the_end_of_a_file(serve, scrapy_crawl, tmp_path):
    large = b"x" * 11 * 2**20
    site = serve(
        {
            "/": Reply(page("/file", "/in"), headers={"Set-Cookie": "in=1"}),
            "/file": Reply(large, type="application/zip"),
            "/in": lambda asked: page(title=asked.headers["Cookie"]),
        }
    )
    cache = settings(HTTPCACHE_ENABLED=True, HTTPCACHE_DIR=tmp_path / "cache")
    scrapy_crawl(site.url, *cache, blacklist="/in")
    pipelines = {f"{MINE}.NamingFiles": 200, "scrapy.pipelines.files.FilesPipeline": 300}
    run = scrapy_crawl(site.url, *cache, *settings(ITEM_PIPELINES=pipelines, FILES_STORE=tmp_path))
    assert (site.asked.count("/"), run.record("/in")["result"]["title"]) == (1, "in=1")
    (stored,) = run.record("/")["files"]
    assert (tmp_path / stored["path"]).stat().st_size == len(large)


def test_a_pipeline_that_would_overwrite_the_key_images_is_refused(site, scrapy_crawl):
    ended = scrapy_crawl(site.url, *settings(ITEM_PIPELINES={f"{MINE}.LikeImagesPipeline": 300}))
    assert (ended.status, "IMAGES_RESULT_FIELD" in ended.error, site.log) == (2, True, [])


def test_an_item_that_no_feed_takes_is_mentioned(site, scrapy_crawl):
    flags = settings(SPIDER_MIDDLEWARES={f"{MINE}.Adding": 500}, META_SUMMARY=False)
    ended = scrapy_crawl(site.url, *flags)
    assert all("result" in record for record in ended.records)
    assert (ended.status, ended.err[:33]) == (0, "warning: 1 item of another kind t")


def test_a_downloader_middleware_that_swaps_requests_and_responses(site, scrapy_crawl):
    site.pages["/"] = page("/unwanted", "/a", title="Home")
    site.pages["/b"] = Reply(page(), status=418)
    flags = settings(DOWNLOADER_MIDDLEWARES={f"{MINE}.Swapping": 50})
    ended = scrapy_crawl(site.url, *flags, depth=3)
    assert (ended.status, ended.paths) == (0, ["/", "/a", "/b", "/unwanted-no-more"])
    assert ended.record("/")["result"]["title"] == "Mended"
    assert ended.record("/b")["error"] is None


def test_a_subclass_of_the_spider_keeps_its_rules_and_the_exit_status(site, out):
    command = [*SCRAPY, "crawl", "derived", *settings(SPIDER_MODULES=MINE), "-O", out]
    ended = run(*command, "-a", f"url={site.url}", output=out)
    assert (ended.out, ended.paths) == (
        f"read {site.url}a\n",
        ["/", "/a", "/b", "/c", "/gone", "/unwanted"],
    )
    assert run(*command, "-a", f"url={site.url}gone").status == 1


def test_another_spider_of_the_project_runs_on_plain_scrapy(site, out):
    flags = settings(SPIDER_MODULES=MINE)
    ended = run(*SCRAPY, "crawl", "other", "-a", f"url={site.url}", *flags, "-O", out, output=out)
    assert (ended.records, ended.err) == ([{"title": "Home"}], "")


def test_scrapy_parse_and_scrapy_settings(site):
    shown = run(*SCRAPY, "parse", "--nocolour", site.url).out
    assert "'title': 'Home'" in shown
    assert f"<GET {site.url}a>" in shown
    assert "MergePipeline" in run(*SCRAPY, "settings", "--get", "ITEM_PIPELINES").out


def test_stock_settings_that_do_what_scrapy_says(site, out, tmp_path):
    flags = settings(DEPTH_LIMIT=1, FEED_EXPORT_INDENT=4, FEED_EXPORT_FIELDS="url,status")
    table = tmp_path / "out.csv"
    for _ in range(2):
        ended = run(*META_CRAWLER, "crawl", site.url, *flags, "-o", out, "-o", table, output=out)
    assert ended.paths == sorted(["/", "/a", "/gone", "/unwanted"] * 2)
    assert '\n    "status": 200\n' in out.read_text()
    lines = table.read_text("utf-8-sig").splitlines()
    assert (lines[0], len(lines)) == ('"url","status"', 9)


@pytest.mark.parametrize(
    ("setting", "advice"), [("JOBDIR=job", "state"), ("FEED_EXPORT_ENCODING=latin-1", "UTF-8")]
)
def test_a_stock_setting_that_would_do_nothing_is_refused(site, scrapy_crawl, setting, advice):
    ended = scrapy_crawl(site.url, "-s", setting)
    assert setting.partition("=")[0] in ended.error
    assert advice in ended.error
    assert (ended.status, site.log) == (2, [])


@pytest.mark.parametrize(
    ("door", "setting", "advice"),
    [
        ("scrapy", "LOG_LEVEL=loud", "LOG_LEVEL must be"),
        ("scrapy", "EXTENSIONS=[1]", "must be a JSON object"),
        ("audit", "LOG_FILE=no/such/folder.log", "cannot write the log"),
        ("audit", "FEEDS=x", "FEEDS must be a JSON object"),
        ("crawl", "CONCURRENT_REQUESTS=many", "must be a positive number"),
    ],
)
def test_an_unusable_setting_is_named_in_one_line(site, door, setting, advice):
    command = [*META_CRAWLER, door, site.url]
    if door == "scrapy":
        command = [*SCRAPY_CRAWL, "-a", f"url={site.url}"]
    ended = run(*command, "-s", setting)
    assert (ended.status, ended.err.count("\n"), site.log) == (2, 1, [])
    assert advice in ended.err


def test_a_remote_feed_that_cannot_be_stored_fails_and_keeps_its_records(site, tmp_path):
    target = f"ftp://me:secret@127.0.0.1:{free_port()}/out.json"
    ended = run(*META_CRAWLER, "crawl", site.url, "--limit=2", "-O", target, cwd=tmp_path)
    (kept,) = tmp_path.iterdir()
    assert "cannot store ftp://127.0.0.1" in ended.error
    assert "secret" not in ended.err
    assert str(kept) in ended.err
    assert len(records_in(kept)) == 2


def test_a_crawl_does_not_import_what_it_replaces(site):
    ended = run(sys.executable, "-X", "importtime", *META_CRAWLER[1:], "crawl", site.url)
    imported = {line.rpartition("|")[2].strip() for line in ended.err.splitlines()}
    assert imported & {"pycurl", "aiohttp", "requests", "duckdb", "parsel"} == {"pycurl", "parsel"}


def test_json_lines_on_standard_output(site):
    ended = run(*META_CRAWLER, "crawl", site.url, "--limit=2", "-o", "-:jsonl")
    assert [json.loads(line)["depth"] for line in ended.out.splitlines()] == [0, 1]
    assert "unfinished" not in ended.out


def test_scrapy_still_lists_each_component_that_is_switched_off_under_that_name():
    """One that Scrapy renamed would run beside its replacement."""
    switched_off = [(name, path) for name, paths in SWITCHED_OFF.items() for path in paths]
    for name, path in (*switched_off, *(("EXTENSIONS", path) for path in OPTIONAL.values())):
        assert path in getattr(default_settings, f"{name}_BASE")
        assert isinstance(load_object(path), type)


def test_the_docs_give_a_reason_for_each_replaced_component():
    text = (ROOT / "docs/architecture.md").read_text()
    switched_off = [name for names in SWITCHED_OFF.values() for name in names]
    assert [name for name in switched_off if name.rpartition(".")[2] not in text] == []


LISTENER = """
import sys
from pydispatch import dispatcher
from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings

def downloaded(response):
    print("downloaded", response.url)

def scraped(item):
    print("scraped", item["url"])

def faulty():
    raise ValueError

process = AsyncCrawlerProcess(get_project_settings())
crawler = process.create_crawler("meta")
dispatcher.connect(downloaded, signals.response_downloaded)
crawler.signals.connect(faulty, signals.item_scraped)
crawler.signals.connect(scraped, signals.item_scraped)
process.crawl(crawler, url=sys.argv[1], depth=0)
process.start()
"""


def test_a_program_hears_signals_however_it_connects_and_whoever_else_fails(site):
    ended = run(sys.executable, "-c", LISTENER, site.url)
    assert {f"downloaded {site.url}", f"scraped {site.url}"} <= set(ended.out.splitlines())
    assert "Error caught on signal handler" in ended.err


def test_a_download_delay_holds_the_second_request_back(site):
    flags = settings(DOWNLOAD_DELAY=20, CLOSESPIDER_TIMEOUT=2)
    ended = run(*SCRAPY_CRAWL, "-a", f"url={site.url}", *flags)
    assert len(site.log) == 1
    assert ended.error == "error: CLOSESPIDER_TIMEOUT came before any page"
