"""The merged result, from tags as untidy as real pages write them."""

import ada_url
import pytest

from tests.extract.pages import SITE, URL, codes, json_ld, meta, metas, node, read, result

TITLE = "<title>Fallback</title>"
LADDER = {
    "open_graph": meta("og:title", "open_graph"),
    "twitter_card": meta("twitter:title", "twitter_card"),
    "html_meta": "<title>html_meta</title>",
    "schema_org": json_ld(node(headline="schema_org")),
}


@pytest.mark.parametrize("absent", range(5))
def test_the_first_source_in_the_promised_order_wins(absent):
    head = "".join(reversed(list(LADDER.values())[absent:]))
    record = read(head, "<h1>content</h1>")
    assert record["result"]["title"] == record["origin"]["title"] == [*LADDER, "content"][absent]


@pytest.mark.parametrize(
    ("head", "body", "title"),
    [
        ("<title>Peat</title>", "<svg><title>Search</title></svg>", "Peat"),
        ("", "<svg><title>Search</title></svg>", None),
        ("<title>Cut - dry - burn | Almanac</title>", "", "Cut - dry - burn | Almanac"),
        ("<title>\n  Cutting\r\n\tpeat&nbsp;</title>", "", "Cutting peat"),
        ("<title>The &lt;meter&gt; tag</title>", "", "The <meter> tag"),
        ("<title> </title><title>Second</title>", "", "Second"),
        (TITLE + meta("og:title", "Peat", "name"), "", "Peat"),
        (TITLE + meta("twitter:title", "Peat", "property"), "", "Peat"),
        (TITLE + '<meta name="x" property="og:title" content="Peat">', "", "Peat"),
        (TITLE + '<meta property="dc:title og:title" content="Peat">', "", "Peat"),
        (TITLE + '<META PROPERTY=" OG:Title " CONTENT=Peat>', "", "Peat"),
        (TITLE + '<meta name="twitter:title" value="Peat">', "", "Peat"),
        (TITLE, "<p>Late</p>" + meta("og:title", "Peat"), "Peat"),
        ("<div>Stray</div>" + meta("og:title", "Peat"), "", "Peat"),
        (meta("og:title", "") + meta("og:title", "Peat") + meta("og:title", "Moss"), "", "Peat"),
        (f"{TITLE}<!-- {meta('og:title', 'Old')} -->", "", "Fallback"),
        (f"{TITLE}<script>'{meta('og:title', 'Code')}'</script>", "", "Fallback"),
        (TITLE, f"<template>{meta('og:title', 'Inert')}</template>", "Fallback"),
        (meta("og:title", "Moss &amp; peat&#8217;s age"), "", "Moss & peat’s age"),
        (meta("og:title", "R&D &notes; AT&T"), "", "R&D &notes; AT&T"),
        (
            meta("og:title", "Using {{ braces }} in templates"),
            "",
            "Using {{ braces }} in templates",
        ),
        (meta("og:title", "Null results"), "", "Null results"),
        (meta("og:title", "1984"), "", "1984"),
    ],
)
def test_title(head, body, title):
    assert result(head, body)["title"] == title


@pytest.mark.parametrize(
    "unusable",
    [
        *("", " ", "null", "undefined", "None", "[object Object]", "{{ page.title }}", "${title}"),
        *("<%= title %>", "%%title%%", "{% block title %}", "{{ page.title }} | Bog Almanac"),
    ],
)
def test_an_unusable_value_gives_way_and_leaves_a_note(unusable):
    record = read(TITLE + metas(("og:title", unusable), ("og:image", unusable)))
    assert (record["result"]["title"], record["result"]["image"]) == ("Fallback", None)
    assert codes(record) == ["placeholder" if unusable.strip() else "blank"] * 2


@pytest.mark.parametrize(
    ("written", "summary", "notes"),
    [
        ("Cut it.\r\n\r\nDry it. ", "Cut it. Dry it.", []),
        ("When List<T> has a > b.", "When List<T> has a > b.", []),
        ("<p>Cut it <b>wet</b>.</p>", "Cut it wet.", ["markup"]),
        ("Cut &amp; dry", "Cut & dry", ["double_escaped"]),
    ],
)
def test_summary(written, summary, notes):
    record = read(meta("Description", written))
    assert (record["result"]["summary"], codes(record)) == (summary, notes)


@pytest.mark.parametrize(
    ("head", "image"),
    [
        (meta("og:image", "../i/a.jpg"), f"{SITE}/i/a.jpg"),
        (meta("og:image", "//cdn.invalid/a.jpg"), "https://cdn.invalid/a.jpg"),
        (meta("og:image", " /i/a b.jpg\n"), f"{SITE}/i/a%20b.jpg"),
        ('<base href="/v2/">' + meta("og:image", "a.jpg"), f"{SITE}/v2/a.jpg"),
        ('<base href="//cdn.invalid">' + meta("og:image", "/a.jpg"), "https://cdn.invalid/a.jpg"),
        ('<meta property="og:image" content="/t?a=1&reg=2&amp;b">', f"{SITE}/t?a=1&reg=2&b"),
        (meta("og:image", "/t?a=1&amp;b=2"), f"{SITE}/t?a=1&b=2"),
        (meta("og:image", "/fit/a%2Fb?s=x%2By"), f"{SITE}/fit/a%2Fb?s=x%2By"),
        (meta("og:image:url", "/a.jpg"), f"{SITE}/a.jpg"),
        (metas(("twitter:image", "/b"), ("og:image:secure_url", "/a")), f"{SITE}/a"),
        (metas(("og:image", "/a"), ("og:image", "/b"), ("og:image:width", "999")), f"{SITE}/a"),
        (metas(("og:image", "javascript:void(0)"), ("twitter:image:src", "/b")), f"{SITE}/b"),
        (meta("og:image", "data:image/gif;base64,R0lG"), None),
        (meta("og:image", f"{SITE}/undefined"), None),
        ('<link rel="image_src" href="/a.jpg">', f"{SITE}/a.jpg"),
        ('<meta itemprop="image" content="/a.jpg">', f"{SITE}/a.jpg"),
    ],
)
def test_image(head, image):
    assert result(head)["image"] == image


@pytest.mark.parametrize(
    "reference",
    [
        *("/", "/a/./b", "/a/../b", "/a/%2e%2e/b", "/a//b", "/a?", "/a?b='c'", "/a^b", "/a#b"),
        *("https://A.invalid/B", "https://a.invalid", "https://a.invalid:443/", "http://1.2.3/"),
        *("https://bücher.invalid/ä", "https://a.invalid/a,b=c@d?e=f:g/h"),
    ],
)
def test_urls_are_spelt_as_a_browser_spells_them(reference):
    assert result(meta("og:image", reference))["image"] == ada_url.join_url(URL, reference)


def test_a_relative_url_with_nothing_to_resolve_it_against_is_null():
    record = read(meta("og:image", "/a.jpg"), url=None)
    assert (record["result"]["image"], codes(record)) == (None, ["unresolvable_url"])


@pytest.mark.parametrize(
    ("head", "author"),
    [
        (metas(("article:author", "https://x.invalid/tova"), ("author", "Tova Hal")), "Tova Hal"),
        (metas(("author", "Web Desk"), ("article:author", "Tova Hal")), "Tova Hal"),
        (metas(("article:author", "Tova Hal"), ("article:author", "Ivo Ek")), "Tova Hal, Ivo Ek"),
        (meta("article:author", "100004155"), None),
        (meta("author", "By Tova Hal"), "Tova Hal"),
        (meta("author", "tova@almanac.invalid (Tova Hal)"), "Tova Hal"),
        (metas(("twitter:creator", "@tova"), ("author", "Tova Hal")), "@tova"),
        (meta("twitter:creator", "https://x.invalid/tova"), None),
        (metas(("twitter:creator", "@bog"), ("twitter:site", "@Bog"), ("author", "Ivo")), "Ivo"),
        (metas(("twitter:creator", "@bog"), ("twitter:site", "@bog")), "@bog"),
    ],
)
def test_author(head, author):
    assert result(head)["author"] == author


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Tova Hal and Ivo Ek", ["Tova Hal", "Ivo Ek"]),
        ("Tova Hal, Science Editor", ["Tova Hal"]),
        ("Hal, Tova", ["Hal, Tova"]),
        ("Hal, Tova; Ek, Ivo", ["Hal, Tova", "Ek, Ivo"]),
        ("Ivo Ek, Jr.", ["Ivo Ek, Jr."]),
        ("Institute of Bog and Fen Studies", ["Institute of Bog and Fen Studies"]),
        ("Di Marsh", ["Di Marsh"]),
        ("@tova", []),
    ],
)
def test_authors_are_names(written, authors):
    assert result(meta("author", written))["authors"] == authors


@pytest.mark.parametrize(
    ("written", "language", "published"),
    [
        ("2021-04-05T23:50:00-07:00", "", "2021-04-05T23:50:00-07:00"),
        ("2021-04-05T08:00:00.123Z", "", "2021-04-05T08:00:00+00:00"),
        ("2021-04-05 08:00:00 +0200", "", "2021-04-05T08:00:00+02:00"),
        ("Mon, 05 Apr 2021 08:00:00 GMT", "", "2021-04-05T08:00:00+00:00"),
        ("April 5th, 2021 3:30 pm EDT", "", "2021-04-05T15:30:00-04:00"),
        ("Fri, 04/23/2021 - 10:05", "", "2021-04-23T10:05:00"),
        ("5. März 2021", "de", "2021-03-05"),
        ("2021年4月5日", "ja", "2021-04-05"),
        ("20210405", "", "2021-04-05"),
        ("1617609600", "", "2021-04-05T08:00:00+00:00"),
        ("04/05/2021", "en-US", "2021-04-05"),
        ("04/05/2021", "fr", "2021-05-04"),
        ("04/05/2021", "en", None),
        ("2021-02-30", "", None),
        ("1970-01-01T00:00:00Z", "", None),
        ("0000-00-00 00:00:00", "", None),
        ("2999-01-01", "", None),
    ],
)
def test_published(written, language, published):
    head = metas(("article:modified_time", "2024-01-02"), ("article:published_time", written))
    record = read(head, root=f'lang="{language}"')
    assert (record["result"]["published"], record["result"]["modified"]) == (
        published,
        "2024-01-02",
    )
    assert codes(record) == ([] if published else ["invalid_date"])


@pytest.mark.parametrize(
    ("head", "root", "language"),
    [
        (metas(("og:locale:alternate", "fr_FR"), ("og:locale", "nl_BE")), "lang=nl", "nl-BE"),
        (meta("og:locale", "english"), "lang=EN-gb", "en-GB"),
        (meta("Content-Language", "de-at, en", "http-equiv"), 'lang=""', "de-AT"),
        ("", "xml:lang=fi", "fi"),
        ("", "lang=zh-hant-tw", "zh-Hant-TW"),
        ("", "lang=sr_latn", "sr-Latn"),
        ("", "lang=deu", "de"),
        ("", "lang=und", None),
        ("", 'lang="{{ lang }}"', None),
    ],
)
def test_language(head, root, language):
    assert result(head, root=root)["language"] == language


def link(rel, href, **details):
    return f'<link rel="{rel}" href="{href}" {" ".join(f"{k}={v!r}" for k, v in details.items())}>'


RSS = "application/rss+xml"


@pytest.mark.parametrize(
    ("field", "head"),
    [
        ("favicon", link("mask-icon", "/no") + link("Shortcut Icon", "/yes")),
        ("favicon", link("apple-touch-icon", "/no") + link("icon", "/yes")),
        ("favicon", link("icon", "data:,") + link("apple-touch-icon", "/yes")),
        ("feed", link("alternate", "/comments/", type=RSS) + link("alternate", "/yes", type=RSS)),
        ("feed", link("alternate", "/api", type="application/json") + link("feed", "/yes")),
        ("feed", link("alternate", "/de", hreflang="de") + link("alternate", "/yes", type=RSS)),
        ("feed", link("alternate", "/yes", type="Application/Atom+XML; charset=utf-8")),
        ("canonical", meta("og:url", f"{SITE}/no") + link("canonical", "/yes")),
        ("canonical", link("canonical", "") + meta("og:url", f"{SITE}/yes")),
    ],
)
def test_links(field, head):
    assert result(head)[field] == f"{SITE}/yes"


@pytest.mark.parametrize(
    "head",
    [
        metas(("keywords", "other"), ("article:tag", "peat"), ("article:tag", "raised bog")),
        meta("keywords", ", peat ,raised bog,, Peat, "),
        meta("news_keywords", "peat; raised bog"),
        meta("keywords", "peat、raised bog"),
        json_ld(node(keywords="peat, raised bog")),
        json_ld(node(keywords=["peat", {"name": "raised bog"}])),
    ],
)
def test_keywords(head):
    assert result(head)["keywords"] == ["peat", "raised bog"]
