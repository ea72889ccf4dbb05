"""Builds that would be broken where they are served, and where each fault is written."""

import json

import pytest

from meta_crawler import audit
from meta_crawler.extract.file_links import css_links, manifest_links
from meta_crawler.net.mistyped import why_mistyped
from tests.folders.builds import SITE, build
from tests.support import commands
from tests.support.site import Reply, page

HOME = """<!doctype html><html lang=en><head><title>Moss</title>
<link rel=stylesheet href="css/a.css"><link rel=manifest href="app.json">
<style>p { color: red }
h1 { background: url(in-style.png) }</style>
<link rel=alternate type="application/rss+xml" href="feed.xml">
</head><body><h1>Moss</h1><p style="background: url('in-attribute.png')">
<svg><use href="sprite.svg#i"/><use href="#own"/></svg>
<img src="ok.png" data-src="lazy.png" alt=""><img src="" data-src="ok.png" alt="">
<iframe data-src="frame.html"></iframe><img data-src="photo_{width}.png" alt="">
<a href="htps://example.org/">Typo</a> <a href="mailto:tova">Mail</a> <img src="" alt="Blank">
<a href="mailto:?subject=Moss">Share</a> <a href="vscode://file/a">Open</a>
</body></html>"""
FILES = {
    "css/a.css": '@import "b.css";\n/* url(comment.png) */\na { background: url(../ok.png) }',
    "css/b.css": "\n@font-face { src: url(font.woff2) }",
    "app.json": '{"icons": [\n{"src": "icon.png"}]}',
    "ok.png": "",
}
FAULTS = {
    ("asset-broken", "/in-style.png"): ("index.html", 4),
    ("asset-broken", "/feed.xml"): ("index.html", 5),
    ("asset-broken", "/in-attribute.png"): ("index.html", 6),
    ("asset-broken", "/sprite.svg"): ("index.html", 7),
    ("asset-broken", "/lazy.png"): ("index.html", 8),
    ("asset-broken", "/frame.html"): ("index.html", 9),
    ("asset-broken", "/css/font.woff2"): ("css/b.css", 2),
    ("asset-broken", "/icon.png"): ("app.json", 2),
    ("link-malformed", "htps://example.org/"): ("index.html", 10),
    ("link-malformed", "mailto:tova"): ("index.html", 10),
    ("link-malformed", "(empty src)"): ("index.html", 10),
}


def faults(target, origin=SITE, only="link-*,asset-*", **options):
    with audit(target, only=only, **options) as result:
        return {(f["rule"], f["value"].removeprefix(origin)): f for f in result.findings}


def test_every_kind_of_link_is_checked_and_placed(tmp_path, monkeypatch):
    monkeypatch.chdir(build(tmp_path, FILES | {"index.html": HOME, "404.html": page("/lost")}))
    found = {key: (f["file"], f["line"]) for key, f in faults(".", url=SITE).items()}
    assert found == FAULTS | {("link-broken", "/lost"): ("404.html", 1)}


def test_the_same_holds_for_a_url(serve):
    types = {"css": "text/css", "json": "application/json", "png": "image/png"}
    files = {
        f"/{name}": Reply(body, type=types[name.rpartition(".")[2]]) for name, body in FILES.items()
    }
    site = serve(files | {"/": HOME})
    assert faults(site.url, site.origin).keys() == FAULTS.keys()


def test_the_text_and_a_saved_page_have_places(tmp_path):
    folder = build(tmp_path / "public", FILES | {"index.html": HOME})
    command = [*commands.META_CRAWLER, "audit", "--only", "asset-broken,title-short"]
    assert "public/css/b.css:2" in commands.run(*command, folder, "--url", SITE, cwd=tmp_path).out
    done = commands.run(*command, "public/index.html", "--json", cwd=tmp_path)
    [finding] = json.loads(done.out)["findings"]
    assert (finding["file"], finding["line"]) == ("public/index.html", 1)


def test_an_empty_href_is_a_fault_only_in_a_page_s_own_content(tmp_path):
    def sphinx_like(number, text=""):
        crumbs = f'<div role=navigation><ul><li><a href="/">Docs</a><li><a href="">No. {number}</a>'
        return page(body=f"{crumbs}</ul></div><main><p>All about moss {number}. {text}</main>")

    files = {f"{number}.html": sphinx_like(number) for number in range(8)}
    files["index.html"] = sphinx_like(9, 'See <a href="">the guide</a>.')
    with audit(build(tmp_path, files), url=SITE, only="link-malformed") as result:
        assert [(f["url"], f["text"]) for f in result.findings] == [(f"{SITE}/", "the guide")]


def test_social_images_are_checked_unasked_and_on_any_page(tmp_path):
    cards = (f'<meta property=og:image content="{SITE}/{name}.png">' for name in ("gone", "cdn/a"))
    hidden = page(head="<meta name=robots content=noindex>" + "".join(cards))
    folder = build(tmp_path, {"index.html": page("a.html"), "a.html": hidden})
    found = faults(folder, only="image-broken", url=SITE, blacklist="/cdn/")
    assert found.keys() == {("image-broken", "/gone.png")}


def test_a_lost_base_path(tmp_path):
    head = f'<link rel=stylesheet href="/a.css"><link rel=canonical href="{SITE}/index.html">'
    files = {"index.html": page("/guide/", "/", "/pricing/", head=head), "a.css": ""}
    folder = build(tmp_path, files | {"guide/index.html": page()})
    assert faults(folder, url=f"{SITE}/proj/").keys() == {
        ("link-outside-base", path) for path in ("/guide/", "/a.css", "/index.html")
    }


def test_a_build_for_localhost(tmp_path):
    local = "http://localhost:1313"
    head = f"""<script src="{local}/a.js"></script><link rel=canonical href="{local}/own">
        <meta property=og:image content="{local}/card.png">"""
    files = {
        "index.html": page(f"{local}/try", head=head),
        "old.html": page(head=f'<meta http-equiv=refresh content="0; url={local}/new">'),
        "sitemap.xml": f"{local}/listed",
    }
    folder = build(tmp_path, files)
    found = faults(folder, local, "link-local", url=SITE)
    assert {path: each["severity"] for (_, path), each in found.items()} == {
        "/try": "warning",
        **dict.fromkeys(("/a.js", "/own", "/card.png", "/new", "/listed"), "error"),
    }
    assert not faults(folder, only="link-local", url="http://127.0.0.1:8000")


@pytest.mark.parametrize(
    "href",
    [
        "htp://a.org",
        "ttps://a.org",
        "HTTTPS://a.org",
        "hptts://a.org",
        "http://https://a.org",
        "malto:a@b.org",
        "localhost:3000/a",
        "example.com:8080",
        "mailto:",
        "mailto:a@b",
        "mailto://a@b.org",
        "mailto:a(at)b.org",
        "mailto:mailto:a@b.org",
        "mailto:a@b.org,c",
    ],
)
def test_mistyped(href):
    assert why_mistyped(href)


@pytest.mark.parametrize(
    "href",
    [
        "ftp://a.org",
        "ftps://a.org",
        "sftp://a.org",
        "git+https://a.org",
        "tel:123",
        "sms:1",
        "maps:q=a",
        "irc://a.org",
        "matrix:u/a",
        "magnet:?xt=a",
        "mailto:a%40b.org",
        "MAILTO:a.b+c@d.co.uk?cc=x",
        "mailto:a@b.org,%20c@d.org",
        "mailto:Tova%20%3Ca@b.org%3E",
        "com.example.app:/done",
        "File:Moss.jpg",
        "./a:b",
    ],
)
def test_not_mistyped(href):
    assert not why_mistyped(href)


def test_what_a_browser_does_not_load_is_no_link():
    css = """@namespace svg url(http://www.w3.org/2000/svg); @supports (mask: url(x)) {}
        a { --icon: url("v.png"); content: "url(no)"; fill: url(#g); mask: URL( 'a b.svg' ) }"""
    assert [link[0] for link in css_links(css)] == ["a b.svg"]
    for text in ("", "[]", '{"icons": 1}', '{"icons": [1, {"src": 2}]}'):
        assert manifest_links(text) == []
