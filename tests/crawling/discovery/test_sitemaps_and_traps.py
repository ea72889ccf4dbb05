import gzip
import re
from datetime import date, timedelta

import pytest

from tests.support.site import Reply, page, sitemap, text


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


@pytest.mark.parametrize(
    ("options", "pages"), [({}, 2), ({"sitemap": False}, 1), ({"depth": 5}, 1), ({"limit": 1}, 1)]
)
def test_sitemap_xml_is_tried_unless_an_option_rules_it_out(serve, scrapy_crawl, options, pages):
    site = serve({"*": page()})
    site.pages["/sitemap.xml"] = text(sitemap(f"{site.url}orphan"))
    assert len(scrapy_crawl(site.url, **options).records) == pages
    assert any(asked.path == "/sitemap.xml" for asked in site.log) == (pages == 2)


def test_a_sitemap_bomb_costs_only_itself(serve, scrapy_crawl):
    bomb = Reply(gzip.compress(b" " * 60 * 2**20, 1), type="application/gzip")
    run = scrapy_crawl(
        serve({"/robots.txt": text("Sitemap: /a.gz"), "/a.gz": bomb, "/": page()}).url
    )
    assert (run.status, run.paths) == (0, ["/"])
    assert "larger than 50 MiB" in run.err


def numbers(asked):
    return [int(number) for number in re.findall(r"-?\d+", asked.path)]


def month_calendar(asked):
    year, month, *day = [abs(number) for number in numbers(asked)]
    months = (divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1))
    days = () if day else (f"/events/{year}/{month:02}/{n:02}/" for n in range(1, 29))
    return page(*(f"/events/{y}/{m + 1:02}/" for y, m in months), *days)


def day_calendar(asked):
    today = date.fromisoformat(asked.path[-10:])
    return page(*(f"/agenda?on={today + timedelta(step)}" for step in (-1, 1, 7, 365)))


def event_calendar(asked):
    year, month = map(abs, numbers(asked))
    if "event" in asked.path:
        return page()
    months = (divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1))
    events = (f"/event/{year}-{month}-fair-{name}" for name in "abcde")
    return page(*(f"/on?year={y}&month={m + 1}" for y, m in months), *events)


TRAPS = {
    "months with events": ("/on?year=2026&month=1", event_calendar),
    "months and days": ("/events/2026/01/", month_calendar),
    "days in a query": ("/agenda?on=2026-01-01", day_calendar),
    "a counter": ("/s?n=0", lambda a: page(*(f"/s?n={numbers(a)[0] + step}" for step in (-1, 1)))),
    "a growing path": ("/loop/", lambda _: page("more/")),
    "a branching path": ("/loop/", lambda _: page("a/", "b/", "c/", "d/")),
    "a growing query": ("/f?x=1", lambda a: page(f"{a.path}&a=1", f"{a.path}&b=1")),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_by_itself_and_the_summary_says_so(serve, scrapy_crawl, trap):
    door, answer = TRAPS[trap]
    real = {"/": page(door, "/a"), "/a": page("/b"), "/b": page()}
    site = serve({**real, "/robots.txt": None, "/sitemap.xml": None, "*": answer})
    run = scrapy_crawl(site.url)
    assert run.status == 0
    assert len(site.log) < 3000
    assert "/b" in run.paths
    assert "Cut what looks like" in run.err


def test_a_folder_that_holds_its_namesake_is_no_trap(serve, scrapy_crawl):
    towns = page("york/", *(f"town-{n}/" for n in range(400)))
    assert len(scrapy_crawl(serve({"/york/": towns, "*": page()}).url + "york/").records) == 402


def test_the_guard_can_be_lifted(serve, scrapy_crawl):
    site = serve({"/robots.txt": None, "*": lambda _: page("a/", "b/")})
    assert len(scrapy_crawl(site.url, trap_guard=False, limit=600).records) == 600


def test_a_long_chain_and_a_large_catalogue_are_crawled_whole(serve, scrapy_crawl):
    def answer(asked):
        (n,) = numbers(asked)
        if asked.path.startswith("/blog"):
            return page(f"/blog/page/{min(n + 1, 500)}/")
        if asked.path.startswith("/list"):
            items = (f"/item?id={n * 100 + k}" for k in range(100))
            return page(*items, f"/list?page={min(n + 1, 199)}")
        return page(f"/item?id={(n + 1) % 20_000}", "/")

    start = page("/blog/page/1/", "/list?page=0")
    run = scrapy_crawl(serve({"/": start, "/robots.txt": None, "*": answer}).url, sitemap=False)
    assert len(run.records) == 1 + 500 + 200 + 20_000
    assert "Cut" not in run.err
