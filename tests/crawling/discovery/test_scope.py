import itertools
from urllib.parse import quote

import pytest

from tests.support.site import Reply, page, redirect, sitemap, text


def test_each_page_once_however_it_is_spelt_and_as_it_was_linked(serve, scrapy_crawl):
    spellings = (
        "/a?utm_source=x&id=1",
        "/a?id=1#part",
        "HTTP://WWW.SITE.TEST:80/a?id=1&fbclid=2",
        "https://site.test/a;jsessionid=3?PHPSESSID=4&id=1",
        "/#top",
        "http://www.site.test",
        "/b|c",
    )
    proxy = serve({"*": lambda asked: None if asked.path.endswith("txt") else page(*spellings)})
    run = scrapy_crawl("http://site.test/", proxy=proxy)
    assert run.paths == ["/", "/a?utm_source=x&id=1", "/b|c"]
    assert sorted(proxy.asked) == [f"http://site.test{path}" for path in run.paths]


def test_every_way_to_name_a_page_of_the_site_is_followed(serve, scrapy_crawl):
    head = (
        '<link rel=canonical href="/canonical"><link rel=alternate hreflang=de href="/de">'
        '<link rel=alternate type="application/rss+xml" href="/feed"><link rel=next href="/next">'
    )
    links = ("/frames", "/koi8", "/cdn-cgi/l/email-protection#0a1b")
    site = serve(
        {
            "/": Reply(
                page(*links, head=head, body='<iframe src="/embed"></iframe>'),
                headers={"Link": "</fr>; rel=alternate; hreflang=fr"},
            ),
            "/frames": '<frameset><frame src="/menu"></frameset>',
            "/koi8": Reply(page("/q?s=я").encode("koi8-r"), type="text/html; charset=koi8-r"),
            "/de": page("/q?s=я"),
            "*": page(),
        }
    )
    expected = "/ /canonical /de /embed /fr /frames /koi8 /menu /next /q?s=%D1 /q?s=%D1%8F"
    assert scrapy_crawl(site.url).paths == sorted(site.asked) == expected.split()


def test_patterns_and_ignored_parameters(serve, scrapy_crawl):
    links = ("/a.b", "/axb", "/p/7", "/P/123", "/p/1?sort=up&f_size=2&x=1", "/p/1?x=1&SORT=down")
    site = serve({"/": page(*links, "/z"), "*": page()})
    site.pages["/sitemap.xml"] = text(sitemap("/p/2?sort=up", "/p/45"))
    options = {"blacklist": r"a.b,regex:/p/\d{2,3}$", "required": "regex:/[ap]"}
    run = scrapy_crawl(site.url, ignore_parameters="?sort=, f_*", **options)
    assert run.paths == sorted(site.asked) == ["/", "/axb", "/p/1?x=1", "/p/2", "/p/7"]


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [("--blacklist", "regex:(", "bad pattern"), ("--ignore-parameters", "a=1", "without values")],
)
def test_a_bad_pattern_or_name_is_refused(run, flag, value, cause):
    refused = run("crawl", "http://127.0.0.1:9/", flag, value)
    assert (refused.status, cause in refused.err) == (2, True)


def test_relative_links_are_resolved_for_each_page(serve, scrapy_crawl):
    same = page("x", "?p=2", "../y/")
    based = page("x", head='<base href="/c/">')
    site = serve(
        {"/": page("/a/", "/b/", "/d"), "/a/": same, "/b/": same, "/d": based, "*": page()}
    )
    expected = ["/", "/a/", "/a/?p=2", "/a/x", "/b/", "/b/?p=2", "/b/x", "/c/x", "/d", "/y/"]
    assert scrapy_crawl(site.url).paths == expected


def test_breadth_first_with_at_most_eight_requests_at_a_time(serve, scrapy_crawl):
    pages = {f"/{n}": Reply(page(f"/deep/{n}"), delay=0.2) for n in range(24)}
    site = serve({"/": page(*pages), **pages, "*": page()})
    assert len(scrapy_crawl(site.url).records) == 49
    assert site.most_at_once == 8
    assert set(site.asked[1:17]) <= pages.keys()


def test_a_start_url_carries_the_crawl_to_a_subdomain(serve, scrapy_crawl):
    proxy = serve(
        {
            "http://site.test/": redirect("http://en.site.test/"),
            "http://en.site.test/": page("/a", "http://de.site.test/"),
            "http://en.site.test/a": page(),
        }
    )
    run = scrapy_crawl("http://site.test/", proxy=proxy)
    assert [record["url"] for record in run.records] == proxy.asked[1:]
    assert run.record("/")["redirects"] == [run.record("/a")["start_url"]] == ["http://site.test/"]


def test_a_start_url_that_redirects_to_another_site_is_an_error(serve, scrapy_crawl):
    login = serve({"*": page()})
    run = scrapy_crawl(serve({"/": redirect(f"{login.url}login")}).url)
    assert f"{login.url}login" in run.error
    assert (run.records, login.asked) == (None, ["/login"])


def test_redirects(serve, scrapy_crawl):
    elsewhere = serve({"*": page()})

    def needs_cookie(asked):
        return page() if asked.headers["Cookie"] else redirect("/door", **{"Set-Cookie": "a=1"})

    hops = {f"/hop{n}": redirect(f"/hop{n + 1}") for n in range(20)}
    redirecting = {
        "/away": redirect(elsewhere.url),
        "/old": redirect("/new", 301),
        "/older": redirect("/old"),
        "/door": needs_cookie,
        "/self": redirect("/self"),
        "/ping": redirect("/pong"),
        "/pong": redirect("/ping"),
        "/file": redirect("file:///etc/hostname"),
        "/prompt": page(head='<meta http-equiv="refresh" content="0; url=/landed">'),
        "/later": page(head='<meta http-equiv="refresh" content="30; url=/never">'),
        "/noscript": page(head='<noscript><meta http-equiv=refresh content="0;/never"></noscript>'),
    }
    site = serve({"/": page(*redirecting, "/hop0"), **redirecting, **hops, "*": page()})
    run = scrapy_crawl(site.url)
    read = [record["url"] for record in run.records if not record["error"]]
    assert sorted(read) == [
        site.url + name for name in ("", "door", "landed", "later", "new", "noscript")
    ]
    assert sorted(record["error"] for record in run.records if record["error"]) == [
        "more than 10 redirects",
        "redirect loop",
        "redirect loop",
        "redirects to something that is not an http(s) URL",
    ]
    assert run.record("/landed")["redirects"] == [f"{site.url}prompt"]
    assert (run.status, site.asked.count("/new"), elsewhere.log) == (0, 1, [])


def test_a_failed_page_is_a_record(serve, scrapy_crawl):
    site = serve({"/": page("/gone", "/crash", "/ok"), "/crash": Reply(status=500), "/ok": page()})
    run = scrapy_crawl(site.url)
    gone = run.record("/gone")
    assert (gone["status"], gone["error"], gone["referrer"]) == (404, "HTTP 404", site.url)
    assert gone.keys() == run.record("/ok").keys()
    assert (run.status, run.record("/crash")["status"]) == (0, 500)
    assert "2 failed" in run.err


def test_what_is_not_html_gives_no_record_and_is_not_downloaded(serve, scrapy_crawl):
    endless = itertools.repeat(b"\0" * 65536)
    files = {
        "/download": Reply(endless, type="application/octet-stream"),
        "/untyped-file": Reply(endless, type=None),
        "/notes": text("<html>"),
        "/untyped-page": Reply(page(), type=None),
        "/node.js": page(),
        "/wiki/File:Bog.jpg": page(),
    }
    site = serve({"/": page(*files, "/report.pdf", "mailto:a@b.test"), **files})
    assert scrapy_crawl(site.url).paths == ["/", "/node.js", "/untyped-page", "/wiki/File:Bog.jpg"]
    assert "/report.pdf" not in site.asked
    assert max(asked.sent for asked in site.log) < 9 * 2**20


@pytest.mark.parametrize("depth", [0, 1])
def test_a_start_url_passes_a_sign_on_host_that_forbids_robots(serve, scrapy_crawl, depth):
    rules = Reply("User-agent: *\nDisallow: /", type="text/plain")
    site = serve({"/back": redirect("/", **{"Set-Cookie": "in=1"})})
    way_in, dead_end = (f"/{name}?to={quote(site.url, safe='')}" for name in ("in", "form"))
    hops = {way_in: redirect("/done"), "/done": redirect(f"{site.url}back"), "*": page()}
    sign_on = serve({"/robots.txt": rules, **hops}, host="127.0.0.2")
    door = redirect(sign_on.origin + way_in)
    site.pages["/"] = lambda asked: page(title="Inside") if asked.headers["Cookie"] else door
    site.pages["/stays"] = redirect(sign_on.origin + dead_end)
    site.pages["/moved"] = redirect(f"{sign_on.url}private")
    run = scrapy_crawl([site.url, f"{site.url}stays", f"{site.url}moved"], depth=depth)
    assert run.record("/")["result"]["title"] == "Inside"
    errors = [record["error"] for record in run.records if record["start_url"] != site.url]
    assert [("another site" if depth else "forbidden") in error for error in errors] == [True] * 2
    # Nothing in that redirect speaks of a way back.
    assert "/private" not in sign_on.asked


def test_a_host_that_forbids_robots_and_names_no_way_back_is_given_as_the_cause(
    serve, scrapy_crawl
):
    rules = Reply("User-agent: *\nDisallow: /", type="text/plain")
    other = serve({"/robots.txt": rules}, host="127.0.0.2")
    site = serve({"/": redirect(other.url)})
    assert f"{other.url} (forbidden by robots.txt; " in scrapy_crawl(site.url).error
    assert [asked.path for asked in other.log] == ["/robots.txt"]
