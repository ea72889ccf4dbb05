"""Session ids, cache busters and a trap, through the commands."""

import itertools
import random
import shutil
import uuid
from collections import Counter
from urllib.parse import parse_qsl

from tests.support.commands import path_of
from tests.support.site import Reply, page, redirect, sitemap
from tests.support.site_files import query
from tests.support.traps import ENDLESS, NOINDEX, numbers, own_words, real

PATHS = ["/", "/a", "/b", "/c?id=1", "/c?id=2"]
chance = random.Random(1)


def new_id():
    return str(uuid.UUID(int=chance.getrandbits(128)))


def site_adding(pair_for):
    """Each link carries what `pair_for` gives, and each page shows its address and a counter."""
    visitors = itertools.count()

    def answer(asked):
        path, _, query = asked.path.partition("?")
        given = dict(parse_qsl(query))
        pair = pair_for(given)
        links = (f"{each}{'&' if '?' in each else '?'}{pair}" for each in PATHS)
        return real(path + given.get("id", ""), *links) + f"<p>{asked.path}<p>{next(visitors)}"

    return {"/robots.txt": None, "/sitemap.xml": None, "*": answer}


def paths_at(site, run):
    return sorted(path_of(it["url"]) for it in run.records if it["start_url"] == site.url)


def test_parameters_that_mean_nothing_are_taken_out_and_others_stay(serve, scrapy_crawl):
    counter, lasting = itertools.count(), new_id()
    void = [
        serve(site_adding(pair_for))
        for pair_for in (
            lambda _: f"t={chance.random()}",
            lambda _: f"n={next(counter)}",
            lambda _: f"sid={lasting}",
            lambda given: f"s={given.get('s') or new_id()}",
            lambda _: f"CFID={next(counter)}&x={new_id()}",
        )
    ]
    door = site_adding(lambda given: f"sid={given.get('sid') or new_id()}")
    void.append(serve(door | {"/": lambda _: redirect(f"/?sid={new_id()}")}))
    stories = [f"/story?sid={new_id()}" for _ in range(3)]
    others = ["/form?cfid=1", "/form?cfid=2", "/a?ref=menu", "/b?ref=menu", "/c?ref=menu"]
    chain = {it: real(it, stories[n - 1]) for n, it in enumerate(stories)}
    meaningful = serve({"/": page(*others, *stories[:2]), "*": page(), **chain})
    skus = [f"/item?sku=A{n}0000" for n in range(4)]
    turns = itertools.cycle(skus)
    shop = {it: real(it, *skus) for it in skus} | {"/item": page(body=own_words("none"))}
    shop = serve(shop | {"/": lambda _: page(next(turns))})
    run = scrapy_crawl([site.url for site in (*void, meaningful, shop)])
    assert [paths_at(site, run) for site in void] == [PATHS] * len(void)
    assert paths_at(meaningful, run) == sorted(["/", *others, *stories])
    assert paths_at(shop, run) == ["/", *skus]


def test_two_crawls_of_a_trap_give_a_silent_diff(serve, scrapy_crawl, out, run):
    _, calendar = ENDLESS["months and days"]

    def answer(asked):
        is_slow = chance.random() < 0.02
        return Reply(calendar(asked.path), delay=0.05 * is_slow)

    site = serve({"/robots.txt": None, "/sitemap.xml": None, "*": answer})
    told = scrapy_crawl(site.url).err
    assert "warning: stopped among indexable pages" in told
    assert len(site.log) < 1000
    first = shutil.copy(out, out.with_name("first.json"))
    scrapy_crawl(site.url)
    assert run("diff", first, out) == (0, "", "")


def test_a_cut_among_pages_that_may_be_real_is_warned_of(serve, scrapy_crawl):
    def numbered(prefix):
        def answer(asked):
            (n,) = numbers(asked.path) or [0]
            return page(*(f"/{prefix}{n + step}" for step in range(1, 9)), title=f"Page {n}")

        return serve({"/robots.txt": None, "/sitemap.xml": None, "*": answer})

    in_path, in_query = numbered(""), numbered("?id=")
    told = scrapy_crawl([in_path.url, in_query.url], "-s", "META_SUMMARY=False").err
    assert f" of {in_path.url.removeprefix('http://')}*: if they are real" in told
    assert f" of {in_query.url.removeprefix('http://')}?id=*: if they are real" in told


def test_a_sampled_family_is_accounted_for_unless_it_is_listed_or_broken(serve, scrapy_crawl, out):
    def answer(asked):
        is_gone = asked.path.startswith("/old") and numbers(asked.path)[0] % 2
        return Reply(status=404) if is_gone else page(head=NOINDEX, title="", body="")

    links = [f"/{name}={n}" for name in ("reply?to", "old?id", "listed?n") for n in range(60)]
    site = serve({"/robots.txt": None, "/": real("home", *links), "*": answer})
    site.pages["/sitemap.xml"] = sitemap(f"{site.url}listed?n=0")
    site_file = out.with_name("site.duckdb")
    run = scrapy_crawl(site.url, "-O", site_file, "-s", "META_SUMMARY=True")
    assert Counter(path.partition("?")[0] for path in run.paths) == {
        "/": 1,
        "/reply": 20,
        "/old": 60,
        "/listed": 60,
    }
    assert "Sampled URLs that cannot be indexed, and left 40 of /reply?to=*." in run.err
    assert "warning" not in run.err
    unread = "SELECT family, error_code, count(*) FROM urls WHERE kind = 'unchecked' GROUP BY ALL"
    assert query(site_file, unread) == [("/reply?to=*", "sampled", 40)]


def test_with_a_depth_each_page_behind_a_sampled_family_keeps_its_own(serve, scrapy_crawl):
    replies = [f"/reply?to={n}" for n in range(60)]
    site = serve(
        {
            "/": real("home", *replies, "/a", "/hidden"),
            "/a": real("a", "/b"),
            "/b": real("b", "/c"),
            "/hidden": page("/c", head=NOINDEX),
            "/c": real("c", "/d"),
            "/d": real("d", "/e"),
            "*": page(head=NOINDEX),
        }
    )
    run = scrapy_crawl(site.url, depth=3)
    assert run.paths[:6] == ["/", "/a", "/b", "/c", "/d", "/hidden"]
    assert 20 <= len(run.paths[6:]) <= 25


def test_without_the_guard_a_trap_goes_on_and_a_session_id_does_not(serve, scrapy_crawl):
    trap = serve({"/robots.txt": None, "*": lambda _: page("a/", "b/")})
    session = serve(site_adding(lambda _: f"sid={new_id()}"))
    run = scrapy_crawl([trap.url, session.url], trap_guard=False, limit=1000)
    assert (len(run.records), paths_at(session, run)) == (1000, PATHS)
