import re

import pytest

from tests.support.commands import records_in
from tests.support.site import Reply, page, redirect


def wide_site(size):
    return {"/": page(*(f"/{n}" for n in range(size))), "*": page()}


def test_a_crawl_writes_merged_metadata_and_says_where(serve, scrapy_crawl, out):
    head = (
        '<meta property="og:title" content="Shared"><meta name="twitter:creator" content="@peat">'
        '<meta name="description" content="About bogs."><link rel="icon" href="/i.png">'
    )
    site = serve({"/": page("/a?x=1"), "/a?x=1": page(head=head)})
    run = scrapy_crawl(site.url)
    record = run.record("/a?x=1")
    assert (record["status"], record["depth"], record["referrer"]) == (200, 1, site.url)
    merged = {name: (record["result"][name], record["origin"][name]) for name in record["origin"]}
    assert merged["title"] == ("Shared", "open_graph")
    assert merged["author"] == ("@peat", "twitter_card")
    assert merged["favicon"] == (f"{site.url}i.png", "html_meta")
    assert record["meta"] == {"description": "About bogs.", "keywords": None}
    assert record["links"] == {
        "deep": f"{site.url}a?x=1",
        "shallow": f"{site.url}a",
        "base": site.origin,
    }
    assert (run.status, run.out) == (0, "")
    assert re.fullmatch(
        rf"Read 2 pages, 0 failed, in [\d.]+ s.\nWrote 2 records to {out}\n", run.err
    )
    assert len(out.read_text().splitlines()) == 4
    assert [file.name for file in out.parent.iterdir()] == ["out.json"]


def test_meta_types_select_and_text(serve, scrapy_crawl):
    head = "<meta property=og:a content=1><meta property=og:a content=2><meta name=x content=y>"
    site = serve({"/": page(head=head, body="<b class=price>9</b>")})
    select = {"price": ".price::text", "n": "//i"}
    run = scrapy_crawl(site.url, metaTypes="og:*,x", select=select, text="markdown")
    assert "**9**" in run.record("/")["text"]
    assert run.record("/")["meta"] == {"og:a": ["1", "2"], "x": "y"}
    assert run.record("/")["selected"] == {"price": "9", "n": None}


@pytest.mark.parametrize("limit", [0, 1, 10])
def test_limit_is_exact_and_asks_for_no_more(serve, scrapy_crawl, limit):
    site = serve(wide_site(100) | {"/1": Reply(status=404)})
    run = scrapy_crawl(site.url, limit=limit)
    assert (run.status, len(run.records), len(site.asked)) == (0, limit, limit)


def test_limit_is_filled_past_visits_that_give_no_record(serve, scrapy_crawl):
    site = serve(wide_site(20) | {"/0": redirect("/"), "/1": Reply(type="application/pdf")})
    assert scrapy_crawl(site.url, limit=4).paths == ["/", "/2", "/3", "/4"]


def test_blacklist_is_literal_decoded_and_holds_through_redirects(serve, scrapy_crawl):
    links = ("/Cart/1", "/caf%C3%A9", "/a.b", "/axb", "/door")
    site = serve({"/cart": page(*links), "/door": redirect("/cart/2"), "*": page()})
    run = scrapy_crawl(f"{site.url}cart", blacklist="/cart, café,a.b")
    assert run.paths == ["/axb", "/cart"]
    assert sorted(site.asked) == ["/axb", "/cart", "/door"]


def test_required_needs_every_phrase_and_may_come_from_a_setting(serve, scrapy_crawl):
    site = serve({"/": page("/blog/peat", "/blog/x", "/peat"), "*": page()})
    assert scrapy_crawl(site.url, required=["blog", "PEAT"]).paths == ["/", "/blog/peat"]
    assert scrapy_crawl(site.url, "-s", "META_REQUIRED=/x").paths == ["/", "/blog/x"]


def test_depth_counts_the_shortest_way_even_when_it_is_slow(serve, scrapy_crawl):
    site = serve(
        {
            "/": page("/slow", "/a"),
            "/slow": Reply(page("/near"), delay=0.5),
            "/a": page("/b"),
            "/b": page("/near"),
            "/near": page("/edge"),
            "/edge": page("/beyond"),
        }
    )
    run = scrapy_crawl(site.url, depth=3)
    assert run.paths == ["/", "/a", "/b", "/edge", "/near", "/slow"]
    assert run.record("/near")["depth"] == 2


def test_url_file_reads_just_its_urls_wherever_they_redirect(serve, scrapy_crawl, tmp_path):
    other = serve({"/moved": page("/x")})
    site = serve({"/a": page("/x"), "/b": redirect(f"{other.url}moved")})
    listing = tmp_path / "urls.csv"
    listing.write_text(f"Name;URL\nA;{site.url}a\n\nB;{site.url}b\nC;{site.url}gone\n")
    run = scrapy_crawl(None, url_file=listing)
    assert (run.status, run.paths) == (0, ["/a", "/gone", "/moved"])
    assert "/x" in scrapy_crawl(None, url_file=listing, depth=1).paths


def test_url_takes_a_list_and_keeps_a_url_s_own_commas(serve, scrapy_crawl):
    one, two = serve({"*": page()}), serve({"*": page()})
    assert scrapy_crawl(f"{one.url}a,b.html,{two.url}c").paths == ["/a,b.html", "/c"]


def test_write_file_into_a_folder_or_to_a_path(serve, scrapy_crawl, tmp_path):
    site = serve({"/": page()})
    run = scrapy_crawl(site.url, writeFile="true", filepath=tmp_path / "100% new")
    (written,) = (tmp_path / "100% new").iterdir()
    assert re.fullmatch(r"crawl-\d{4}-.*\.json", written.name)
    assert records_in(written) == run.records
    run = scrapy_crawl(site.url, write_file=True, filepath=tmp_path / "named.json")
    assert records_in(tmp_path / "named.json") == run.records


def test_subdomains(serve, scrapy_crawl):
    links = ("http://blog.site.test/", "http://notsite.test/", "http://site.test:81/")
    proxy = serve({"http://site.test/": page(*links), "http://blog.site.test/": page()})
    for subdomains, hosts in ((False, {"site.test"}), (True, {"site.test", "blog.site.test"})):
        run = scrapy_crawl("http://site.test", subdomains=subdomains, proxy=proxy)
        assert {record["url"].split("/")[2] for record in run.records} == hosts


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"url": None}, "url is missing"),
        ({"url": "file:///etc/hostname"}, "must be an http(s) URL"),
        ({"limt": 5}, "did you mean 'limit'"),
        ({"limit": "ten"}, "limit must be a whole number"),
        ({"select": "price=.a::"}, "not valid CSS"),
        ({"url_file": "absent.csv"}, "No such file"),
    ],
)
def test_a_bad_option_is_one_line_and_touches_nothing(serve, scrapy_crawl, out, options, cause):
    site = serve({"/": page()})
    out.write_text('["kept"]')
    run = scrapy_crawl(**{"url": site.url} | options)
    assert cause in run.error
    assert (run.status, run.err.count("\n"), run.records, site.log) == (2, 1, ["kept"], [])
