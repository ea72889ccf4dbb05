"""Renderers that are missing, and pages that hang."""

import os
import signal
import socket
import sys

from tests.crawling.rendering.pages import shell
from tests.support.commands import META_CRAWLER, finish, start, wait_until
from tests.support.site import Reply, page, text

WITHOUT_PLAYWRIGHT = [
    sys.executable,
    "-c",
    "import sys; sys.modules['scrapy_playwright'] = None;"
    "from meta_crawler.cli.main import main; sys.exit(main())",
]


def test_without_the_extra_the_error_says_what_to_install(serve, crawl):
    site = serve({"/": page()})
    result = crawl(site.url, "--render", "playwright", command=WITHOUT_PLAYWRIGHT)
    assert "pip install 'meta_crawler[playwright]'" in result.error
    assert site.log == []


def test_without_chromium_the_error_says_how_to_install_it(serve, crawl, playwright, tmp_path):
    site = serve({"/": page()})
    result = crawl(site.url, *playwright, "-s", f"CHROMIUM_PATH={tmp_path / 'none'}")
    assert "playwright install chromium" in result.error
    assert site.log == []


def test_without_splash_the_error_says_how_to_start_it(serve, crawl):
    site = serve({"/": page()})
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = crawl(site.url, "--render", "splash", "-s", f"SPLASH_URL=http://a:peat@{address}")
    assert f"cannot reach Splash at http://{address}" in result.error
    assert "docker run" in result.error
    assert "peat" not in result.err
    assert site.log == []


def test_another_server_is_not_taken_for_splash(serve, crawl):
    site, other = serve({"/": page()}), serve({"*": page()})
    result = crawl(site.url, "--render", "splash", "-s", f"SPLASH_URL={other.url}")
    assert "not as Splash does" in result.error
    assert site.log == []


def test_a_splash_that_stops_midway_ends_the_crawl(serve, crawl, own_splash):
    def stop_splash(asked):
        own_splash.kill()
        own_splash.wait()
        return page()

    site = serve({"/": page("/next"), "/next": stop_splash})
    result = crawl(site.url, "--render", "splash", "-s", f"SPLASH_URL={own_splash.url}")
    assert "cannot reach Splash" in result.error


def test_a_chromium_that_stops_midway_ends_the_crawl(serve, crawl, playwright, chromium, tmp_path):
    def stop_chromium(asked):
        os.kill(int(pid.read_text()), signal.SIGKILL)
        return text("")

    pid, wrapper = tmp_path / "pid", tmp_path / "browser"
    wrapper.write_text(f'#!/bin/sh\necho $$ > "{pid}"\nexec {chromium} "$@"')
    wrapper.chmod(0o700)
    site = serve({"/": shell("ask('/api', show)"), "/api": stop_chromium})
    result = crawl(site.url, *playwright, "-s", f"CHROMIUM_PATH={wrapper}")
    assert "Chromium stopped midway" in result.error


def test_a_page_that_hangs_costs_that_page_only(serve, crawl, render, engine):
    # An endless script would block the whole of Splash.
    hangs = ["/no-data", "/endless"] if engine == "playwright" else ["/no-data"]
    pages = {
        "/": page(*hangs, "/fine", "/polling"),
        "/no-data": shell("function again() { ask('/never', again) } again()"),
        "/endless": shell("for (;;) {}"),
        "/polling": shell("show('Polling'); function again() { ask('/never', again) } again()"),
        "/fine": shell("show('Fine')"),
        "/never": text("", delay=30),
    }
    site = serve(pages)
    result = crawl(site.url, *render, "--render-when", "needed", "-s", "DOWNLOAD_TIMEOUT=8")
    assert result.status == 0
    assert all(result.record(path)["error"].startswith("timed out after") for path in hangs)
    assert result.record("/fine")["result"]["title"] == "Fine"
    assert result.record("/polling")["result"]["title"] == "Polling"


def test_an_interrupted_crawl_resumes_without_rendering_again(serve, crawl, render, tmp_path):
    pages = {
        "/": shell("ask('/api', function (title) { show(title, ['/next']) })"),
        "/api": text("Home"),
        "/next": shell("ask('/next-api', show)"),
        "/next-api": Reply("", delay=30),
    }
    site = serve(pages)
    words = [site.url, *render, "--state", tmp_path / "state"]
    first = start([*META_CRAWLER, "crawl", *words])
    wait_until(lambda: "/next-api" in site.asked or first.poll() is not None)
    first.send_signal(signal.SIGTERM)
    assert "interrupted" in finish(first).error
    site.log.clear()
    pages["/next-api"] = text("Next")
    result = crawl(*words)
    assert [record["result"]["title"] for record in result.records] == ["Home", "Next"]
    assert set(site.asked) == {"/next-api"}
