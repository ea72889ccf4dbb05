"""JSON-LD, microdata and RDFa, and the choice of the main entity."""

import html
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extract.pages import SITE, URL, codes, json_ld, node, read, result, script

TOVA = node("Person", name="Tova Hal")
POST = node(headline="Peat", author=TOVA, image=f"{SITE}/a.jpg")
WRITTEN = json.dumps(POST)


@pytest.mark.parametrize(
    "broken",
    [
        f"/*<![CDATA[*/{WRITTEN}/*]]>*/",
        f"//<![CDATA[\n{WRITTEN}\n//]]>",
        f"<!-- {WRITTEN} -->",
        f"{WRITTEN};",
        f"{WRITTEN[:-1]},}}",
        f"{{ // by hand\n /* twice */ {WRITTEN[1:]}",
        f"{json.dumps(node('WebSite', name='Almanac'))}\n{WRITTEN}",
        WRITTEN.replace("Tova Hal", "Tova\n\tHal"),
        WRITTEN.replace('"', "'"),
        html.escape(WRITTEN),
    ],
)
def test_slightly_broken_json_ld_is_repaired(broken):
    record = read(script(broken))
    found = record["result"]
    assert (found["title"], found["author"], found["image"]) == ("Peat", "Tova Hal", POST["image"])
    assert codes(record) == ["repaired_json_ld"]


@pytest.mark.parametrize("bad", ['{"@type": "Article", "headline": "Cut o', "words", "7"])
def test_a_hopeless_block_costs_only_itself(bad):
    record = read(script(" ") + script(bad) + json_ld(POST))
    assert record["source"]["schema_org"]["json_ld"] == [POST]
    assert codes(record) == ["blank", "invalid_json_ld"]


@pytest.mark.parametrize(
    ("properties", "field", "value"),
    [
        ({"headline": "Moss &amp; O&#39;Hara"}, "title", "Moss & O'Hara"),
        ({"headline": {"@value": "Peat", "@language": "en"}}, "title", "Peat"),
        ({"author": "Tova Hal"}, "authors", ["Tova Hal"]),
        ({"author": [TOVA, "Ivo Ek", TOVA]}, "author", "Tova Hal, Ivo Ek"),
        ({"author": {"givenName": "Tova", "familyName": "Hal"}}, "author", "Tova Hal"),
        ({"author": {"@id": "#nobody"}}, "author", None),
        ({"author": {}}, "author", None),
        ({"author": {"name": f"{SITE}/tova"}}, "author", None),
        ({"image": [{"url": "/a.jpg"}, "/b.jpg"]}, "image", f"{SITE}/a.jpg"),
        ({"image": {"contentUrl": "/a.jpg"}}, "image", f"{SITE}/a.jpg"),
        ({"image": [{}, None]}, "image", None),
        ({"datePublished": "0001-01-01T00:00:00"}, "published", None),
        ({"dateModified": "2020-02-03"}, "published", None),
        ({"inLanguage": "pt-br"}, "language", "pt-BR"),
        ({"publisher": {"name": "Bog Almanac"}}, "site_name", "Bog Almanac"),
        ({"@type": ["https://schema.org/BlogPosting", "Thing"]}, "type", "BlogPosting"),
    ],
)
def test_values_in_every_shape(properties, field, value):
    assert result(json_ld(node() | properties))[field] == value


def test_references_are_followed_across_blocks():
    post = node(headline="Peat", author={"@id": "#tova"}, image={"@id": f"{SITE}/#cover"})
    others = [
        TOVA | {"@id": "#tova"},
        node("ImageObject", url="/a.jpg") | {"@id": f"{SITE}/#cover"},
    ]
    found = result(json_ld({"@graph": [node("WebSite", name="Almanac"), post]}) + json_ld(others))
    assert (found["author"], found["image"]) == ("Tova Hal", f"{SITE}/a.jpg")
    assert found["site_name"] == "Almanac"


@pytest.mark.parametrize(
    "other",
    [
        node("Organization", name="Almanac", description="A publisher."),
        node("BreadcrumbList", name="Path"),
        node("Comment", name="Nice", author="Ivo Ek"),
        node("VideoObject", name="An advert"),
        node("Product", name="Boots", url=f"{SITE}/shop/boots"),
        node("WebPage", name="Peat | Almanac"),
        node(headline="A teaser", url=f"{SITE}/other"),
    ],
    ids=lambda other: other["@type"],
)
def test_the_main_entity_is_what_the_page_is_about(other):
    record = read("<title>Peat | Almanac</title>" + json_ld([other, POST]), "<h1>Peat</h1>")
    assert record["source"]["schema_org"]["main_entity"] == POST


def test_a_page_may_name_its_main_entity():
    found = read(json_ld(node("WebPage", mainEntity=POST)))["source"]["schema_org"]
    assert found["main_entity"] == POST


def test_a_listing_has_no_main_entity():
    posts = [node(headline=title, datePublished="2020-02-03") for title in ("Moss", "Fen", "Turf")]
    record = read("<title>Archive</title>" + json_ld(posts))
    assert (record["source"]["schema_org"]["main_entity"], record["result"]["published"]) == (
        None,
    ) * 2


@pytest.mark.parametrize(
    ("syntax", "body"),
    [
        (
            "microdata",
            """<div itemscope itemtype="http://schema.org/Recipe">
            <p itemprop=author itemscope itemtype="http://schema.org/Person">
            <b itemprop=name>Tova Hal</b></p><b itemprop=name>Oatcakes</b>
            <meta itemprop=datePublished content=2020-02-03></div>""",
        ),
        (
            "rdfa",
            """<div vocab="https://schema.org/" typeof=Recipe>
            <p property=author typeof=Person><b property=name>Tova Hal</b></p>
            <b property=name>Oatcakes</b><meta property=datePublished content=2020-02-03></div>""",
        ),
    ],
)
def test_inline_items_have_the_shape_of_json_ld(syntax, body):
    record = read(body=body)
    recipe = node("Recipe", author=TOVA, name="Oatcakes", datePublished="2020-02-03")
    assert record["source"]["schema_org"][syntax] == [recipe]
    assert (record["result"]["title"], record["result"]["author"]) == ("Oatcakes", "Tova Hal")


def items(syntax, body, head=""):
    return read(head, body)["source"]["schema_org"][syntax]


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("<span PROPERTY=x content=1000.00>1,000</span>", "1000.00"),
        ("<time PROPERTY=x content=PT1H>an hour</time>", "PT1H"),
        ("<time PROPERTY=x datetime=2020-02-03>Monday</time>", "2020-02-03"),
        ("<a PROPERTY=x href=../a>here</a>", f"{SITE}/a"),
        ("<a PROPERTY=x href=/a content=Peat>here</a>", "Peat"),
        ("<a PROPERTY=x href=mailto:a@almanac.invalid>write</a>", "mailto:a@almanac.invalid"),
        ("<img PROPERTY=x src=a.jpg>", f"{SITE}/notes/a.jpg"),
        ("<img PROPERTY=x src=''>", ""),
        ("<meta PROPERTY=x content=a.jpg>", "a.jpg"),
        ("<p PROPERTY=x>1 Fen Lane<br>Ely</p>", "1 Fen Lane Ely"),
        ("<ul PROPERTY=x><li>oats</li><li><b>s</b>alt</li></ul>", "oats salt"),
        ("<table PROPERTY=x><tr><td>oats</td><td>200 g</td></tr></table>", "oats 200 g"),
    ],
)
def test_both_inline_syntaxes_give_an_element_the_same_value(markup, value):
    microdata = "<div itemscope itemtype=https://schema.org/Offer itemid=#a>"
    rdfa = "<div vocab=http://schema.org/ typeof=Offer resource=#a>"
    expected = [{"@type": "Offer", "@id": f"{URL}#a", "x": value}]
    assert items("microdata", microdata + markup.replace("PROPERTY", "itemprop")) == expected
    assert items("rdfa", rdfa + markup.replace("PROPERTY", "property")) == expected


def test_the_cells_of_a_long_text_stay_apart_and_are_not_padded():
    rows = f"<tr><td>{'Moss grows. ' * 100}<td>Slowly." + "<tr><td>oats<td>salt" * 200
    [item] = items("microdata", f"<div itemscope><div itemprop=text><table>{rows}</table>")
    assert item["text"].split()[200:] == ["Slowly.", *["oats", "salt"] * 200]
    assert len(item["text"]) < 5000


def test_the_paragraphs_of_a_long_text_stay_apart():
    body = f"<div itemscope><div itemprop=text><p>{'Moss grows. ' * 100}Slowly.</p><p>Then</p>"
    [item] = items("microdata", body)
    assert item["text"].split()[-2:] == ["Slowly.", "Then"]


def test_inline_urls_follow_the_base_element():
    body = "<p itemscope><img itemprop=image src=a.jpg>"
    assert items("microdata", body, "<base href=/cdn/>") == [{"image": f"{SITE}/cdn/a.jpg"}]


def test_microdata_takes_properties_from_elsewhere_and_keeps_stray_items():
    body = """<p id=a><b itemprop=name>Spade</b>
        <i itemprop=brand itemscope><b itemprop=name>Ek</b></i></p>
        <div itemscope itemtype=https://schema.org/Product itemref="a nowhere">
        <input itemprop=query-input name=q required></div>
        <div itemprop=breadcrumb itemscope itemtype=https://schema.org/BreadcrumbList></div>"""
    spade = node("Product", name="Spade", brand={"name": "Ek"})
    assert items("microdata", body) == [
        spade | {"query-input": "required name=q"},
        node("BreadcrumbList"),
    ]


def test_rdfa_has_prefixes_links_and_items_that_stand_within_others():
    body = """<div prefix="s: https://schema.org/" typeof=s:Book><b property=s:name>Peat</b>
        <p rel=s:author><i typeof=schema:Person><b property=s:name>Tova Hal</b></i></p>
        <img typeof=Image><a rel=nofollow href=/a>a</a><a rel=s:url href=/b>b</a>
        <p vocab=https://statutes.invalid/ typeof=Article><b property=name>Section 4</b></div>"""
    assert items("rdfa", body) == [
        node("Book", name="Peat", author=TOVA, url=f"{SITE}/b"),
        {"@type": "https://statutes.invalid/Article", "https://statutes.invalid/name": "Section 4"},
    ]


@pytest.mark.parametrize(
    ("context", "kind", "name", "counts"),
    [
        ("https://statutes.invalid/ns#", "Product", "name", False),
        ({"@vocab": "https://statutes.invalid/"}, "Product", "name", False),
        (["https://schema.org", {"Product": "https://x.invalid/P"}], "Product", "name", False),
        ({"schema": "https://statutes.invalid/"}, "schema:Product", "schema:name", False),
        ("https://schema.org.invalid", "Product", "name", False),
        ("http://www.schema.org/", "Product", "name", True),
        ("https://schema.org", "schema:Product", "schema:name", True),
        ("https://schema.org", "http://schema.org/Product", "http://schema.org/name", True),
        ({"s": "http://schema.org/"}, "s:Product", "s:name", True),
        ({"@vocab": "http://schema.org/", "titel": {"@id": "name"}}, "Product", "titel", True),
        (["https://schema.org", "https://statutes.invalid/context"], "Product", "name", True),
    ],
)
def test_the_context_says_whose_terms_they_are(context, kind, name, counts):
    block = {"@context": context, "@graph": [{"@type": kind, name: "Spade"}]}
    record = read(json_ld(block))
    found = record["result"]["title"], record["result"]["type"]
    assert found == (("Spade", "Product") if counts else (None, None))
    assert record["source"]["schema_org"]["json_ld"] == [block]


PIECES = [
    "<!-- x -->",
    "]]>",
    "<![CDATA[",
    "// a",
    "/* b */",
    ",}",
    ", ]",
    "}{",
    "```",
    *"\"'\\ aé",
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_a_repair_leaves_strings_alone(text):
    data = node(description=text, name="Peat")
    sound = json.dumps(data)
    for broken in (
        f"{sound[:-1]},}}",
        f"<!-- {sound} -->",
        f"<!--//--><![CDATA[//><!--\n{sound}\n//--><!]]>",
        f"{{ /* it's */ <!-- by hand --> {sound[1:]}",
    ):
        assert read(script(broken))["source"]["schema_org"]["json_ld"] == [data]
