import hashlib
import threading

import pytest

from tests.support.commands import SCRAPY_CRAWL, finish, run, start, wait_until
from tests.support.site import Reply, page, redirect

SIZE = 200


def tree(asked):
    n = int(asked.path[1:] or 0)
    return Reply(page(*(f"/{k}" for k in range(3 * n + 1, 3 * n + 4) if k < SIZE)), delay=0.02)


@pytest.mark.parametrize("name", ["out.json", "out.jsonl"])
def test_after_kills_the_same_command_finishes_with_each_page_once(serve, tmp_path, name):
    site = serve({"/robots.txt": None, "/sitemap.xml": None, "*": tree})
    out, state = tmp_path / name, tmp_path / "state"
    command = [*SCRAPY_CRAWL, "-a", f"url={site.url}", "-a", f"state={state}", "-o", out]
    for requests in (1, 60, 130):
        process = start(command)
        wait_until(lambda requests=requests: len(site.asked) >= requests)
        process.kill()
        finish(process)
    ended = run(*command, output=out)
    assert ended.paths == sorted(["/", *(f"/{n}" for n in range(1, SIZE))])
    assert len({record["crawled_at"] for record in ended.records}) == 1
    assert len(site.asked) <= SIZE + 3 * 20
    assert "Resumed" in ended.err


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_the_next_crawl_is_conditional_and_sees_changes(
    serve, scrapy_crawl, tmp_path, validator, condition
):
    content = {"/": page("/same", "/old", "/edited", "/going")}
    content |= dict.fromkeys(("/same", "/moved", "/edited", "/going"), page(title="Tørv"))

    def answer(asked):
        if asked.path not in content:
            return None
        version = hashlib.sha1(content[asked.path].encode()).hexdigest()
        if asked.headers[condition] == version:
            return Reply(status=304, type=None)
        return Reply(content[asked.path], headers={validator: version, "X-Robots-Tag": "noindex"})

    def metadata(crawl):
        return {r["url"]: (r["status"], r["result"], r["source"]) for r in crawl.records}

    site = serve({"/old": redirect("/moved"), "*": answer})
    first = scrapy_crawl(site.url, state=tmp_path / "state")
    site.log.clear()
    second = scrapy_crawl(site.url, state=tmp_path / "state")
    assert metadata(second) == metadata(first)
    assert 200 not in {asked.status for asked in site.log}
    assert second.records[0]["crawled_at"] > first.records[0]["crawled_at"]

    del content["/going"]
    content |= {"/edited": page("/new", title="Edited"), "/new": page()}
    third = scrapy_crawl(site.url, state=tmp_path / "state")
    assert third.record("/edited")["result"]["title"] == "Edited"
    assert (third.record("/going")["status"], third.record("/new")["status"]) == (404, 200)


def test_a_failed_start_is_not_replayed(serve, scrapy_crawl, tmp_path):
    site = serve({})
    assert "404" in scrapy_crawl(site.url, state=tmp_path / "state").error
    site.pages["/"] = page()
    assert scrapy_crawl(site.url, state=tmp_path / "state").paths == ["/"]


def test_a_state_that_is_in_use_or_damaged_is_refused(serve, scrapy_crawl, tmp_path):
    go_on = threading.Event()
    site = serve({"/": lambda _: go_on.wait(100) and page()})
    process = start([*SCRAPY_CRAWL, "-a", f"url={site.url}", "-a", f"state={tmp_path}"])
    wait_until(lambda: site.asked)
    assert "in use" in scrapy_crawl(site.url, state=tmp_path).error
    go_on.set()
    assert finish(process).status == 0
    (tmp_path / "state.sqlite").write_text("something else entirely")
    assert "cannot be used" in scrapy_crawl(site.url, state=tmp_path).error
