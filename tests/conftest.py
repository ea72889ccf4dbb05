import gzip
import itertools
import os
import time
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.support.commands import SCRAPY_CRAWL, SCRAPY_CRAWL_WITHOUT_DNS, run, spider_arguments
from tests.support.site import Reply, Site, page

pytest_plugins = ["tests.support.in_process"]


@pytest.fixture(autouse=True, scope="session")
def _without_proxies():
    for name in [name for name in os.environ if "proxy" in name.lower()]:
        del os.environ[name]


@pytest.fixture
def serve():
    """Start a Site that lasts as long as the test."""
    with ExitStack() as sites:

        def serve(pages, **details):
            site = Site(pages, **details)
            sites.callback(site.close)
            return site

        yield serve


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.json"


@pytest.fixture
def scrapy_crawl(out):
    """Run `scrapy crawl meta -a url=... -O out.json`, with options as keywords.

    `proxy` is a Site that plays every host, for tests that need host names.
    """

    def scrapy_crawl(url, *flags, env=None, proxy=None, **options):
        arguments = spider_arguments(**({"url": url} if url else {}), **options)
        command = SCRAPY_CRAWL_WITHOUT_DNS if proxy else SCRAPY_CRAWL
        env = {"http_proxy": proxy.origin} if proxy else env
        return run(*command, *arguments, *flags, "-O", out, output=out, env=env)

    return scrapy_crawl


@pytest.fixture
def hostile_pages():
    def drip():
        while True:
            yield b"<p>"
            time.sleep(0.1)

    bomb = gzip.compress(b" " * 2**20) * 1000
    return {
        "/drip": Reply(drip()),
        "/huge": Reply(itertools.repeat(b" " * 65536)),
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/tangle": page(body="<b><i><a>" * 100_000),
    }


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every service, so there a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("META_TESTS_NO_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"skipped, although META_TESTS_NO_SKIP is set: {report.longrepr[-1]}"
    return report


def pytest_terminal_summary(terminalreporter):
    """A line for each missing program, rather than for each test that needs it."""
    skipped = terminalreporter.stats.get("skipped", [])
    for reason, count in Counter(report.longrepr[-1] for report in skipped).items():
        terminalreporter.line(f"{reason} ({count} tests)", yellow=True)
