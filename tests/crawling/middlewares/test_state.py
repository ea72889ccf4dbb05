import hashlib
import itertools
import sqlite3
import threading
from collections import Counter
from contextlib import closing

import pytest

from tests.support.commands import SCRAPY_CRAWL, finish, run, start, wait_until
from tests.support.site import Reply, page, redirect

SIZE = 200


def tree(asked):
    """Only those who have been to the front page may see the others."""
    n = int(asked.path[1:] or 0)
    if n and asked.headers["Cookie"] != "session=s3cret":
        return Reply(status=403)
    links = page(*(f"/{k}" for k in range(3 * n + 1, 3 * n + 4) if k < SIZE))
    return Reply(links, delay=0.02, headers={} if n else {"Set-Cookie": "session=s3cret"})


@pytest.mark.parametrize("name", ["out.json", "out.jsonl"])
def test_after_kills_the_same_command_finishes_with_each_page_once(serve, tmp_path, name):
    site = serve({"/robots.txt": None, "/sitemap.xml": None, "*": tree})
    out, state = tmp_path / name, tmp_path / "state"
    command = [*SCRAPY_CRAWL, "-a", f"url={site.url}", "-a", f"state={state}", "-o", out]
    for requests in (60, 130):
        process = start(command)
        wait_until(lambda requests=requests: len(site.asked) >= requests)
        process.kill()
        finish(process)
    ended = run(*command, output=out)
    assert ended.paths == sorted(["/", *(f"/{n}" for n in range(1, SIZE))])
    assert len({record["crawled_at"] for record in ended.records}) == 1
    assert len(site.asked) <= SIZE + 3 * 20
    assert "Resumed" in ended.err
    assert not any(record["error"] or "unfinished" in record for record in ended.records)
    assert b"s3cret" not in (state / "state.sqlite").read_bytes()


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
            return Reply(status=304, type=None, headers={"X-Robots-Tag": "noindex"})
        return Reply(content[asked.path], headers={validator: version, "X-Robots-Tag": "noindex"})

    def metadata(crawl):
        return {r["url"]: (r["status"], r["result"], r["source"]) for r in crawl.records}

    site = serve({"/old": redirect("/moved"), "*": answer})
    first = scrapy_crawl(site.url, state=tmp_path / "state")
    site.log.clear()
    second = scrapy_crawl(site.url, state=tmp_path / "state")
    assert metadata(second) == metadata(first)
    assert sorted(asked.path for asked in site.log if asked.status == 304) == sorted(content)
    assert second.records[0]["crawled_at"] > first.records[0]["crawled_at"]

    del content["/going"]
    content |= {"/edited": page("/new", title="Edited"), "/new": page()}
    third = scrapy_crawl(site.url, state=tmp_path / "state")
    assert third.record("/edited")["result"]["title"] == "Edited"
    assert (third.record("/going")["status"], third.record("/new")["status"]) == (404, 200)


class Server:
    """Answers 304 for any page whose ETag is sent, and keeps no secret of its other headers."""

    def __init__(self, serve, folder, scrapy_crawl):
        self.replies = {}
        self.site = serve({"*": self.answer})
        self.folder, self._scrapy_crawl = folder, scrapy_crawl

    def answer(self, asked):
        if not (reply := self.replies.get(asked.path)):
            return None
        reply = reply(asked) if callable(reply) else reply
        if asked.headers["If-None-Match"]:
            told = {name: v for name, v in reply.headers.items() if name == "X-Robots-Tag"}
            return Reply(status=304, type=None, headers=told)
        return Reply(reply.body, headers={"ETag": "1", **reply.headers})

    def crawl(self, *flags, url=None):
        self.site.log.clear()
        return self._scrapy_crawl(url or self.site.url, *flags, state=self.folder)

    @property
    def downloaded(self):
        """The pages for which no 304 stood in the end."""
        last = {asked.path: asked.status for asked in self.site.log}
        return sorted(path for path, status in last.items() if status == 200)

    def sql(self, statement):
        with closing(sqlite3.connect(self.folder / "state.sqlite")) as db, db:
            return db.execute(statement).fetchall()


@pytest.fixture
def server(serve, tmp_path, scrapy_crawl):
    return Server(serve, tmp_path / "state", scrapy_crawl)


def test_a_crawl_with_state_gives_the_records_of_one_without(server):
    def private(asked):
        return Reply(page(title=asked.headers["Cookie"]))

    def said(crawl, path, key):
        return crawl.record(path)["source"]["html_meta"][key]

    server.replies = {
        "/": Reply(page("/freed", "/cut", "/hidden", "/language"), headers={"Set-Cookie": "a=1"}),
        "/freed": Reply(page(), headers={"X-Robots-Tag": "noindex"}),
        "/cut": Reply(iter([b"<html><title>Ha"])),
        "/hidden": Reply(page()),
        "/language": lambda asked: Reply(page(title=asked.headers["Accept-Language"])),
    }
    server.crawl()
    server.replies |= {
        "/": Reply(page(*server.replies, "/private"), headers={"Set-Cookie": "a=2"}),
        "/freed": Reply(page()),
        "/cut": Reply(page(title="Half and half")),
        "/private": private,
    }
    second = server.crawl()
    assert server.downloaded == ["/", "/cut", "/freed", "/private"]
    assert said(second, "/freed", "robots") == []
    assert said(second, "/cut", "title") == "Half and half"
    assert said(second, "/private", "title") == "a=2"

    server.replies["/hidden"] = Reply(page(), headers={"Link": "</>; rel=canonical"})
    server.sql("UPDATE pages SET fetched_at = fetched_at - 6.5 * 86400 WHERE url LIKE '%hidden'")
    assert said(server.crawl(), "/hidden", "canonical") == server.site.url
    german = server.crawl("-s", 'DEFAULT_REQUEST_HEADERS={"Accept-Language": "de"}')
    assert said(german, "/language", "title") == "de"


def test_304s_that_hide_a_change_are_not_trusted(serve, scrapy_crawl, tmp_path):
    paths = [f"/{folder}/{n}" for folder, size in (("posts", 30), ("shop", 2)) for n in range(size)]
    changed, tokens = {}, itertools.count()

    def answer(asked):
        if asked.headers["If-None-Match"]:
            return Reply(status=304, type=None)
        headers, head = changed.get(asked.path.split("/")[1], ({}, ""))
        body = f"<input type=hidden value={next(tokens)}>"
        return Reply(page(*paths, head=head, body=body), headers={"ETag": "1", **headers})

    def hidden_pages():
        site.log.clear()
        ended = scrapy_crawl(site.url, state=tmp_path / "state", trap_guard=False)
        robots = [record["source"]["html_meta"]["robots"] for record in ended.records]
        assert len(robots) == 33
        return robots.count(["noindex"]), "hid a change" in ended.err

    site = serve({"/robots.txt": None, "/sitemap.xml": None, "*": answer})
    assert hidden_pages() == hidden_pages() == (0, False)
    assert Counter(asked.status for asked in site.log if asked.status != 404) == {200: 10, 304: 33}
    changed["shop"] = {}, "<meta name=robots content=noindex>"
    assert hidden_pages() == (2, True)
    changed |= dict.fromkeys(("", "posts"), ({"X-Robots-Tag": "noindex"}, ""))
    assert hidden_pages() == (33, True)


def test_an_edited_list_reuses_its_pages_and_drops_the_others(server):
    server.replies = {f"/{name}": Reply(page()) for name in "abc"}
    a, b, c = (server.site.url + name for name in "abc")
    server.crawl("-a", "depth=0", url=[a, b])
    server.crawl("-a", "depth=0", url=[b, c])
    assert server.downloaded == ["/c"]
    assert server.sql("SELECT url FROM pages ORDER BY url") == [(b,), (c,)]


def test_a_crawl_that_was_left_for_a_day_starts_anew(server):
    server.replies = {"/": Reply(page())}
    first = server.crawl().records[0]["crawled_at"]
    server.sql("INSERT INTO unfinished SELECT DISTINCT job, crawled_at FROM pages")
    server.sql("UPDATE pages SET checked_at = checked_at - 86400")
    assert server.crawl().records[0]["crawled_at"] > first
    assert [asked.status for asked in server.site.log if asked.path == "/"][-1] == 304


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
