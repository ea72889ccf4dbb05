"""Each start URL of a list is accounted for, whatever becomes of the others."""

from meta_crawler.records.completeness import is_site_failure
from tests.support.commands import path_of
from tests.support.ports import free_port
from tests.support.site import Reply, page, redirect, text

QUIET = ("-s", "META_SUMMARY=False")


def test_every_start_url_has_one_record(serve, scrapy_crawl, tmp_path):
    site = serve(
        {
            "/robots.txt": text("User-agent: *\nDisallow: /shut"),
            "/old": redirect("/page"),
            "/older": redirect("/page"),
            "/page": page(),
            "/page?utm_source=x": page(),
            "/report.pdf": Reply(type="application/pdf"),
        }
    )
    no_robots = serve({"/robots.txt": Reply(status=500), "/": page()})
    dead = f"http://127.0.0.1:{free_port()}/dead"
    names = ["old", "older", "page", "page", "page?utm_source=x", "report.pdf", "shut", "gone"]
    listing = tmp_path / "urls.txt"
    listing.write_text("\n".join([*(site.url + name for name in names), no_robots.url, dead]))
    run = scrapy_crawl(None, *QUIET, url_file=listing)

    became = [(path_of(r["start_url"]), path_of(r["url"]), r["error"]) for r in run.records]
    assert sorted(became, key=lambda row: row[0])[1:] == [
        ("/dead", "/dead", "connection refused"),
        ("/gone", "/gone", "HTTP 404"),
        ("/old", "/page", None),
        ("/older", "/page", None),
        ("/page", "/page", None),
        ("/page?utm_source=x", "/page?utm_source=x", None),
        ("/report.pdf", "/report.pdf", "not HTML (application/pdf)"),
        ("/shut", "/shut", "forbidden by robots.txt"),
    ]
    assert run.record("/report.pdf")["content_type"] == "application/pdf"
    assert {r["url"] for r in run.records if is_site_failure(r)} == {no_robots.url, dead}
    warnings = run.err.splitlines()
    assert (run.status, len(warnings)) == (0, 2)
    assert f"warning: cannot read {dead}: connection refused" in warnings


def test_a_list_of_missing_pages_gives_its_records(serve, scrapy_crawl):
    site = serve({})
    run = scrapy_crawl([f"{site.url}a", f"{site.url}b"])
    assert (run.status, run.paths) == (1, ["/a", "/b"])


def test_a_list_that_gets_no_answer_leaves_the_file(scrapy_crawl, out):
    out.write_text('["kept"]')
    run = scrapy_crawl([f"http://127.0.0.1:{free_port()}/{name}" for name in "ab"])
    assert (run.status, run.records) == (1, ["kept"])


def test_a_wall_on_one_site_costs_only_that_site(serve, scrapy_crawl, tmp_path):
    front = iter([page(*(f"/{n}" for n in range(15)))])
    walled = serve({"/robots.txt": None, "*": lambda _: next(front, Reply(status=403))})
    healthy = serve({"/": page("/a"), "/a": page()}, host="127.0.0.3")
    run = scrapy_crawl([walled.url, healthy.url], *QUIET, state=tmp_path / "state")
    assert (run.status, run.record("/a")["error"]) == (0, None)
    assert f"warning: {walled.origin} went down midway: HTTP 403" in run.err
    assert {r["start_url"] for r in run.records if is_site_failure(r)} == {walled.url}

    healthy.pages["/a"] = page(title="Edited")
    run = scrapy_crawl([walled.url, healthy.url], state=tmp_path / "state")
    assert run.record("/a")["result"]["title"] == "Edited"
