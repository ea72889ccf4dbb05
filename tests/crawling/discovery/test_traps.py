"""The trap guard and the frontier, on sites that need no HTTP."""

import random
import re
from functools import cache

import pytest

from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.crawling.frontier.frontier import Frontier
from meta_crawler.crawling.frontier.queues import LocalQueue
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.extract.document import Document
from tests.support.traps import ENDLESS, REAL, blog_with_forms

ORIGIN = "http://site.test"


@cache
def read(site, url, referrer):
    document = Document(site(url.removeprefix(ORIGIN)), url, {})
    links = map(document.resolve, document.page_links.followed())
    return PageContent.of(document, referrer=referrer), [
        each for each in links if each.startswith(ORIGIN)
    ]


def crawl(site, seed=0):
    """Each page's text by its URL, in the order taken. `seed` shuffles the order of answers."""
    chance, frontier, start = random.Random(seed), Frontier(LocalQueue(None, None)), f"{ORIGIN}/"
    under_way, taken = [], {}
    frontier.add(Visit.starting_at(start))
    while len(taken) < 6000:
        while len(under_way) < 32 and (visit := frontier.take()):
            under_way.append(visit)
            taken[visit.url] = read(site, visit.url, visit.referrer)[0].text
        if not under_way:
            break
        visit = under_way.pop(chance.randrange(len(under_way)))
        content, links = read(site, visit.url, visit.referrer)
        links = [visit.leading_to(url) for url in links if not frontier.has_met(url)]
        frontier.expect_links(visit, content)
        for link in links:
            frontier.add_link(link)
        frontier.finish(visit, recorded=True)
    return taken


def count_real(taken):
    return sum(bool(re.match("Real", text)) for text in taken.values())


@pytest.fixture(autouse=True)
def _forget_pages():
    yield
    read.cache_clear()


@pytest.mark.parametrize("name", REAL)
def test_a_real_site_is_never_cut(name):
    pages, site = REAL[name]
    taken = crawl(site)
    assert len(taken) == count_real(taken) == pages


@pytest.mark.parametrize("name", ENDLESS)
def test_a_trap_is_cut_and_its_real_pages_are_kept(name):
    pages, site = ENDLESS[name]
    taken = crawl(site)
    assert count_real(taken) == pages
    # An agenda is walked in both directions for as long as one of them gives events.
    most = {"a sparse agenda": 3700, "facets in the path": 1800, "facets without a canonical": 1100}
    assert len(taken) - pages < most.get(name, 1000)


def test_families_that_cannot_be_indexed_are_sampled_from_end_to_end():
    taken = crawl(blog_with_forms)
    assert count_real(taken) == 201
    for family in ("?reply=", "/wiki?", "/review?"):
        assert 20 <= sum(family in url for url in taken) <= 30
    reviewed = [int(url.partition("=")[2]) for url in taken if "/review?" in url]
    assert min(reviewed) < 50 < 150 < max(reviewed)
    assert list(taken) == list(crawl(blog_with_forms, seed=1))


@pytest.mark.parametrize("shape", ["/sails?blad={}", "/sails?n={}&q=all", "/sails/from/{}/"])
def test_a_hidden_pager_is_read_past_the_items_that_are_known_already(shape):
    def site(path):
        if path.startswith("/item/"):
            return f"Real {''.join(chr(97 + int(digit)) for digit in path[6:])}z"
        if path == "/":
            known = "".join(f'<a href="/item/{n}">See</a>' for n in range(40))
            return f'Home <a href="{shape.format(1)}">All</a>{known}'
        n = int(re.search(r"\d+", path)[0])
        more = f'<a href="{shape.format(n + 1)}">More</a>' if n < 49 else ""
        return f'<meta name="robots" content="noindex"><a href="/item/{n}">See</a>{more}'

    assert count_real(crawl(site)) == 50


@pytest.mark.parametrize("name", ["facets and a pager", "months and days", "a branching path"])
def test_the_order_of_the_answers_changes_nothing(name):
    _, site = ENDLESS[name]
    assert list(crawl(site, seed=1)) == list(crawl(site, seed=2))
