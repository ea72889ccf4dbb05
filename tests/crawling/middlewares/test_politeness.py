import itertools

from tests.support.site import Reply, page, redirect, text


def test_robots_txt_is_obeyed_by_product_name_and_through_redirects(serve, scrapy_crawl):
    rules = "\ufeffUser-agent: meta_crawler\nDisallow: /a\nAllow: /a/open$\n\n"
    rules += "User-agent: *\nDisallow: /"
    site = serve(
        {
            "/robots.txt": redirect("/moved/robots.txt"),
            "/moved/robots.txt": text(rules),
            "/": page("/a/shut", "/a/open", "/door"),
            "/door": redirect("/a/behind"),
            "*": page(),
        }
    )
    run = scrapy_crawl(site.url)
    assert run.paths == ["/", "/a/open"]
    assert "2 forbidden by robots.txt" in run.err
    assert sorted(site.asked) == ["/", "/a/open", "/door"]
    assert all(asked.headers["User-Agent"].startswith("meta_crawler/") for asked in site.log)


def test_robots_txt_can_be_switched_off(serve, scrapy_crawl):
    site = serve({"/robots.txt": text("User-agent: *\nDisallow: /"), "/": page()})
    assert scrapy_crawl(site.url, "-s", "ROBOTSTXT_OBEY=False").paths == ["/"]


def test_an_endless_robots_txt_is_read_up_to_the_limit(serve, scrapy_crawl):
    padding = itertools.repeat(b"# padding\n" * 1000)
    rules = text(itertools.chain([b"User-agent: *\nDisallow: /a\n"], padding))
    site = serve({"/robots.txt": rules, "/": page("/a", "/b"), "*": page()})
    assert scrapy_crawl(site.url).paths == ["/", "/b"]


def test_what_robots_txt_asks_and_what_it_means_when_it_cannot_be_read(serve, scrapy_crawl):
    wait = {"Retry-After": "0"}
    cases = {
        "robots.txt answers HTTP 429": Reply(status=429, headers=wait),
        "robots.txt answers HTTP 500": Reply(status=500),
        "robots.txt has a Crawl-delay of more": text("User-agent: *\nCrawl-delay: 601"),
    }
    shut = {
        cause: serve({"/robots.txt": it, "/": page()}, host=f"127.0.0.{n}")
        for n, (cause, it) in enumerate(cases.items(), 2)
    }
    lacking = [
        serve({"/robots.txt": it, "/": page()})
        for it in (text("User-agent: *\nDisallow: /", status=403), redirect("/robots.txt"))
    ]
    run = scrapy_crawl([site.url for site in (*shut.values(), *lacking)])
    errors = {record["url"]: record["error"] for record in run.records}
    for cause, site in shut.items():
        assert errors[site.url].startswith(cause)
        assert f"{site.url}: {cause}" in run.err
        assert site.asked == []
    assert [errors[site.url] for site in lacking] == [None, None]
    assert "forbidden" not in run.err


def test_a_crawl_delay_makes_requests_go_one_by_one(serve, scrapy_crawl):
    rules = text("User-agent: *\nCrawl-delay: 0.3")
    site = serve({"/robots.txt": rules, "/": page("/a", "/b"), "*": Reply(page(), delay=0.02)})
    assert len(scrapy_crawl(site.url, sitemap=False).records) == 3
    assert site.most_at_once == 1


def test_a_refused_page_is_asked_for_again_unless_the_wait_is_too_long(serve, scrapy_crawl):
    answers = iter([Reply(status=503), Reply(status=429, headers={"Retry-After": "0"}), page()])
    patient = serve({"/": lambda _: next(answers)})
    closed = serve({"/": Reply(status=429, headers={"Retry-After": "601"})}, host="127.0.0.2")
    run = scrapy_crawl([patient.url, closed.url])
    statuses = {record["url"]: record["status"] for record in run.records}
    assert statuses == {patient.url: 200, closed.url: 429}
    assert (patient.asked, closed.asked) == (["/"] * 3, ["/"])
