from meta_crawler.crawling.discovery.found_links import FoundLinks
from meta_crawler.crawling.frontier.local import LocalFrontier
from meta_crawler.crawling.frontier.visits import Visit

START = Visit.starting_at("http://site.test/")


def link(name, source=START):
    return source.leading_to(f"http://site.test/{name}")


def frontier_of(*visits, limit=None, depth=None):
    frontier = LocalFrontier(limit, depth)
    for visit in visits:
        frontier.add(visit)
    return frontier


def take_all(frontier):
    return list(iter(frontier.take, None))


def test_starts_come_first_and_each_page_once():
    frontier = frontier_of(link("a"), link("moved-to"), link("b"), START)
    frontier.claim(link("moved-to").identity, link("a").identity)
    assert take_all(frontier) == [START, link("a"), link("b")]


def test_no_more_are_taken_than_could_fill_the_limit():
    a, b, c, d = map(link, "abcd")
    frontier = frontier_of(a, b, c, d, limit=2)
    assert take_all(frontier) == [a, b]
    frontier.settle(a, recorded=False)
    frontier.settle(b, recorded=True)
    assert (take_all(frontier), frontier.is_full()) == ([c], False)
    frontier.settle(c, recorded=True)
    assert (take_all(frontier), frontier.is_full(), frontier.waiting()) == ([], True, 0)


def test_with_a_depth_a_level_waits_for_the_one_above():
    above, below = link("a"), link("c", link("b"))
    frontier = frontier_of(above, below, depth=3)
    assert take_all(frontier) == [above]
    frontier.settle(above, recorded=True)
    assert take_all(frontier) == [below]


def test_visits_cannot_give_way_in_a_ring():
    frontier = frontier_of()
    assert [frontier.give_way(*pair) for pair in ("ab", "bc", "ca")] == [True, True, False]


def answered(found, page, *names):
    found.open(page, None)
    for name in names:
        found.add(link(name, page))
    found.settle(page.identity)


def test_links_are_queued_in_their_pages_order_and_a_redirect_s_at_its_own_turn():
    found = FoundLinks(frontier := frontier_of(), set())
    moved, first, second, target = pages = [*map(link, ("moved", "1", "2", "target"))]
    for page in pages:
        found.expect(page)
    answered(found, second, "y", "z")
    found.give_way(moved.identity, target.identity)
    answered(found, moved)
    answered(found, first, "x", "y")
    assert take_all(frontier) == []
    answered(found, target, "w")
    expected = [link("w", target), link("x", first), link("y", first), link("z", second)]
    assert take_all(frontier) == expected


def test_a_slow_page_holds_up_neither_other_sites_nor_its_own_for_ever():
    found = FoundLinks(frontier := frontier_of(), set())
    elsewhere = Visit.starting_at("http://other.test/")
    for page in (link("slow"), link("large"), elsewhere):
        found.expect(page)
    answered(found, elsewhere, "x")
    assert take_all(frontier) == [link("x", elsewhere)]
    answered(found, link("large"), *["y"] * 110_000)
    assert take_all(frontier) == [link("y", link("large"))]
    answered(found, link("slow"), "z")
    assert take_all(frontier) == [link("z", link("slow"))]
