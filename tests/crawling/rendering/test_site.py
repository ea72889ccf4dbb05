"""One crawl of a site that is made of scripts, with each engine."""

from types import SimpleNamespace

import pytest

from tests.crawling.rendering.pages import leaving_for, script, shell
from tests.support.commands import META_CRAWLER, run
from tests.support.site import Reply, Site, page, redirect, text

APP = """
var tag = document.createElement("meta");
tag.setAttribute("property", "og:description");
tag.content = "Added late";
document.head.appendChild(tag);
"""
HEAVY = """
<img src=/photo><video src=/film autoplay></video><iframe src=/private/framed></iframe>
<link rel=stylesheet href=/style.css><b>.</b>
"""
FONT = "@font-face {font-family: a; src: url(/font)} b {font-family: a; background: url(/tile)}"
FREEING = """show('Freed');
document.querySelector('[name=robots]').content = 'index';
document.querySelector('[rel=canonical]').href = '/freed'"""
COOKIE_GATE = shell("document.cookie = 'passed=yes'; location.reload()")


def pages_of(cdn, elsewhere):
    pages = {
        "/data": shell(
            "ask('/api', show, 'asked for')",
            f'<script src="{cdn.url}moved.js"></script><script src=/app.js></script>',
        ),
        "/freed": shell(FREEING, "<meta name=robots content=noindex><link rel=canonical href=/>"),
        "/late": shell("setTimeout(function () { show('Late') }, 1200)"),
        "/heavy": shell("show('Heavy')", f"{HEAVY}<script src=/app.js></script>"),
        "/nosy": shell("ask('/private/api', function (a) { ask('/cart/api', show) })"),
        "/old": redirect("/latin"),
        "/gone": Reply(shell("show('Gone')"), 404),
        "/file": Reply(b"%PDF", type="application/pdf"),
        "/hop": leaving_for("/hop-2"),
        "/hop-by-file": shell(markup="<script src=/hop.js></script>"),
        "/to-missing": leaving_for("/missing"),
        "/to-elsewhere": leaving_for(elsewhere.url),
        "/to-private": leaving_for("/private/page"),
        "/to-cart": shell("setTimeout(function () { location.replace('/cart') }, 50)"),
        "/routed": shell("history.replaceState(null, '', '/routed/home'); show('Routed')"),
        "/routed-to-private": shell("history.replaceState(null, '', '/private/r'); show('No')"),
        "/restless": shell("show('Restless'); setTimeout(function () { location.reload() }, 50)"),
        "/odd|name": shell("show('Half \\ud800'); window.close()"),
        "/gate": lambda asked: (
            page(title="Inside") if "passed=yes" in asked.headers.get("Cookie", "") else COOKIE_GATE
        ),
    }
    return pages | {
        "/": shell(f"show('Home', {list(pages)})", "<script src=/app.js></script>"),
        "/robots.txt": text("User-agent: *\nDisallow: /private"),
        "/app.js": script(APP),
        "/hop.js": script("location.href = '/by-file'"),
        "/style.css": Reply(FONT, type="text/css"),
        "/api": lambda asked: text(f"Data {asked.body.decode()}", delay=0.7),
        "/private/api": text("Forbidden data"),
        "/cart/api": text("Blacklisted data"),
        "/latin": Reply(shell("show('Café')").encode("cp1252"), type="text/html; charset=latin1"),
        "/hop-2": redirect("/landed"),
        "/landed": shell("show('Landed')"),
        "/by-file": page(title="By file"),
    }


@pytest.fixture(scope="module")
def crawled(render, tmp_path_factory):
    out = tmp_path_factory.mktemp("site") / "out.json"
    cdn = Site({"/moved.js": redirect("/lib.js"), "/lib.js": script("document.dir = 'rtl'")})
    elsewhere = Site({"*": page()})
    site = Site(pages_of(cdn, elsewhere))
    flags = ["--blacklist", "/cart", "--select", '{"dir": "html::attr(dir)"}', "-O", out]
    flags += ["-s", "USER_AGENT=almanac"]
    result = run(*META_CRAWLER, "crawl", site.url, *render, *flags, output=out)
    for each in (site, cdn, elsewhere):
        each.close()
    assert result.status == 0, result.err
    return SimpleNamespace(run=result, site=site, cdn=cdn, elsewhere=elsewhere, out=out)


def title(crawled, path):
    return crawled.run.record(path)["result"]["title"]


def test_links_that_scripts_add_are_followed(crawled):
    expected = """/ /by-file /data /gate /gone /heavy /landed /late /latin /missing /nosy /restless
        /odd|name /routed/home /freed"""
    assert crawled.run.paths == sorted(expected.split())
    assert "Warning" not in crawled.run.err
    assert "Traceback" not in crawled.run.err


def test_tags_that_scripts_add_are_read_and_named(crawled, engine):
    home = crawled.run.record("/")
    assert (home["result"]["title"], home["result"]["summary"]) == ("Home", "Added late")
    assert home["result"]["language"] == "en"
    assert home["rendered"] == {
        "engine": engine,
        "added": ["og:description", "title"],
        "changed": [],
    }
    assert crawled.run.record("/by-file")["rendered"]["added"] == []


def test_a_noindex_that_a_script_removes_still_hides_the_page(crawled):
    freed, home = crawled.run.record("/freed"), crawled.site.url
    assert freed["source"]["html_meta"]["noindex"] == "noindex"
    assert freed["rendered"]["changed"] == [
        {"tag": "canonical", "sent": home, "rendered": f"{home}freed"},
        {"tag": "robots", "sent": "noindex", "rendered": None},
    ]


def test_the_audit_reports_social_tags_that_need_scripts(crawled):
    assert "social-tags-need-scripts" in run(*META_CRAWLER, "audit", crawled.out, "--json").out


def test_slow_data_timers_and_other_hosts_scripts_are_waited_for(crawled):
    assert title(crawled, "/data") == "Data asked for"
    assert title(crawled, "/late") == "Late"
    assert "rtl" in crawled.run.record("/data")["selected"]["dir"]


def test_the_page_keeps_its_encoding(crawled):
    assert title(crawled, "/latin") == "Café"
    assert title(crawled, "/odd|name").startswith("Half")


def test_records_have_the_real_status_and_final_url(crawled):
    record, origin = crawled.run.record, crawled.site.origin
    assert (record("/gone")["status"], record("/gone")["rendered"]) == (404, None)
    assert (record("/missing")["status"], record("/missing")["error"]) == (404, "HTTP 404")
    assert record("/landed")["redirects"] == [f"{origin}/hop", f"{origin}/hop-2"]
    assert record("/by-file")["redirects"] == [f"{origin}/hop-by-file"]
    assert title(crawled, "/landed") == "Landed"


def test_a_routers_redirect_changes_the_url_without_a_request(crawled):
    assert title(crawled, "/routed/home") == "Routed"
    assert "/routed/home" not in crawled.site.asked


def test_a_reload_is_followed_only_after_a_new_cookie(crawled):
    assert title(crawled, "/gate") == "Inside"
    assert title(crawled, "/restless") == "Restless"


def test_a_scripts_redirect_is_checked_before_it_is_requested(crawled):
    assert crawled.elsewhere.log == []
    assert not {"/private/page", "/cart"} & set(crawled.site.asked)
    assert "1 redirected off the site" in crawled.run.err
    assert "1 redirected to an excluded URL" in crawled.run.err


def test_forbidden_data_is_not_used(crawled, engine):
    assert title(crawled, "/nosy") == "refused"
    assert f"from {crawled.site.origin}: forbidden by robots.txt" in crawled.run.err
    if engine == "playwright":
        assert not {"/private/api", "/cart/api"} & set(crawled.site.asked)


def test_images_media_fonts_and_frames_are_not_loaded(crawled):
    asked = set(crawled.site.asked)
    assert "/style.css" in asked
    assert not {"/photo", "/tile", "/film", "/font", "/private/framed", "/favicon.ico"} & asked


def test_the_browser_does_not_ask_for_a_page_again(crawled, engine):
    assert [crawled.site.asked.count(path) for path in ("/", "/data", "/restless")] == [1, 1, 1]
    if engine == "playwright":
        assert crawled.site.asked.count("/app.js") == 1


def test_every_request_has_our_user_agent(crawled):
    assert {a.headers["User-Agent"] for a in crawled.site.log + crawled.cdn.log} == {"almanac"}
