import os
from contextlib import ExitStack

import pytest

from tests.support.commands import SCRAPY_CRAWL, run, spider_arguments
from tests.support.site import Site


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
    """Run `scrapy crawl meta -a url=... -O out.json`, with options as keywords."""

    def scrapy_crawl(url, *flags, env=None, **options):
        arguments = spider_arguments(**({"url": url} if url else {}), **options)
        return run(*SCRAPY_CRAWL, *arguments, *flags, "-O", out, output=out, env=env)

    return scrapy_crawl


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every service, so there a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("META_TESTS_NO_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"skipped, although META_TESTS_NO_SKIP is set: {report.longrepr[-1]}"
    return report
