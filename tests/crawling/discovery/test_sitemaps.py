import gzip

import pytest

from tests.support.commands import META_CRAWLER
from tests.support.commands import run as run_command
from tests.support.site import Reply, page, redirect, sitemap, text


def test_sitemaps_with_indexes_and_gzip_stay_in_scope(serve, scrapy_crawl):
    elsewhere = serve({"*": page()})
    site = serve({"/": page("/linked"), "/orphan": page("/child"), "*": page()})
    listed = [site.url + name for name in ("linked", "orphan", "cart", "q?a=1&amp;b=2")]
    children = (f"{site.url}{name}" for name in ("one.xml.gz", "two.txt", "index.xml", "gone.xml"))
    site.pages |= {
        "/robots.txt": text(f"Sitemap: {site.url}index.xml"),
        "/index.xml": text(sitemap(*children, index=True)),
        "/one.xml.gz": Reply(gzip.compress(sitemap(*listed, elsewhere.url).encode()), type=None),
        "/two.txt": text(f"\ufeff{site.url}plain\r\n"),
        "/gone.xml": None,
    }
    run = scrapy_crawl(site.url, blacklist="cart")
    assert {path: run.record(path)["found_by"] for path in run.paths} == {
        "/": "start",
        "/linked": "link",
        "/child": "link",
        "/orphan": "sitemap",
        "/plain": "sitemap",
        "/q?a=1&b=2": "sitemap",
    }
    assert run.record("/orphan")["referrer"] == f"{site.url}one.xml.gz"
    assert "gone.xml: HTTP 404" in run.err
    assert elsewhere.log == []


@pytest.mark.parametrize("options", [{"sitemap": False}, {"depth": 5}, {"limit": 1}])
def test_an_option_rules_sitemaps_out(serve, scrapy_crawl, options):
    site = serve({"*": page()})
    site.pages["/sitemap.xml"] = text(sitemap(f"{site.url}orphan"))
    assert scrapy_crawl(site.url, **options).paths == ["/"]
    assert "/sitemap.xml" not in [asked.path for asked in site.log]


def test_each_broken_sitemap_is_named_with_its_cause_even_when_quiet(serve, out):
    half = sitemap("/kept", "/lost")[:-22]
    answers = {
        "HTTP 500": Reply(status=500),
        "it is an HTML page": page(title="Error"),
        "it is cut off": text(half),
        "all its entries are on another host": text(sitemap("http://other.test/a")),
    }
    guessed = {cause: serve({"/": page(), "/sitemap.xml": it}) for cause, it in answers.items()}
    named = {f"/{n}.xml": it for n, it in enumerate([*answers.values(), None, None])}
    robots = "User-agent: *\nDisallow: /5.xml\n" + "".join(f"Sitemap: {path}\n" for path in named)
    site = serve({"/": page(), "/robots.txt": text(robots), "/kept": page(), **named})
    without = [
        serve({"/": page()}),
        serve({"*": page()}),
        serve({"/": page(), "/robots.txt": None, "*": Reply(status=403)}),
        serve({"/": page(), "/robots.txt": None, "*": redirect("/")}),
    ]
    urls = ",".join(each.url for each in (site, *guessed.values(), *without))
    run = run_command(*META_CRAWLER, "crawl", urls, "-q", "-O", out, output=out)
    expected = [f"{each.url}sitemap.xml: {cause}" for cause, each in guessed.items()]
    causes = [*answers, "HTTP 404", "forbidden by robots.txt"]
    expected += [f"{site.origin}{path}: {cause}" for path, cause in zip(named, causes, strict=True)]
    assert [line for line in expected if line not in run.err] == []
    assert len(run.err.splitlines()) == len(expected)
    assert f"{site.url}kept" in [record["url"] for record in run.records]
    assert site.asked.count("/lost") == site.asked.count("/los") == 0


def test_with_state_a_sitemap_that_fails_for_a_night_loses_no_pages(serve, scrapy_crawl, tmp_path):
    whole = sitemap("/one", "/two")
    faults = [Reply(status=500), page(title="Error"), text(whole[:-22]), None]
    sites = [serve({"/sitemap.xml": text(whole), "*": page()}) for _ in faults]
    urls = [site.url for site in sites]
    first = {record["url"] for record in scrapy_crawl(urls, state=tmp_path / "state").records}
    for site, fault in zip(sites, faults, strict=True):
        site.pages["/sitemap.xml"] = fault
    second = scrapy_crawl(urls, state=tmp_path / "state")
    assert first - {record["url"] for record in second.records} == {
        urls[-1] + name for name in ("one", "two")
    }
    assert second.err.count("what it listed when it last worked") == 3
