"""Each error has a code, and one that an earlier release stored gets the same code."""

import json
from typing import get_args

import duckdb
import orjson
import pytest

from meta_crawler.records.crawl_files import read_records
from meta_crawler.records.error_codes import ErrorCode
from meta_crawler.records.migration import ERROR_CODE_SQL
from tests.auditing.crawls import SITE, failed, feed, page
from tests.support.commands import ROOT
from tests.support.ports import free_port
from tests.support.site import HANG_UP, Reply, redirect, text

OLD_MESSAGES = {
    "HTTP 404": "http_status",
    "HTTP 429, with a Retry-After of more than 600 s": "http_status",
    "HTTP 403: a bot wall is in the way": "wall",
    "DNS lookup of almanac.invalid failed": "dns",
    "connection refused": "connection",
    "the server closed the connection without an answer": "connection",
    "the gzip body is cut short": "connection",
    "the answer is not HTTP": "connection",
    "the answer's headers are too large": "too_large",
    "the page is too complex: too many of its tags are never closed": "too_large",
    "the response is larger than 32 MiB": "too_large",
    "certificate not trusted: self-signed certificate": "certificate",
    "timed out after 30 s": "timeout",
    "redirect loop": "redirect",
    "more than 10 redirects": "redirect",
    "it redirects to another site, https://a.invalid/ (forbidden by robots.txt)": "redirect",
    "forbidden by robots.txt": "robots_forbidden",
    "robots.txt answers HTTP 503, so no page of the site may be requested": "robots_unusable",
    "not HTML (application/pdf)": "not_html",
    "10.0.0.1 is a private address, which may not be reached": "private_address",
    "the site went down: HTTP 502": "site_down",
    "rendering failed (Target crashed)": "rendering",
    "ignored by a middleware": "other",
}


@pytest.mark.parametrize("schema", [1, 2])
def test_a_stored_record_gets_its_code(tmp_path, schema):
    records = [page(), *(failed("/a", None, error) for error in OLD_MESSAGES)]
    for record in records:
        record["schema"] = schema
        del record["error_code"]
    (path := tmp_path / "old.json").write_bytes(feed(records))
    assert [r["error_code"] for r in read_records(path)] == [None, *OLD_MESSAGES.values()]


def test_a_stored_row_gets_the_same():
    query = f"SELECT error, {ERROR_CODE_SQL} FROM unnest(?::VARCHAR[]) t(error)"
    rows = duckdb.connect().execute(query, [[None, *OLD_MESSAGES]]).fetchall()
    assert dict(rows) == {None: None, **OLD_MESSAGES}


def test_the_codes_of_a_crawl(serve, scrapy_crawl):
    site = serve(
        {
            "/robots.txt": text("User-agent: *\nDisallow: /private"),
            "/": "<title>Fine</title>",
            "/file": Reply(b"%PDF", type="application/pdf"),
            "/loop": redirect("/loop"),
            "/rude": HANG_UP,
        }
    )
    closed = serve({"/robots.txt": Reply(status=500)})
    expected = {
        site.url: None,
        f"{site.url}gone": "http_status",
        f"{site.url}file": "not_html",
        f"{site.url}loop": "redirect",
        f"{site.url}rude": "connection",
        f"{site.url}private": "robots_forbidden",
        closed.url: "robots_unusable",
        f"http://127.0.0.1:{free_port()}/": "connection",
    }
    ended = scrapy_crawl(json.dumps(list(expected)), depth=0)
    assert {r["start_url"]: r["error_code"] for r in ended.records} == expected


def test_a_verdict_goes_by_the_code(tmp_path, run):
    records = [
        page(),
        failed("/file", 200, "worded anew", error_code="not_html"),
        failed("/odd", 404, "not HTML, and not there", error_code="http_status"),
    ]
    (path := tmp_path / "crawl.json").write_bytes(feed(records))
    findings = run("audit", path, "--json").json["findings"]
    failing = [f["url"] for f in findings if f["rule"] in ("broken-page", "unreadable-page")]
    assert failing == [f"{SITE}/odd"]


def test_each_code_is_documented():
    docs = "".join((ROOT / "docs" / name).read_text() for name in ("record.md", "site-file.md"))
    assert [code for code in get_args(ErrorCode) if f"`{code}`" not in docs] == []
    schema = orjson.loads((ROOT / "meta_crawler/record.schema.json").read_bytes())
    assert set(schema["properties"]["error_code"]["enum"]) < {*get_args(ErrorCode), None}
