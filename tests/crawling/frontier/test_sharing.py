"""Workers that all stay to the end."""

import json
from itertools import pairwise

from tests.crawling.frontier.sites import listing, paths_in, records_of
from tests.support.commands import META_CRAWLER, path_of, run, wait_until
from tests.support.site import Reply, page, redirect, sitemap, text


def test_workers_read_each_page_once_between_them(serve, gate, crawl_together, redis, tmp_path):
    pages = listing(60, delay=0.05)
    expected = sorted([*pages, "/slow", "/linked-late", "/orphan", "/ping", "/gone"])
    extras = ["/slow", "/alias", "/ping", "/pong", "/gone"]
    site = serve({**pages, "/": gate.before(page(*pages, *extras))})
    site.pages |= {
        "/slow": Reply(page("/linked-late"), delay=1),
        "/linked-late": page(),
        "/orphan": page(),
        "/alias": redirect("/post-59"),
        "/ping": redirect("/pong"),
        "/pong": Reply(status=302, headers={"Location": "/ping"}, delay=0.3),
        "/sitemap.xml": sitemap(f"{site.url}linked-late", f"{site.url}orphan"),
    }
    runs = crawl_together(site.url, feed="json")

    assert [(each.status, bool(each.records)) for each in runs] == [(0, True), (0, True)]
    # Either end of the redirect loop may be the one that reports it.
    assert sorted(path.replace("pong", "ping") for path in paths_in(runs)) == expected
    assert len(site.asked) == len(set(site.asked))
    assert [asked.path for asked in site.log].count("/sitemap.xml") == 1
    records = records_of(runs)
    assert [path_of(r["url"]) for r in records if r["found_by"] == "sitemap"] == ["/orphan"]
    assert len({record["crawled_at"] for record in records}) == 1
    assert [key.split(b":")[2] for key in redis.client.keys("*")] == [b"verdict"]

    audit = run(*META_CRAWLER, "audit", "--json", *tmp_path.glob("part-*.json"))
    assert json.loads(audit.out)["pages"] == len(expected)


def test_a_late_worker_joins_in_and_the_limit_is_shared(serve, gate, worker, redis):
    pages = listing(100)
    site = serve(dict.fromkeys(pages, gate.before(page())) | {"/": pages["/"]})
    # Alone, it would take all 50 at once.
    first = worker(site.url, "-s", "CONCURRENT_REQUESTS=16", limit=50)
    wait_until(lambda: len(site.asked) > 1)
    late = worker(site.url, limit=50)
    refused = worker(site.url, limit=70).finish()
    other_urls = worker(site.url, limit=50, ignore_parameters="sort").finish()
    wait_until(lambda: site.most_at_once > 8)
    gate.set()
    runs = [first.finish(), late.finish()]

    assert [(each.status, bool(each.records)) for each in runs] == [(0, True), (0, True)]
    assert len(set(paths_in(runs))) == len(paths_in(runs)) == len(site.asked) == 50
    assert 'other options: {"limit":50,' in refused.error
    assert '"ignore_parameters":[]' in other_urls.error


def test_a_run_after_the_finish_is_a_new_crawl(serve, worker):
    site = serve(listing(2))
    runs = [worker(site.url).finish() for _ in range(2)]
    assert runs[0].paths == runs[1].paths == sorted(site.pages)
    assert runs[0].records[0]["crawled_at"] < runs[1].records[0]["crawled_at"]


def test_each_page_has_its_least_depth(serve, gate, crawl_together):
    site = serve(
        {
            "/": gate.before(page("/quick", "/slow")),
            "/quick": page("/detour"),
            "/detour": page("/target"),
            "/slow": Reply(page("/target"), delay=0.5),
            "/target": page("/last"),
            "/last": page("/too-deep"),
        }
    )
    records = records_of(crawl_together(site.url, depth=3))
    depths = {path_of(record["url"]): record["depth"] for record in records}
    assert depths == {"/": 0, "/quick": 1, "/slow": 1, "/detour": 2, "/target": 2, "/last": 3}


def test_the_crawl_delay_is_multiplied_by_the_number_of_workers(serve, gate, crawl_together):
    pages = listing(6)
    robots = text("User-agent: *\nCrawl-delay: 0.2")
    site = serve({**pages, "/": gate.before(pages["/"]), "/robots.txt": robots})
    runs = crawl_together(site.url, sitemap=False)

    asked_at = {asked.path: asked.at for asked in site.log}
    for each in runs:
        moments = sorted(asked_at[path] for path in each.paths if path != "/")
        assert min(later - earlier for earlier, later in pairwise(moments)) > 0.3


def test_a_start_url_that_fails_fails_every_worker(serve, gate, crawl_together):
    site = serve({"/": gate.before(None)})
    errors = [each.error for each in crawl_together(site.url)]
    assert errors == [f"error: cannot read {site.url}: HTTP 404"] * 2


def test_one_bad_start_url_among_others_fails_no_worker(serve, gate, worker):
    site = serve({"/bad": gate.before(None), "/good": gate.before(page())})
    urls = [f"{site.url}bad", f"{site.url}good"]
    workers = [worker(urls, "-s", "CONCURRENT_REQUESTS=1") for _ in range(2)]
    wait_until(lambda: {"/bad", "/good"} <= {asked.path for asked in site.log})
    gate.set()
    runs = [each.finish() for each in workers]
    assert sorted((each.status, each.paths) for each in runs) == [(0, ["/bad"]), (0, ["/good"])]


def test_workers_share_the_cookies_that_the_site_sets(serve, gate, crawl_together):
    def private(asked):
        return Reply(page(), delay=0.05) if asked.headers["Cookie"] == "a=1" else Reply(status=403)

    front = Reply(page(*(f"/{n}" for n in range(60))), headers={"Set-Cookie": "a=1"})
    runs = crawl_together(serve({"/": gate.before(front), "*": private}).url, sitemap=False)
    assert all(each.records for each in runs)
    assert [record["status"] for record in records_of(runs)] == [200] * 61
