import itertools
import time
from email.utils import formatdate

import pytest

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


def test_crawl_delay(serve, scrapy_crawl):
    rules = text("User-agent: *\nCrawl-delay: 0.4")
    site = serve({"/robots.txt": rules, "/": page("/a", "/b", "/c"), "*": page()})
    assert len(scrapy_crawl(site.url).records) == 4
    gaps = [later.at - earlier.at for earlier, later in itertools.pairwise(site.log)]
    assert min(gaps) > 0.25
    assert sum(gaps) > 0.38 * len(gaps)


def test_retry_after_is_waited_for_in_seconds_or_as_a_date(serve, scrapy_crawl):
    def refusals():
        yield Reply(status=429, headers={"Retry-After": "1"})
        yield Reply(status=503, headers={"Retry-After": formatdate(time.time() + 2, usegmt=True)})
        yield page()

    answers = refusals()
    site = serve({"/": lambda _: next(answers)})
    assert scrapy_crawl(site.url).record("/")["status"] == 200
    first, second, third = (asked.at for asked in site.log if asked.path == "/")
    assert min(second - first, third - second) >= 1


@pytest.mark.parametrize("status", [429, 503])
def test_a_site_that_allows_20_requests_a_second_is_crawled_whole(serve, scrapy_crawl, status):
    served = []

    def limited(asked):
        if sum(at > asked.at - 1 for at in served) >= 20:
            return Reply(status=status)
        served.append(asked.at)
        return page()

    site = serve({"/": page(*(f"/{n}" for n in range(100))), "/robots.txt": None, "*": limited})
    run = scrapy_crawl(site.url)
    assert [record["status"] for record in run.records] == [200] * 101
    assert 0 < sum(asked.status == status for asked in site.log) < 50
