"""Workers that are killed, interrupted or cut off from the site."""

import signal

import pytest

from tests.crawling.frontier.sites import lines_in, listing, paths_in, records_of
from tests.support.commands import wait_until
from tests.support.site import Reply, page, sitemap

SOON_GIVEN_UP = ("-s", "META_WORKER_TIMEOUT=1")
NEVER_GIVEN_UP = ("-s", "META_WORKER_TIMEOUT=3600")


@pytest.fixture
def site(serve, gate):
    """Six pages answer at once, and the other ten wait at the gate."""
    pages = listing(15)
    return serve(pages | {path: gate.before(pages[path]) for path in list(pages)[6:]})


@pytest.fixture
def stuck_worker(site, worker, redis):
    def stuck_worker(*flags, **options):
        stuck = worker(site.url, *flags, **options)
        wait_until(lambda: redis.client.hget(redis.key("state"), "recorded") == b"6")
        return stuck

    return stuck_worker


@pytest.mark.parametrize(("feed", "kept"), [("jsonl", 6), ("json", 0)])
def test_a_killed_worker_loses_no_page(site, gate, worker, redis, stuck_worker, feed, kept):
    victim = stuck_worker(*SOON_GIVEN_UP, feed=feed, limit=16)
    survivor = worker(site.url, limit=16)
    redis.wait_for_workers(2)
    victim.process.kill()
    gate.set()
    killed, finished = victim.finish(), survivor.finish()

    assert finished.status == 0
    assert lines_in(victim.feed) == kept
    assert paths_in([killed, finished] if kept else [finished]) == sorted(site.pages)


def test_sitemaps_are_read_when_the_worker_that_was_reading_them_dies(serve, gate, worker):
    site = serve({"/": page(), "/orphan": page()})
    site.pages["/sitemap.xml"] = gate.before(sitemap(f"{site.url}orphan"))
    victim = worker(site.url, *SOON_GIVEN_UP)
    wait_until(lambda: site.log and site.log[-1].path == "/sitemap.xml")
    victim.process.kill()
    gate.set()
    assert worker(site.url).finish().paths == ["/orphan"]


def test_an_interrupted_worker_gives_its_pages_back_at_once(site, gate, worker, stuck_worker):
    first = stuck_worker(*NEVER_GIVEN_UP)
    first.process.send_signal(signal.SIGINT)
    interrupted = first.finish()
    gate.set()
    runs = [interrupted, worker(site.url).finish()]

    assert "interrupted" in interrupted.error
    assert paths_in(runs) == sorted(site.pages)
    assert len({record["crawled_at"] for record in records_of(runs)}) == 1


def test_a_crawl_that_all_have_left_is_forgotten(site, gate, worker, redis, stuck_worker):
    stuck_worker("-s", "META_REDIS_KEEP=1").process.kill()
    wait_until(lambda: not redis.client.keys())
    gate.set()
    assert worker(site.url).finish().paths == sorted(site.pages)


def test_a_worker_cut_off_from_the_site_does_not_use_up_the_queue(site, gate, worker, stuck_worker):
    first = stuck_worker()
    first.process.terminate()
    runs = [first.finish()]
    gate.set()
    site.pages["/robots.txt"] = Reply(status=500)
    cut_off = worker(site.url).finish()
    del site.pages["/robots.txt"]
    runs.append(worker(site.url).finish())

    assert "went down midway" in cut_off.error
    assert paths_in(runs) == sorted(site.pages)
