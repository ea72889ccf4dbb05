"""Reports, as a person meets them in Chromium. The browser can reach no host at all."""

import json
import os
import re
import shutil
from contextlib import closing

import pytest

from tests.auditing.crawls import PICTURE, SITE, html, meta
from tests.auditing.report.reading import ADDRESS, drawn
from tests.support.commands import META_CRAWLER, run
from tests.support.site import Reply, Site, redirect


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright is open, no other test can start an event loop."""
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=os.geteuid() != 0,
            args=["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
        )


@pytest.fixture
def requests():
    return []


@pytest.fixture(scope="module")
def usual_tab(browser):
    """A new tab costs more than most tests, so they share one."""
    return browser.new_context().new_page()


@pytest.fixture
def visit(usual_tab, requests):
    """Open a report's file at a view. Every other request gets a picture."""
    tab, complaints = usual_tab, []

    def complain(complaint):
        complaints.append(str(complaint))

    def answer(route):
        requests.append((route.request.url, route.request.all_headers().get("referer")))
        route.fulfill(body=PICTURE, content_type="image/png")

    def visit(report, view=""):
        tab.goto("about:blank")
        tab.route(re.compile("^http"), answer)
        # From a web address, as when it is shared: a file would never be sent as a referrer.
        tab.route(ADDRESS, lambda route: route.fulfill(path=report))
        tab.goto(ADDRESS + view)
        return drawn(tab)

    tab.set_viewport_size({"width": 1280, "height": 720})
    for event in ("pageerror", "console"):
        tab.on(event, complain)
    yield visit
    for event in ("pageerror", "console"):
        tab.remove_listener(event, complain)
    tab.goto("about:blank")
    tab.unroute_all()
    assert complaints == []


@pytest.fixture
def show(visit, run, tmp_path):
    """Run a command with --html and open the report."""

    def show(*arguments, view=""):
        outcome = run(*arguments, "--html", tmp_path / "report.html")
        assert outcome.status < 2, outcome.err
        return visit(tmp_path / "report.html", view)

    return show


@pytest.fixture
def show_site(visit, serve, tmp_path):
    """Audit a site and open its report. A crawl cannot share a process with Playwright."""

    def show_site(pages, *arguments):
        report = tmp_path / "report.html"
        audit = run(*META_CRAWLER, "audit", serve(pages).url, *arguments, "--html", report)
        assert audit.status == 0, audit.err
        return visit(report)

    return show_site


def _bog(origin):
    def page(path, *links, **changes):
        anchors = "".join(f'<a href="{href}">{text}</a> ' for href, text in links)
        words = " ".join(f"{path[1:]}{number}" for number in range(25))
        body = f"<p>All about {path}: {words}. {anchors}"
        return html(path, body=body, **changes).replace(SITE, origin)

    def product(**offer):
        thing = {"@context": "https://schema.org", "@type": "Product", "name": "Boots"}
        thing["offers"] = [{"@type": "Offer", "priceCurrency": "GBP", "price": "40"} | offer]
        return f'<script type="application/ld+json">{json.dumps(thing)}</script>'

    home = [("/peat", "Peat"), ("/old", "Curlews"), ("/gone", "Adders"), ("/boots", "Boots")]
    return {
        "/": page("/", *home, ("/draft", "Draft"), og_type=""),
        "/peat": page("/peat", ("/gone", "=Snakes"), ("/lost", "Moved"), ("/hat", "A hat")),
        "/old": redirect("/older", 301),
        "/older": redirect("/curlew", 302),
        "/lost": redirect("/gone", 301),
        "/curlew": page("/curlew", title="<title>Curlews</title>", og_type=""),
        "/boots": page("/boots", extra=product()),
        "/hat": page("/hat", extra=product(price="£1,20")),
        "/draft": page("/draft", extra=meta("robots", "noindex")),
        "/card.png": Reply(PICTURE, type="image/png"),
        "/icon.png": Reply(PICTURE, type="image/png"),
    }


@pytest.fixture(scope="package")
def bog(tmp_path_factory):
    """The report of a real crawl, whose server has stopped."""
    folder = tmp_path_factory.mktemp("bog")
    report, crawl = folder / "report.html", folder / "site.duckdb"
    with closing(Site({})) as site:
        site.pages.update(_bog(site.origin))
        flags = ["-o", crawl, "--html", report, "--words-min", "0"]
        audit = run(*META_CRAWLER, "audit", site.url, *flags)
    assert audit.status == 0, audit.err
    return report
