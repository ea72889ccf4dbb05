"""What Google's documents ask of a site, and the look-alikes that they allow."""

import json

import pytest

from tests.auditing.crawls import PICTURE, SITE, canonical, hreflang, html, meta
from tests.support import commands
from tests.support.site import page, redirect

MB = 2**20
ROBOTS = """
User-agent: Bingbot
User-agent: GPTBot
Disallow: /

User-agent: PerplexityBot
Disallow: /twin
"""
UPGRADING = '<meta http-equiv="Content-Security-Policy" content="upgrade-insecure-requests">'
INSECURE = """<script src="http://cdn.invalid/a.js"></script><img alt="" src="http://cdn.invalid/a.png">
<a href="http://cdn.invalid/">A link</a>"""
VERSIONS = [("en", "/en"), ("de", "/hidden"), ("fr", "/moved"), ("es", "/copy")]
VERSIONS += [("x-default", "/chooser"), ("nl", "/nl-1"), ("nl", "/nl-2")]
REFRESH = '<meta http-equiv="refresh" content="0;url=/en">'
TWIN = {"title": "<title>Two pages that are quite the same</title>", "canonical": ""}
PAGES = {
    "/large": {"extra": f"<script>//{'x' * 2 * MB}</script>"},
    "/heavy": {"body": '<img alt="" src="/big.png"><video src="/big.mp4"></video>'},
    "/scripted": {"extra": '<script src="/big.js"></script>'},
    "/insecure": {"body": INSECURE},
    "/upgraded": {"body": INSECURE, "extra": UPGRADING},
    "/part": {"canonical": canonical("/part#top") + canonical("/part")},
    "/twice": {"body": canonical("/twice")},
    "/tracked": {"canonical": ""},
    "/alone": {"canonical": ""},
    **{f"/twin-{n}": TWIN | {"body": "<p>The same words." * 20} for n in (1, 2)},
    **{f"/empty-{n}": TWIN for n in (1, 2)},
    "/unseen": {
        "body": """<script id="data"></script><template id="row"><b id="inert"></b></template>
        <a href="#data">a</a><a href="#row">b</a><a href="#inert">c</a>
        <input type="text" src="/unused.png"><input type="IMAGE" alt="Go" src="/go.png">"""
    },
    "/en": {"extra": hreflang(*VERSIONS)},
    "/hidden": {"extra": meta("robots", "noindex") + hreflang(("de", "/hidden"), ("en", "/en"))},
    "/moved": {"extra": REFRESH},
    "/chooser": {"extra": REFRESH},
    "/copy": {"canonical": canonical("/en"), "extra": hreflang(("en", "/en"))},
    **{f"/nl-{n}": {"extra": hreflang(("en", "/en"), ("nl", f"/nl-{n}"))} for n in (1, 2)},
    "/stray": {"body": hreflang(("en", "/stray"), ("de", "/alone"))},
    "/mapped-en": {},
    "/mapped-de": {},
}
MAPPED = {
    "/mapped-en": [("en-UK", "/mapped-en"), ("de", "/mapped-de"), ("fr", "/mapped-fr")],
    "/mapped-de": [("de", "/mapped-de")],
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    links = "".join(f'<a href="{path}">A page</a>' for path in (*PAGES, "/tracked?utm_source=a"))
    (folder / "index.html").write_text(html("/", body=links))
    for path, changes in PAGES.items():
        (folder / f"{path[1:]}.html").write_text(html(path, **changes))
    for name in ("icon.png", "card.png", "big.png", "big.mp4", "big.js"):
        (folder / name).write_bytes(PICTURE.ljust(3 * MB // 2 if "big" in name else 0))
    entries = "".join(
        f"<url><loc>{SITE}{path}</loc>{hreflang(*named).replace('>', '/>')}</url>"
        for path, named in MAPPED.items()
    ).replace("<link", "<xhtml:link")
    (folder / "sitemap.xml").write_text(
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" '
        f'xmlns:xhtml="http://www.w3.org/1999/xhtml">{entries}</urlset>'
    )
    (folder / "robots.txt").write_text(ROBOTS)
    done = commands.run(*commands.META_CRAWLER, "audit", folder, "--url", SITE, "--json")
    assert done.status == 0, done.err
    return json.loads(done.out.replace(SITE, ""))["findings"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("page-too-large", {("/large", "2.0 MB")}),
        ("asset-heavy", {("/heavy", "/big.png")}),
        ("asset-broken", {("/unseen", "/go.png")}),
        ("fragment-missing", {("/unseen", "/unseen#inert")}),
        ("mixed-content", {("/insecure", f"http://cdn.invalid/a.{end}") for end in ("js", "png")}),
        ("canonical-fragment", {("/part", "/part#top")}),
        ("canonical-several", set()),
        ("canonical-ignored", set()),
        ("canonical-missing", {("/tracked", None), ("/twin-1", None), ("/twin-2", None)}),
        ("hreflang-not-indexable", {("/en", "/hidden"), ("/en", "/moved"), ("/en", "/copy")}),
        ("hreflang-several", {("/en", "nl")}),
        ("hreflang-ignored", {("/stray", "/stray, /alone")}),
        ("hreflang-invalid", {("/mapped-en", "en-UK")}),
        ("hreflang-no-return", {("/mapped-en", "/mapped-de")}),
        ("hreflang-broken", {("/mapped-en", "/mapped-fr")}),
        ("robots-blocks-bot", {("/robots.txt", "Bingbot"), ("/robots.txt", "GPTBot")}),
        ("sitemap-broken", set()),
    ],
)
def test_a_rule_finds_what_was_planted_and_no_more(findings, rule, expected):
    assert {(each["url"], each["value"]) for each in findings if each["rule"] == rule} == expected


def test_an_image_and_a_training_robot_are_milder(findings):
    rules = "mixed-content", "robots-blocks-bot"
    assert {each["value"]: each["severity"] for each in findings if each["rule"] in rules} == {
        "http://cdn.invalid/a.js": "error",
        "http://cdn.invalid/a.png": "warning",
        "Bingbot": "warning",
        "GPTBot": "info",
    }


def test_a_redirect_s_own_fragment_replaces_the_link_s(serve):
    site = serve(
        {
            "/": page("/older#a", "/old#a", "/plain#a"),
            "/older": redirect("/old", 301),
            "/old": redirect("/new#part", 301),
            "/plain": redirect("/new", 301),
            "/new": page(body='<b id="part">Here</b>'),
        }
    )
    found = json.loads(commands.run(*commands.META_CRAWLER, "audit", site.url, "--json").out)
    missing = [each["value"] for each in found["findings"] if each["rule"] == "fragment-missing"]
    assert (missing, site.asked.count("/new")) == ([f"{site.url}plain#a"], 1)
