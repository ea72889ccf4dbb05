"""What traps cost, what the guard costs where there is none, and what a flaky server costs."""

import random
from contextlib import closing
from pathlib import Path

from benchmarks.crawls import PAGES, Table, count_records, scrapy_crawl
from benchmarks.measure import cost_of, show
from benchmarks.site import Site
from tests.support import site as test_site
from tests.support.traps import ENDLESS, REAL, real

_NO_EXTRAS = {"/robots.txt": None, "/sitemap.xml": None}


def discovery(bodies: list[bytes], folder: Path) -> None:
    table = Table(f"The trap guard on an ordinary site, {PAGES:,} pages", folder)
    with Site(bodies, PAGES).served() as url:
        table.crawl("trap_guard=false", url, PAGES, trap_guard=False)
        table.crawl("trap_guard=true", url, PAGES)
    table = Table(f"An error on one request in ten, {PAGES:,} pages", folder)
    for status in (502, 503):
        with closing(_flaky_site(status)) as site:
            cost = cost_of(*scrapy_crawl(site.url, "-O", table.out))
        table.add(f"HTTP {status}", cost, count_records(table.out))
    print("\nSites without a sitemap")
    show("", "real pages", "requests")
    for name, (pages, answer) in (REAL | ENDLESS).items():
        answers = {"*": lambda asked, answer=answer: answer(asked.path)}
        with closing(test_site.Site(_NO_EXTRAS | answers)) as site:
            cost_of(*scrapy_crawl(site.url, "-O", table.out))
        show(name[:36], f"{pages:,}", f"{len(site.log):,}")


def _flaky_site(status: int) -> test_site.Site:
    chance = random.Random(1)

    def answer(asked: test_site.Asked) -> object:
        if chance.random() < 0.1:
            return test_site.Reply(status=status)
        first = 8 * int(asked.path[1:] or 0) + 1
        return real(asked.path, *(f"/{n}" for n in range(first, min(first + 8, PAGES))))

    return test_site.Site(_NO_EXTRAS | {"*": answer})
