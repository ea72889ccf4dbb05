from meta_crawler.crawling.frontier.frontier import Frontier
from meta_crawler.crawling.frontier.queues import LocalQueue
from meta_crawler.crawling.frontier.visits import Visit

START = Visit.starting_at("http://site.test/")


def link(name, source=START):
    return source.leading_to(f"http://site.test/{name}")


def queue_of(*visits, limit=None, depth=None):
    queue = LocalQueue(limit, depth)
    for visit in visits:
        queue.add(visit)
    return queue


def take_all(queue):
    return list(iter(queue.take, None))


def test_starts_come_first_and_each_page_once():
    queue = queue_of(link("a"), link("moved-to"), link("b"), START)
    queue.claim(link("moved-to").identity, link("a").identity)
    assert take_all(queue) == [START, link("a"), link("b")]


def test_no_more_are_taken_than_could_fill_the_limit():
    a, b, c, d = map(link, "abcd")
    queue = queue_of(a, b, c, d, limit=2)
    assert take_all(queue) == [a, b]
    queue.finish(a, recorded=False)
    queue.finish(b, recorded=True)
    assert (take_all(queue), queue.is_full()) == ([c], False)
    queue.finish(c, recorded=True)
    assert (take_all(queue), queue.is_full(), queue.waiting()) == ([], True, 0)


def test_with_a_depth_a_level_waits_for_the_one_above():
    above, below = link("a"), link("c", link("b"))
    queue = queue_of(above, below, depth=3)
    assert take_all(queue) == [above]
    queue.finish(above, recorded=True)
    assert take_all(queue) == [below]


def test_visits_cannot_defer_to_one_another_in_a_ring():
    queue = queue_of()
    assert [queue.defer(*pair) for pair in ("ab", "bc", "ca")] == [True, True, False]


def reading(*pages):
    frontier = Frontier(LocalQueue(None, None))
    for page in pages:
        frontier.add(page)
    assert set(take_all(frontier)) == set(pages)
    return frontier


def answered(frontier, page, *names):
    frontier.expect_links(page, None)
    for name in names:
        frontier.add_link(link(name, page))
    frontier.finish(page, recorded=True)


def test_links_are_queued_in_their_pages_order_and_a_redirect_s_at_its_own_place():
    moved, first, second, target = pages = [*map(link, ("moved", "1", "2", "target"))]
    frontier = reading(*pages)
    answered(frontier, second, "y", "z")
    assert not frontier.claim_target(moved._replace(url=target.url, redirects=(moved.url,)), 301)
    answered(frontier, moved)
    answered(frontier, first, "x", "y")
    assert take_all(frontier) == []
    answered(frontier, target, "w")
    expected = [link("w", target), link("x", first), link("y", first), link("z", second)]
    assert take_all(frontier) == expected


def test_a_slow_page_holds_up_neither_other_sites_nor_its_own_for_ever():
    elsewhere = Visit.starting_at("http://other.test/")
    frontier = reading(link("slow"), link("large"), elsewhere)
    answered(frontier, elsewhere, "x")
    assert take_all(frontier) == [link("x", elsewhere)]
    answered(frontier, link("large"), *["y"] * 110_000)
    assert take_all(frontier) == [link("y", link("large"))]
    answered(frontier, link("slow"), "z")
    assert take_all(frontier) == [link("z", link("slow"))]
