"""When pages are rendered, and the ways to ask for it."""

import json

from tests.crawling.rendering.pages import shell
from tests.support.commands import META_CRAWLER, run
from tests.support.site import page


def mixed_site():
    return {
        "/": page("/app", "/plain"),
        "/plain": page(),
        "/app": shell("show('App', ['/behind'])"),
        "/behind": page(),
    }


def test_needed_renders_only_shells_and_gives_the_same_results(serve, crawl, render):
    site = serve(mixed_site())
    always = crawl(site.url, *render)
    needed = crawl(site.url, *render, "--render-when", "needed")
    assert needed.paths == always.paths == ["/", "/app", "/behind", "/plain"]
    assert [path for path in needed.paths if needed.record(path)["rendered"]] == ["/app"]
    for path in always.paths:
        assert always.record(path)["rendered"]
        assert needed.record(path)["result"] == always.record(path)["result"]


def test_without_render_the_summary_names_the_option(serve, crawl):
    result = crawl(serve(mixed_site()).url)
    assert result.paths == ["/", "/app", "/plain"]
    assert "1 page had no content without JavaScript: try render=playwright" in result.err


def test_limit_holds_and_no_page_sees_what_another_stored(serve, scrapy_crawl, playwright):
    code = """
        show(`Saw ${localStorage.length + sessionStorage.length + document.cookie}`, ['/a', '/b']);
        localStorage.seen = sessionStorage.seen = document.cookie = 'seen=1'"""
    site = serve({"*": shell(code)})
    records = scrapy_crawl(site.url, render="playwright", limit=2).records
    assert [record["result"]["title"] for record in records] == ["Saw 0", "Saw 0"]
    assert len(site.asked) == 2


def test_one_page_is_rendered_from_the_command_line(serve, render):
    site = serve(mixed_site())
    result = run(*META_CRAWLER, f"{site.url}app", *render)
    assert (result.status, result.err) == (0, "")
    assert json.loads(result.out)["result"]["title"] == "App"
    assert [asked.path for asked in site.log] == ["/app"]
