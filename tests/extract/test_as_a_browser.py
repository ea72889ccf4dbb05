"""What a page means by its refresh, its XHTML, its links' queries and its robots directives."""

import pytest

from meta_crawler import from_string
from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.robots import directives
from meta_crawler.net.headers import Headers

URL = "https://site.test/dir/page"
NOSCRIPT = '<noscript><meta http-equiv="refresh" content="0;url=/a"></noscript>'
XHTML = "application/xhtml+xml"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0;url=/a", (0, "https://site.test/a")),
        (" 1.5 , URL = 'b c' more", (1, "https://site.test/dir/b%20c")),
        ("0; urls", (0, "https://site.test/dir/urls")),
        ("3", (3, URL)),
        ("soon; url=/a", None),
        ("0x; url=/a", None),
        ("0; url=javascript:go()", None),
    ],
)
def test_a_refresh_is_read_as_the_html_standard_says(content, expected):
    assert Document(f'<meta http-equiv=Refresh content="{content}">', URL, {}).refresh() == expected


@pytest.mark.parametrize(
    ("rest", "is_followed"),
    [
        ("", True),
        ('<script>location.replace("\\/a")</script><meta property=og:title content=A>', True),
        ("<script>window.location = base + 'a'</script><p>Redirecting…", True),
        ("<body><noscript><a href=/a>Go on</a></noscript>", True),
        ("<p>Words.", False),
        ("<div id=root></div>", False),
        ("<script src=/app.js></script>", False),
        ("<script>document.write('Words.')</script>", False),
        ("<meta name=description content=Words>", False),
        (f"<script>if (old) location = '/a'</script><p>{'Words. ' * 20}", False),
    ],
)
def test_a_refresh_in_noscript_counts_only_on_a_stub(rest, is_followed):
    assert bool(Document(NOSCRIPT + rest, URL, {}).refresh()) == is_followed


@pytest.mark.parametrize(
    ("encoding", "href", "requested"),
    [
        ("gb2312", "/茶?n=茶#茶", "/%E8%8C%B6?n=%B2%E8#%E8%8C%B6"),
        ("koi8-r", "/?q=торф&x=%FF", "/?q=%D4%CF%D2%C6&x=%FF"),
        ("shift_jis", "/?q=表", "/?q=%95\\"),
        ("latin1", "/?q=é&#8364;&#33590;", "/?q=%E9%80%26%2333590%3B"),
        ("latin1", "/#é?é", "/#%C3%A9?%C3%A9"),
        ("utf-16", "/?q=é", "/?q=%C3%A9"),
    ],
)
def test_a_query_is_escaped_in_its_page_s_encoding(encoding, href, requested):
    markup = f'<a href="{href}">'.encode(encoding)
    document = Document(markup, URL, {"content-type": f"text/html; charset={encoding}"})
    written = document.tree.select_one("a").attr("href")
    assert document.resolve(written) == f"https://site.test{requested}"


def test_xhtml_is_read_as_xhtml():
    markup = """<?xml version="1.0" encoding="koi8-r"?>
    <html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a.js"/><style/>
    <title><![CDATA[Торф & <i>]]> &amp; мох</title><meta name="description" content="a/>b"/>
    <script type="application/ld+json"><![CDATA[{"@type": "Article", "headline": "A]]> &amp; B"}
    </script></head><body><iframe src="x"/><textarea/><h1>One<br/>two</h1></body></html>"""
    source = from_string(markup.encode("koi8-r"), URL, XHTML)["source"]
    assert source["html_meta"]["title"].startswith("Торф & ")
    assert source["html_meta"]["title"].endswith("& мох")
    assert (source["html_meta"]["summary"], source["html_meta"]["h1"]) == ("a/>b", ["One two"])
    assert source["schema_org"]["title"] == "A & B"


@pytest.mark.parametrize(
    ("tags", "headers", "expected"),
    [
        ("<meta name=Googlebot content=NOINDEX>", [], ["noindex"]),
        ("<meta name=bingbot content=none><meta name=robots content=all>", [], ["all", "none"]),
        ("<meta name=googlebot-news content=noindex><meta name=slurp content=noindex>", [], []),
        ("", ["otherbot: nofollow", "noindex"], ["noindex"]),
        ("", ["noarchive, otherbot: nofollow, none, BingBot:noindex"], ["noarchive", "noindex"]),
        ("", ["googlebot-image: noindex", "max-snippet: 20"], ["max-snippet:20"]),
        (
            "",
            ["googlebot: unavailable_after: Friday, 25-Jun-27 15:00:00 GMT, noindex"],
            ["unavailable_after:friday, 25-jun-27 15:00:00 gmt", "noindex"],
        ),
    ],
)
def test_directives_for_googlebot_and_bingbot_count_and_no_others(tags, headers, expected):
    sent = Headers((b"X-Robots-Tag", value.encode()) for value in headers)
    assert directives(Document(tags, URL, sent)) == expected


def test_xhtml_is_utf_8_whatever_a_meta_tag_says():
    markup = '<html><meta charset="latin1"/><title>Tørv</title></html>'.encode()
    assert from_string(markup, URL, XHTML)["result"]["title"] == "Tørv"
