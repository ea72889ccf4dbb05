"""Each source's whole protocol, and the user's own fields."""

import pytest

from meta_crawler import from_string, from_url
from meta_crawler.errors import OptionError
from tests.extract.pages import SITE, article, codes, html, json_ld, meta, metas, node, read
from tests.support.site import Reply


def test_each_open_graph_image_keeps_its_own_details():
    head = metas(
        ("og:image", f"{SITE}/a.png"),
        ("og:image:secure_url", f"{SITE}/secure.png"),
        ("og:image:width", "1200"),
        ("og:image:height", "630"),
        ("og:image:type", "image/png"),
        ("og:image:alt", "A bog"),
        ("og:image", f"{SITE}/b.png"),
        ("og:image:width", "wide"),
        ("og:video", f"{SITE}/a.mp4"),
        ("og:audio", f"{SITE}/a.mp3"),
    )
    record = read(head)
    found = record["source"]["open_graph"]
    first, second = found["images"]
    assert first == {
        "url": f"{SITE}/a.png",
        "secure_url": f"{SITE}/secure.png",
        "type": "image/png",
        "width": 1200,
        "height": 630,
        "alt": "A bog",
    }
    assert second == dict.fromkeys(first) | {"url": f"{SITE}/b.png"}
    assert [found[kind][0]["url"][-3:] for kind in ("videos", "audio")] == ["mp4", "mp3"]
    assert codes(record) == ["invalid_number"]


@pytest.mark.parametrize(
    ("tags", "key", "value"),
    [
        ([("og:locale:alternate", "de_DE")], "locale_alternates", ["de_DE"]),
        ([("og:locale", "english")], "locale", "english"),
        (
            [("article:section", "Bogs"), ("article:tag", "peat")],
            "article",
            {"section": "Bogs", "tag": ["peat"]},
        ),
        ([("book:isbn", "978-1")], "book", {"isbn": "978-1"}),
        ([("profile:first_name", "Tova")], "profile", {"first_name": "Tova"}),
        (
            [("music:song", f"{SITE}/s"), ("music:song:track", "2")],
            "music",
            {"song": [{"url": f"{SITE}/s", "track": "2"}]},
        ),
        (
            [("video:actor", f"{SITE}/a"), ("video:actor:role", "Cutter")],
            "video",
            {"actor": [{"url": f"{SITE}/a", "role": "Cutter"}]},
        ),
        (
            [("product:price:amount", "4.50"), ("og:price:currency", "EUR")],
            "product",
            {"price_amount": "4.50", "price_currency": "EUR"},
        ),
    ],
)
def test_open_graph_properties(tags, key, value):
    assert read(metas(*tags))["source"]["open_graph"][key] == value


def test_twitter_player_and_app():
    head = metas(
        ("twitter:card", "player"),
        ("twitter:player", f"{SITE}/embed"),
        ("twitter:player:width", "480"),
        ("twitter:app:id:iphone", "42"),
        ("twitter:app:url:iphone", "almanac://peat"),
        ("twitter:app:country", "IE"),
    )
    card = read(head)["source"]["twitter_card"]
    assert (card["card"], card["player"]) == ("player", {"url": f"{SITE}/embed", "width": 480})
    assert card["app"] == {"iphone": {"id": "42", "url": "almanac://peat"}, "country": "IE"}


def test_the_last_twitter_card_counts():
    cards = [("twitter:card", kind) for kind in ("summary", "summary_large_image", "")]
    assert read(metas(*cards))["source"]["twitter_card"]["card"] == "summary_large_image"


def test_html_meta():
    head = f"""
        <title>One</title><title>Two</title>
        <meta name=robots content="NoIndex, max-snippet: 20">
        <meta name=theme-color content="#354"><meta name=DC.Creator content="Tova Hal">
        <meta name=citation_author content="Hal, Tova"><meta name=citation_author content="Ek, Ivo">
        <link rel=alternate hreflang=de_DE href="{SITE}/de"><link rel=icon sizes=32x32 href=/i.png>
        <link rel=manifest href=/app.json><link rel=amphtml href=/amp>
        <link rel=alternate type=application/json+oembed href=/oembed>"""
    found = read(head, "<h1>A<br>bog</h1><h1>Fen</h1>")["source"]["html_meta"]
    expected = {
        "titles": ["One", "Two"],
        "h1": ["A bog", "Fen"],
        "robots": ["noindex", "max-snippet:20"],
        "theme_color": "#354",
        "dublin_core": {"creator": ["Tova Hal"]},
        "citation": {"author": ["Hal, Tova", "Ek, Ivo"]},
        "hreflang": [{"language": "de_DE", "url": f"{SITE}/de"}],
        "icons": [{"url": f"{SITE}/i.png", "rel": "icon", "sizes": "32x32", "type": None}],
        "manifest": f"{SITE}/app.json",
        "amp": f"{SITE}/amp",
        "oembed": [{"url": f"{SITE}/oembed", "type": "application/json+oembed", "title": None}],
        "feeds": [],
    }
    assert {key: found[key] for key in expected} == expected


def test_headers_declare_robots_canonical_and_language(serve):
    headers = {
        "X-Robots-Tag": "noarchive, otherbot: noindex",
        "Link": f'<{SITE}/a,b>; rel="canonical", </style.css>; rel=preload',
        "Content-Language": "ga",
    }
    site = serve({"/": Reply(html("<title>Peat</title>"), headers=headers)})
    found = from_url(site.origin, public_only=False)["source"]["html_meta"]
    assert found["robots"] == ["noarchive"]
    assert (found["canonical"], found["language"]) == (f"{SITE}/a,b", "ga")


def test_a_well_made_page_has_no_notes():
    head = metas(("og:title", "Peat"), ("og:image", f"{SITE}/a.png"), ("description", "Bogs."))
    head += '<link rel=icon href=/i.png><link rel=alternate type="application/rss+xml" href=f>'
    assert read(head + json_ld(node(image="/a.png")), article(), "lang=en")["notes"] == []


def test_a_note_says_where_the_fault_was():
    assert read(meta("og:image", "/a.png") + "<link rel=canonical href=/a>")["notes"] == [
        {"code": "relative_url", "source": "open_graph", "field": "image", "value": "/a.png"},
        {"code": "relative_url", "source": "html_meta", "field": "canonical", "value": "/a"},
    ]


def test_meta_types_copies_tags_as_written():
    head = metas(("og:title", " Peat "), ("og:image", "/a"), ("og:image", "/b"), ("other", "x"))
    copied = read(head, meta_types="og:*,robots")["meta"]
    assert copied == {"og:title": " Peat ", "og:image": ["/a", "/b"], "robots": None}


def test_select_takes_css_and_xpath():
    select = {
        "price": ".price::text",
        "sizes": "//li/text()",
        "none": "table",
        "js": "script::text",
    }
    body = "<b class=price>4 €</b><li>S<li>M</li><script>sku=1</script>"
    selected = read(body=body, select=select)["selected"]
    assert selected == {"price": "4 €", "sizes": ["S", "M"], "none": None, "js": "sku=1"}


def test_select_reads_the_page_in_its_own_encoding():
    page = html("<meta charset=koi8-r>", "<b>Торф</b>").encode("koi8-r")
    assert from_string(page, select={"name": "b::text"})["selected"] == {"name": "Торф"}


def test_a_bad_selector_is_refused():
    with pytest.raises(OptionError, match="not valid XPath"):
        read(select={"price": "//b["})
