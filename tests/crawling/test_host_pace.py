"""Crawls of a simulated host, on a simulated clock."""

import heapq
import itertools
import random
from collections import deque
from typing import NamedTuple

import pytest

from meta_crawler.crawling.host_pace import BUSY, HostPace

LATENCY, SLOTS = 0.02, 8


class Crawled(NamedTuple):
    seconds: float
    failed: list
    # The time, page and status of each request.
    log: list

    @property
    def refused(self):
        return sum(status != 200 for _, _, status in self.log)


def crawl(answer, pages, retry_after=None, crawl_delay=0):
    """`answer` takes the time and the page, and gives a status."""
    pace, now, failed, log = HostPace(), 0.0, [], []
    fresh, again, under_way = deque(range(pages)), [], deque()
    while fresh or again or under_way:
        ready = now if fresh and len(again) < 24 else again[0][0] if again else float("inf")
        turn = max(now, ready, pace.next_time(crawl_delay))
        if under_way and (len(under_way) == SLOTS or under_way[0][0] + LATENCY <= turn):
            sent, page, earlier, status = under_way.popleft()
            now = max(now, sent + LATENCY)
            if status not in BUSY:
                pace.answered(sent, earlier)
            elif refusals := pace.refused(sent, now, status, retry_after, earlier):
                heapq.heappush(again, (refusals.not_before, page, refusals))
            else:
                failed.append(page)
            continue
        now = turn
        is_retry = again and again[0][0] <= now
        _, page, earlier = heapq.heappop(again) if is_retry else (0, fresh.popleft(), None)
        pace.sent(now)
        log.append((now, page, answer(now, page)))
        under_way.append((now, page, earlier, log[-1][2]))
    return Crawled(now, failed, log)


def window_of(rate, status):
    served = deque(maxlen=rate)

    def answer(now, page):
        if len(served) == rate and served[0] > now - 1:
            return status
        served.append(now)
        return 200

    return answer


def bucket_of(rate, status):
    empty_at = [0]

    def answer(now, page):
        if empty_at[0] - now > 5 / rate:
            return status
        empty_at[0] = max(empty_at[0], now) + 1 / rate
        return 200

    return answer


@pytest.mark.parametrize("limiter", [window_of, bucket_of])
@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("rate", [2, 20, 100])
def test_a_rate_limit_is_found_and_costs_no_page(limiter, status, rate):
    crawled = crawl(limiter(rate, status), 1000)
    assert crawled.failed == []
    assert crawled.refused < 500
    assert crawled.seconds < 4 * 1000 / rate


@pytest.mark.parametrize("seed", range(5))
def test_a_bare_503_now_and_then_costs_only_the_retries(seed):
    chance = random.Random(seed)
    crawled = crawl(lambda *_: 503 if chance.random() < 0.1 else 200, 2000)
    assert crawled.failed == []
    assert crawled.seconds < 1.5 * crawl(lambda *_: 200, 2000).seconds


@pytest.mark.parametrize(
    ("broken", "hiccups"),
    [(range(0, 2000, 200), 0), (range(0, 2000, 200), 0.02), (range(100, 140), 0)],
)
def test_pages_that_always_answer_503_fail_without_holding_up_the_rest(broken, hiccups):
    chance = random.Random(1)
    crawled = crawl(lambda _, n: 503 if n in broken or chance.random() < hiccups else 200, 2000)
    assert sorted(crawled.failed) == list(broken)
    assert crawled.seconds < 20


def test_a_restart_is_waited_out_and_the_pace_recovers():
    crawled = crawl(lambda now, _: 503 if 1 < now < 3 else 200, 3000)
    assert crawled.failed == []
    assert crawled.refused < 100
    assert crawled.seconds < 15


def test_retry_after_pauses_the_whole_host():
    crawled = crawl(lambda now, page: 429 if page == 20 and now < 1 else 200, 50, retry_after=7)
    assert not [at for at, _, _ in crawled.log if 0.1 < at < 7]
    assert (crawled.failed, len(crawled.log)) == ([], 51)


@pytest.mark.parametrize(("status", "tries"), [(429, 8), (503, 6)])
def test_a_lasting_refusal_is_given_up(status, tries):
    crawled = crawl(lambda *_: status, 1)
    assert (crawled.failed, len(crawled.log)) == ([0], tries)


def test_crawl_delay_parts_all_requests():
    times = [at for at, _, _ in crawl(lambda *_: 200, 20, crawl_delay=3).log]
    assert {later - earlier for earlier, later in itertools.pairwise(times)} == {3}
