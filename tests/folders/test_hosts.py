"""A folder is served as its host would serve it."""

import json

import pytest

from meta_crawler import audit
from meta_crawler.errors import OptionError
from meta_crawler.net.static_host import StaticHost
from tests.folders.builds import SITE, build
from tests.support.site import page

PAGES = {name: page() for name in ("index.html", "file.html", "dir/index.html", "new/a.html")}
SPELLED = ["/file", "/file/", "/file.html", "/dir", "/dir/", "/dir/index.html"]


def answers(folder, name, *paths):
    host = StaticHost(folder, f"{SITE}/", name)
    found = [host.answer(SITE + path) for path in paths]
    return [
        (it and it.headers.get("location", "").removeprefix(SITE)) or (it and it.status)
        for it in found
    ]


def findings(folder, *rules, **options):
    with audit(folder, url=SITE, **options) as result:
        return [it for it in result.findings if it["rule"].startswith(rules)]


@pytest.mark.parametrize(
    ("host", "settings", "expected"),
    [
        ("github-pages", {}, [200, 404, 200, "/dir/", 200, 200]),
        ("netlify", {}, [200, "/file", 200, "/dir/", 200, 200]),
        ("cloudflare", {}, [200, "/file", "/file", "/dir/", 200, "/dir/"]),
        ("nginx", {}, [404, 404, 200, "/dir/", 200, 200]),
        ("vercel", {}, [404, 404, 200, 200, 200, 200]),
        ("vercel", {"trailingSlash": False}, [404, "/file", 200, 200, "/dir", 200]),
        (
            "vercel",
            {"cleanUrls": True, "trailingSlash": True},
            ["/file/", 200, "/file/", "/dir/", 200, "/dir/"],
        ),
    ],
)
def test_each_host_has_its_spellings(tmp_path, host, settings, expected):
    folder = build(tmp_path, PAGES | {"vercel.json": json.dumps(settings)})
    assert answers(folder, host, *SPELLED, "/") == [*expected, 200]


def test_with_no_host_either_spelling_is_the_one_page(tmp_path):
    blog = page("/blog#top", "/file/", head=f'<link rel=canonical href="{SITE}/blog">')
    files = {"index.html": page("/blog"), "blog/index.html": blog, "file.html": page()}
    folder = build(tmp_path, files | {"sitemap.xml": f"{SITE}/\n{SITE}/blog\n{SITE}/file/"})
    faults = ("link-broken", "link-redirects", "canonical", "sitemap-omits", "sitemap-redirects")
    assert findings(folder, *faults) == []
    with audit(folder, url=SITE) as result:
        pages = result.sql("SELECT url FROM urls WHERE indexable AND inlinks > 0 ORDER BY url")
    assert pages == [(f"{SITE}/blog/",), (f"{SITE}/file",)]
    assert "link-redirects" in {it["rule"] for it in findings(folder, *faults, host="nginx")}


LINES = """\ufeff# Moved\r
/old/   /dir/\r
/file   /dir/   302
/dir/   /file   302!
/docs/*  /new/:splat  301  # the manual
/y/:year/:name  /new/:name?in=:year
/item id=:id  /new/:id  301
/gone  /404.html  410
/shown  /file.html  200
/app/*  /index.html  200
/api/*  /.netlify/functions/:splat  200
/cdn/*  https://cdn.example.org/:splat  200
https://other.example.org/*  /dir/  301!
/de  /dir/  302  Language=de
"""


def test_the_lines_of_a_redirects_file(tmp_path):
    folder = build(tmp_path, PAGES | {"_redirects": LINES})
    expected = {
        "/old?x=1": "/dir/?x=1",
        "/file": 200,
        "/dir/": "/file",
        "/docs/é/b": "/new/%C3%A9/b",
        "/docs": "/new/",
        "/y/2026/a/": "/new/a?in=2026",
        "/item?id=7": "/new/7",
        "/item": 404,
        "/gone": 410,
        "/shown": 200,
        "/app/cart": None,
        "/app/logo.png": 404,
        "/api/x": None,
        "/cdn/x.js": None,
        "/de": None,
        "/else": 404,
    }
    assert dict(zip(expected, answers(folder, "netlify", *expected), strict=True)) == expected
    assert answers(folder, "cloudflare", "/old", "/old/", "/file") == [404, "/dir/", "/dir/"]
    assert answers(folder, "github-pages", "/old/") == [404]


def test_a_hosts_own_file_may_be_in_the_current_folder(tmp_path, monkeypatch):
    redirects = [
        {"source": "/docs/:path*", "destination": "/new/:path*"},
        {"source": r"/post/(\d+)", "destination": "/new/$1"},
        {"source": "/file.html", "destination": "/dir/", "permanent": False},
    ]
    project = {
        "vercel.json": json.dumps({"redirects": redirects}),
        "netlify.toml": '[[redirects]]\nfrom = "/old"\nto = "/dir/"\n',
        "api/search.ts": "",
    }
    monkeypatch.chdir(build(tmp_path, project))
    folder = build(tmp_path / "public", PAGES)
    paths = ["/docs/a/b", "/post/12", "/post/x", "/file.html", "/api/search", "/api/x", "/old"]
    assert answers(folder, "vercel", *paths) == [
        "/new/a/b",
        "/new/12",
        404,
        "/dir/",
        None,
        404,
        404,
    ]
    assert answers(folder, "netlify", "/old") == ["/dir/"]
    assert answers(folder, None, "/old") == [404]
    (tmp_path / "netlify.toml").write_text("[[redirects]\n")
    with pytest.raises(OptionError, match=r"cannot read netlify.toml: .*line 1"):
        audit(folder, url=SITE, host="netlify")


def test_headers_hide_pages_and_faulty_rules_are_named(tmp_path, monkeypatch):
    files = {
        "_headers": "/new/*\n  X-Robots-Tag: noindex\nhttps://:x.pages.dev/*\n  X-Robots-Tag: none",
        "_redirects": "/a /dir/\n/b /nowhere\n/c /d\n/d /c\n/e /dir/ 3o1",
    }
    monkeypatch.chdir(tmp_path)
    build(tmp_path / "public", PAGES | files)
    found = findings("public", "host-rule", "noindex")
    assert sorted((it["rule"], it["url"].removeprefix(SITE)) for it in found) == [
        ("host-rule-broken", "/b"),
        ("host-rule-broken", "/c"),
        ("host-rule-broken", "/d"),
        ("host-rule-skipped", "/e"),
        ("noindex", "/new/a.html"),
    ]
    (broken,) = [it for it in found if it["url"].endswith("/b")]
    assert (broken["file"], broken["line"]) == ("public/_redirects", 2)


def places(folder, *rules, **options):
    found = findings(folder, *rules, **options)
    return sorted((it["rule"], it["file"].rpartition("/")[2], it["line"]) for it in found)


def test_cloudflare_drops_the_lines_that_would_hide_the_whole_site(tmp_path):
    for number, line in enumerate(("/* /404.html 404", "/* /index.html 200")):
        folder = build(tmp_path / str(number), PAGES | {"_redirects": line})
        assert answers(folder, "cloudflare", "/", "/dir/") == [200, 200]


def test_vercel_serves_an_export_of_next_without_endings(tmp_path):
    folder = build(tmp_path, PAGES | {"_next/app.js": ""})
    assert answers(folder, "vercel", "/file") == [200]
    (folder / "vercel.json").write_text('{"trailingSlash": false}')
    assert answers(folder, "vercel", "/file", "/file/") == [200, "/file"]


def test_a_rule_is_placed_at_its_own_line_though_others_name_its_path(tmp_path):
    rules = [("/a", "/file.html", ""), ("/file.html", "/b", "conditions = {Role = ['x']}\n")]
    toml = "".join(f"[[redirects]]\nfrom = '{a}'\nto = '{b}'\n{more}" for a, b, more in rules)
    folder = build(tmp_path, PAGES | {"netlify.toml": f"# from = '/a'\n{toml}"})
    assert places(folder, "host-", host="netlify") == [("host-rule-skipped", "netlify.toml", 6)]


def test_a_status_in_quotes_is_a_number(tmp_path):
    rule = {"source": "/old", "destination": "/dir/", "statusCode": "301"}
    folder = build(tmp_path, PAGES | {"vercel.json": json.dumps({"redirects": [rule]})})
    assert answers(folder, "vercel", "/old") == ["/dir/"]


def test_faults_of_robots_txt_and_the_sitemap_are_placed_there(tmp_path):
    robots = "User-agent: *\nDisallow: /\nSitemap: http://localhost:8080/sitemap.xml"
    sitemap = f"{SITE}/\n{SITE}/lost\nhttp://localhost:8080/"
    folder = build(tmp_path, {"index.html": page(), "robots.txt": robots, "sitemap.xml": sitemap})
    assert places(folder, "site-hidden", "link-local", "sitemap-not") == [
        ("link-local", "sitemap.xml", 3),
        ("site-hidden", "robots.txt", 2),
        ("sitemap-not-indexable", "sitemap.xml", 2),
    ]


def test_the_sitemap_under_a_base_path_is_read(tmp_path):
    folder = build(tmp_path, PAGES | {"sitemap.xml": f"{SITE}/proj/\n{SITE}/dir/"})
    with audit(folder, url=f"{SITE}/proj/") as result:
        found = [it["url"] for it in result.findings if it["rule"] == "link-outside-base"]
    assert found == [f"{SITE}/proj/sitemap.xml"]


def test_what_a_check_forbids_is_placed_at_its_line(tmp_path):
    folder = build(tmp_path / "public", {"index.html": page(body="<i>a</i>\n\n<i class=x>b</i>")})
    (config := tmp_path / "own.toml").write_text("[[check]]\nid = 'own'\nforbid = 'i.x'")
    assert places(folder, "own", config=config) == [("own", "index.html", 3)]


def test_a_rule_for_some_visitors_leaves_the_others_to_the_next(tmp_path):
    lines = "/ /file 302 Language=de\n/ /dir/ 302\n/de /file 302 Country=de\n/* /file.html 404"
    files = {"file.html": page(), "dir/index.html": page(), "_redirects": lines}
    assert answers(build(tmp_path, files), "netlify", "/", "/de", "/x") == ["/dir/", None, 404]


def test_a_pattern_that_leads_into_no_folder_is_broken(tmp_path):
    targets = (
        "/lost/:splat",
        "/new/:splat",
        "/:splat",
        "/0/:splat",
        "/file?q=:splat",
        "/on/:splat",
    )
    lines = "".join(f"/{number}/* {target}\n" for number, target in enumerate(targets))
    folder = build(tmp_path, PAGES | {"_redirects": f"{lines}/on/a /file"})
    assert places(folder, "host-") == [("host-rule-broken", "_redirects", 1)]
