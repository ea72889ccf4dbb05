"""One crawl of a site that has a little of everything."""

import itertools
import json
import re
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.commands import META_CRAWLER, ROOT, records_in, run
from tests.support.site import Reply, Site, page, redirect, sitemap, text
from tests.support.site_files import by_url, query

HOME = """<!doctype html><title>Home</title><link rel=stylesheet href=/style.css>
<script src=/gone.js></script><nav><a href=/a>Menu</a></nav>
<p>Four words of text.</p>
<a href="a#Top" rel="NoFollow">  Two
  words</a> <a href="/a?utm_source=x">tracked</a> <a href=#here>here</a> <a href="/a#é">é</a>
<a href=/old><img src=/logo.png alt=Logo></a> <img src=/bare.png srcset="/big.png 2x">
<a href=mailto:a@example.com>mail</a> <a href=/report.pdf>PDF</a> <a href=/download>file</a>
"""
LINKS = ["/missing", "/private/x", "/no-google", "/away", "/refresh", "/loop", "/copy", "/late"]
LINKS += ["/bing", "/header", "/cart", "/moved.pdf", "/pixel", "/d/1/", "/copy?sort=up"]
ROBOTS = "User-agent: *\nDisallow: /private\n\nUser-agent: Googlebot\nDisallow: /no-google"


def canonical(to, more=""):
    return f'<link rel=canonical href="{to}" {more}>'


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawl")
    picture = Reply(b"picture", type="image/png")
    with closing(Site({})) as site, closing(Site({"*": page()})) as other:
        site.pages |= {
            "/": HOME,
            "/a": page(*LINKS, other.url, body="<span id=Top>A</span><a name=named></a>"),
            "/robots.txt": text(ROBOTS),
            "/sitemap.xml": text(sitemap(site.url, f"{site.url}orphan", f"{site.url}listed.pdf")),
            "/orphan": page("/a"),
            "/old": redirect("/older", 301),
            "/older": redirect("/a", 302),
            "/away": redirect(other.url, 307),
            "/refresh": page(head='<meta http-equiv=refresh content="0;url=/a">'),
            "/loop": redirect("/loop"),
            "/copy": page(head=canonical("/a")),
            "/late": page(head=canonical("/a", "media=print"), body=canonical("/")),
            "/pixel": page(head=f"<noscript><img alt src=/logo.png></noscript>{canonical('/a')}"),
            "/bing": page(head="<meta name=bingbot content=noindex>"),
            "/header": Reply(page(), headers={"X-Robots-Tag": "googlebot: noindex"}),
            "/no-google": page(),
            "/d/1/": page("../2/", "x"),
            "/d/2/": page("../2/", "x"),
            "/style.css": Reply("p {}", type="text/css", headers={"Content-Length": "9" * 19}),
            "/report.pdf": Reply(itertools.repeat(b"%" * 65536), type="application/pdf"),
            "/download": Reply(b"12345", type="application/zip"),
            "/moved.pdf": redirect("/gone.pdf", 301),
            **dict.fromkeys(("/logo.png", "/bare.png", "/big.png"), picture),
        }
        file, beside, alone = (folder / name for name in ("s.duckdb", "b.json", "a.json"))
        command = [
            *META_CRAWLER,
            "crawl",
            site.url,
            "--blacklist",
            "cart",
            "--ignore-parameters",
            "sort",
        ]
        assert run(*command, "-O", file, "-O", beside).status == 0
        asked = Counter(site.asked)
        site.log.clear()
        run(*command, "-O", alone)
        yield SimpleNamespace(
            file=file,
            urls=lambda columns, view="urls": by_url(file, columns, site.origin, view),
            query=lambda sql: query(file, sql, site.origin),
            asked=asked,
            site=site,
            other=other,
            feeds=(records_in(beside), records_in(alone)),
        )


def test_each_url_has_its_verdict(crawl):
    urls = crawl.urls("kind, status, indexable, reason")
    expected = {
        "/": ("page", 200, True, None),
        "/a?utm_source=x": ("unchecked", None, None, "another spelling"),
        "/copy?sort=up": ("unchecked", None, None, "another spelling"),
        "/old": ("redirect", 301, False, "redirect"),
        "/missing": ("failed", 404, False, "HTTP 404"),
        "/private/x": ("blocked", None, None, "not checked"),
        "/no-google": ("page", 200, False, "blocked by robots.txt"),
        "/copy": ("page", 200, False, "canonical elsewhere"),
        "/pixel": ("page", 200, False, "canonical elsewhere"),
        "/late": ("page", 200, True, None),
        "/bing": ("page", 200, True, None),
        "/header": ("page", 200, False, "noindex"),
        "/report.pdf": ("file", 200, True, None),
        "/style.css": ("file", 200, False, "not a document"),
        "/cart": ("unchecked", None, None, "not checked"),
        crawl.other.url: ("unchecked", None, None, "another site"),
    }
    assert {url: urls[url] for url in expected} == expected
    assert crawl.urls("error")["/cart"] == ("excluded by blacklist or required",)
    assert crawl.urls("content_type, bytes")["/download"] == ("application/zip", 5)


def test_what_is_broken(crawl):
    broken = {url for url, (is_broken,) in crawl.urls("broken").items() if is_broken}
    assert broken == {
        *("/missing", "/gone.js", "/loop", "/moved.pdf", "/gone.pdf", "/listed.pdf"),
        *("/d/1/x", "/d/2/x"),
    }


def test_depth_inlinks_and_sitemaps(crawl):
    urls = crawl.urls("depth, inlinks, in_sitemap")
    assert urls["/"] == (0, 0, True)
    assert urls["/a"] == (1, 2, False)
    assert urls["/d/2/"] == (3, 1, False)
    assert urls["/orphan"] == (None, 0, True)
    assert urls["/listed.pdf"] == (None, 0, True)


def test_every_hop(crawl):
    assert crawl.urls("status, target, refresh", "redirects") == {
        "/old": (301, "/older", False),
        "/older": (302, "/a", False),
        "/away": (307, crawl.other.url, False),
        "/refresh": (200, "/a", True),
        "/loop": (302, "/loop", False),
        "/moved.pdf": (301, "/gone.pdf", False),
    }


def test_every_link(crawl):
    links = crawl.query(
        "SELECT target, fragment, text, rel, element, href FROM links "
        f"WHERE source = '{crawl.site.url}'"
    )
    assert Counter(links) == Counter(
        [
            ("/style.css", None, None, "stylesheet", "link", "/style.css"),
            ("/gone.js", None, None, None, "script", "/gone.js"),
            ("/a", None, "Menu", None, "a", "/a"),
            ("/a", "Top", "Two words", "nofollow", "a", "a#Top"),
            ("/a", "%C3%A9", "é", None, "a", "/a#é"),
            ("/a?utm_source=x", None, "tracked", None, "a", "/a?utm_source=x"),
            ("/", "here", "here", None, "a", "#here"),
            ("/old", None, "Logo", None, "a", "/old"),
            ("/logo.png", None, "Logo", None, "img", "/logo.png"),
            ("/bare.png", None, None, None, "img", "/bare.png"),
            ("/big.png", None, None, None, "srcset", "/big.png"),
            ("/report.pdf", None, "PDF", None, "a", "/report.pdf"),
            ("/download", None, "file", None, "a", "/download"),
        ]
    )


def test_words_leave_out_the_menu(crawl):
    assert crawl.urls("words", "pages")["/"] == (12,)


def test_files_are_asked_for_once_and_other_sites_never(crawl):
    assert {path for path, times in crawl.asked.items() if times > 1} == {"/loop"}
    assert {"/logo.png", "/report.pdf", "/listed.pdf"} <= set(crawl.asked)
    assert crawl.other.log == []
    assert "/logo.png" not in crawl.site.asked, "a crawl without a site file checks nothing"


def test_the_records_are_those_of_a_crawl_without_it(crawl):
    def comparable(records):
        return {record["url"]: record | {"crawled_at": None} for record in records}

    beside, alone = crawl.feeds
    assert comparable(beside) == comparable(alone)
    stored = [json.loads(record) for (record,) in crawl.query("SELECT record FROM pages")]
    assert comparable(stored) == comparable(beside)
    assert not [path.name for path in crawl.file.parent.glob(".*")]


@pytest.mark.parametrize(
    "sql", re.findall(r"```sql\n(.*?)```", (ROOT / "docs/site-file.md").read_text(), re.DOTALL)
)
def test_the_queries_in_the_docs_find_something(crawl, sql):
    assert crawl.query(sql)
