"""The download handler and redirects, through real crawls."""

import gzip
import itertools
import json
import re
from urllib.parse import urlsplit

from scrapy import FormRequest, Request, signals
from scrapy.exceptions import StopDownload

from tests.support.odd_answers import READABLE, UNREADABLE, answer, serve_bytes
from tests.support.site import Reply, page, redirect


def test_a_crawl_reads_the_odd_answers_and_names_the_faults(scrapy_crawl):
    names = [*READABLE, *UNREADABLE]
    answers = READABLE | {name: sent for name, (sent, _) in UNREADABLE.items()}
    with serve_bytes(answers) as url:
        run = scrapy_crawl("\n".join(url + name for name in names), depth=0)
    by_name = {record["start_url"].removeprefix(url): record for record in run.records}
    assert {by_name[name]["result"]["title"] for name in READABLE} == {"Peat"}
    for name, (_, cause) in UNREADABLE.items():
        assert re.search(cause, by_name[name]["error"]), name


def test_cookies_repeated_headers_and_half_a_body(serve, scrapy_crawl, tmp_path):
    packed = gzip.compress(page(title="Whole").encode())
    bodies = [packed, packed[:40]]
    site = serve(
        {
            "/": Reply(page("/half", "/gate"), headers={"Set-Cookie": 'id="caf\xe9=="'}),
            "/half": lambda _: Reply(bodies.pop(), headers={"Content-Encoding": "gzip"}),
            "/gate": page(),
        }
    )
    assert scrapy_crawl(site.url).record("/half")["result"]["title"] == "Whole"
    assert {asked.headers["Cookie"] for asked in site.log[2:]} == {'id="caf\xe9=="'}

    tags = (b"X-Robots-Tag: otherbot: nofollow", b"X-Robots-Tag: noindex", b'ETag: "1"')
    answers = {"": answer(*tags)}
    with serve_bytes(answers) as url:
        for _ in range(2):
            record = scrapy_crawl(url, state=tmp_path / "state").record("/")
            assert record["source"]["html_meta"]["robots"] == ["noindex"]
            answers[""] = answer(*tags, status=b"HTTP/1.1 304 Not Modified", body=b"")


def test_a_start_url_may_pass_through_a_sign_on_service(serve, scrapy_crawl):
    site = serve({"/a": page(), "/back": redirect("/", **{"Set-Cookie": "in=1"})})
    refresh = f'<meta http-equiv=refresh content="0;url={site.url}back">'
    service = serve({"/": redirect("/done"), "/done": page(head=refresh)}, host="127.0.0.2")
    site.pages["/"] = lambda asked: page("/a") if asked.headers["Cookie"] else redirect(service.url)
    run = scrapy_crawl(site.url)
    assert run.paths == ["/", "/a"]
    passed = [site.url, service.url, f"{service.url}done", f"{site.url}back"]
    assert run.record("/")["redirects"] == passed


class OwnRequests:
    """A user's pipeline, which adds to the record what its own requests gave."""

    def __init__(self, crawler):
        self.crawler = crawler
        crawler.signals.connect(self.stop_some, signals.bytes_received)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def stop_some(self, request):
        if request.url.endswith("/endless"):
            raise StopDownload(fail=False)

    async def process_item(self, item):
        url, download = item["url"], self.crawler.engine.download_async
        cookies = {"own": 1}
        item["selected"] = {
            "title": (await download(Request(url))).css("title::text").get(),
            "posted": (await download(FormRequest(f"{url}echo", formdata={"a": "b"}))).json(),
            "moved": (await download(Request(f"{url}form", method="POST", body="c"))).json(),
            "cookies": (await download(Request(f"{url}echo", cookies=cookies))).json(),
            "apart": (await download(Request(f"{url}echo", meta={"cookiejar": 2}))).json(),
            "file": len((await download(Request(f"{url}file"))).body),
            "flags": (await download(Request(f"{url}endless"))).flags,
        }
        return item


def test_a_user_s_own_requests(serve, scrapy_crawl):
    def echo(asked):
        return Reply(json.dumps([asked.body.decode(), asked.headers["Cookie"]]), type="text/json")

    legacy = page(title="Торф", head="<meta charset=koi8-r>").encode("koi8-r")
    site = serve(
        {
            "/": Reply(legacy, type="text/html", headers={"Set-Cookie": "site=1"}),
            "/echo": echo,
            "/form": redirect("/echo", 303),
            "/file": Reply(bytes(100_000), type="application/pdf"),
            "/endless": Reply(itertools.repeat(bytes(4096))),
        }
    )
    pipelines = json.dumps({"tests.crawling.test_download.OwnRequests": 100})
    assert scrapy_crawl(site.url, "-s", f"ITEM_PIPELINES={pipelines}").record("/")["selected"] == {
        "title": "Торф",
        "posted": ["a=b", "site=1"],
        "moved": ["", "site=1"],
        "cookies": ["", "site=1; own=1"],
        "apart": ["", None],
        "file": 100_000,
        "flags": ["download_stopped"],
    }


def test_redirects_and_cookies_can_be_switched_off(serve, scrapy_crawl):
    site = serve(
        {
            "/": Reply(page("/moved", "/header", "/tag"), headers={"Set-Cookie": "a=1"}),
            "/moved": redirect("/never"),
            "/header": Reply(page(), headers={"Refresh": "0;url=/never"}),
            "/tag": page(head='<meta http-equiv=refresh content="0;url=/never">'),
        }
    )
    flags = [f"-s{name}_ENABLED=0" for name in ("REDIRECT", "METAREFRESH", "COOKIES")]
    run = scrapy_crawl(site.url, *flags)
    statuses = {urlsplit(record["url"]).path: record["status"] for record in run.records}
    assert statuses == {"/": 200, "/moved": 302, "/header": 200, "/tag": 200}
    assert not any(asked.headers["Cookie"] for asked in site.log)
