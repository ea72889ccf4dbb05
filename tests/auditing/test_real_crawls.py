"""Audit and diff on what the crawler really writes."""

import sys

import pytest

from tests.auditing.crawls import PICTURE, SITE, canonical, hreflang, html, meta
from tests.support import commands
from tests.support.site import Reply, redirect, sitemap

VERSIONS = hreflang(("en", "/peat"), ("de", "/de/torf"), ("x-default", "/peat"))
LINKS = ("/peat", "/peat?print=1", "/moss", "/notes", "/private", "/map.pdf", "/peat?utm_source=x")


def crawl(url, out, *flags):
    done = commands.run(*commands.META_CRAWLER, "crawl", url, "-o", out, "--check-images", *flags)
    assert done.status == 0, done.err


def found(findings):
    return {(finding["rule"], commands.path_of(finding["url"])) for finding in findings}


@pytest.fixture
def site(serve):
    """A well-made site, with everything that could be mistaken for a fault."""
    site = serve({})

    def put(path, text):
        site.pages[path] = text.replace(SITE, site.origin)

    site.put = put
    put("/", html(body="".join(f'<a href="{link}">link</a>' for link in LINKS)))
    for path in ("/peat", "/peat?print=1", "/peat?utm_source=x"):
        put(path, html("/peat", extra=VERSIONS, body='<a href="/de/torf">Deutsch</a>'))
    put("/de/torf", html("/de/torf", html='<html lang="de">', extra=VERSIONS))
    put("/moss", html("/moss", card=""))
    put("/notes/", html("/notes/"))
    put("/sitemap.xml", sitemap(*(SITE + path for path in ("/", "/peat", "/de/torf", "/notes/"))))
    site.pages |= {
        "/notes": redirect("/notes/", 301),
        "/card.png": Reply(PICTURE, type="image/png"),
        "/map.pdf": Reply(b"%PDF-1.7", type="application/pdf"),
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
    }
    return site


@pytest.mark.parametrize(
    ("flags", "pages"), [([], 6), (["--limit", "3"], 3), (["--depth", "1"], 5)]
)
def test_a_well_made_site_gets_no_findings(run, site, out, flags, pages):
    crawl(site.url, out, *flags)
    assert run("audit", out).out == f"{pages} pages: no findings\n"


def test_nightly_crawls_into_one_file_give_only_news(run, site, out):
    crawl(site.url, out)
    crawl(site.url, out, "-s", "CONCURRENT_REQUESTS=1")
    assert run("diff", out) == (0, "", "")

    site.put("/notes/", html("/notes/", og_image="", extra=meta("robots", "noindex")))
    site.put("/de/torf", html("/de/torf", canonical=canonical("/moss"), extra=VERSIONS))
    del site.pages["/moss"]
    crawl(site.url, out)
    changes = run("diff", out, "--json")
    assert changes.status == 1
    assert changes.json["gone"] == [{"url": f"{site.origin}/moss", "status": 404}]
    assert found(changes.json["new_findings"]) == {
        ("noindex", "/notes/"),
        ("broken-page", "/moss"),
        ("canonical-broken", "/de/torf"),
    }


def test_the_demo_site_shows_the_faults_that_it_was_given(run, out):
    command = [*commands.META_CRAWLER, "crawl", "{url}", "--check-images", "-o", out]
    assert commands.run(sys.executable, "examples/serve.py", *command).status == 0
    notes = "peat", "sphagnum", "sundew"
    assert found(run("audit", out, "--json").json["findings"]) == {
        *(("rich-result-recommended", f"/notes/{name}.html") for name in notes),
        ("broken-page", "/notes/bog-oak.html"),
        ("twitter-card-unknown", "/notes/curlew.html"),
        ("repaired-json-ld", "/notes/curlew.html"),
        ("image-relative", "/notes/sundew.html"),
        ("placeholder", "/notes/sundew.html"),
        ("og-title-missing", "/notes/sundew.html"),
        ("title-long", "/notes/sphagnum.html"),
        ("image-small", "/notes/sphagnum.html"),
        ("description-duplicate", "/notes/sphagnum.html"),
        ("description-duplicate", "/notes/"),
        ("og-image-missing", "/about.html"),
        ("hreflang-no-return", "/visit.html"),
        ("noindex", "/open-day.html"),
        ("sitemap-only", "/open-day.html"),
        ("schema-bad-value", "/open-day.html"),
        ("rich-result-required", "/open-day.html"),
        ("rich-result-recommended", "/open-day.html"),
    }
