"""No input makes reading fail or leave the published schema, and the limits are stated."""

import json
from importlib.resources import files

import orjson
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from meta_crawler import from_string
from meta_crawler.errors import PageTooLargeError
from meta_crawler.records import types as shapes
from tests.extract.pages import URL, article, codes, html, json_ld, meta, node, read, script
from tests.support.commands import ROOT
from tests.support.notes import NOTE_CODES

SCHEMA = json.loads(files("meta_crawler").joinpath("record.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)


def one_of(words):
    return st.sampled_from(words.split("|"))


TRICKY = one_of(
    "|#a|@|/|//|http://[|https://x.invalid|&amp;#xD800;|&#0;|{{a}}|İ|ß|²|٣|By |von|, | - |.|and"
    "|Tova Hal|2021-05-03|2021-05-03T23:10:00Z|2021-05-03T10:00+23:59:59|0001-01-01T00:00+14:00"
    "|31.02.21|9999|3 May 2021 25:61|en_US|x-|泥炭。|\ud800|\x00|\u00ad|\u2028"
)
texts = st.lists(TRICKY | st.text(max_size=8), max_size=4).map("".join)
KEYS = one_of(
    "@type|@id|@graph|@value|@list|type|name|headline|author|image|url|mainEntity|keywords"
    "|mainEntityOfPage|datePublished|publisher|inLanguage|description|givenName"
)
TYPES = one_of("Article|WebPage|WebSite|Person|Product|#a")
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | TYPES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)
nodes = st.builds(
    lambda kind, rest: node(kind) | rest, TYPES, st.dictionaries(KEYS, values, max_size=5)
)
NAMES = one_of(
    "og:title|og:image|og:image:width|og:url|og:locale|og:site_name|article:published_time|author"
    "|date|keywords|description|robots|twitter:creator|twitter:player|music:song:disc|dc.date"
)
TAGS = one_of(
    "title|h1|h2|p|time|article|aside|svg|table|frameset|template|a rel=tag|a rel=author|small"
    "|p class=byline|div itemscope|b itemprop=name|div typeof=Article|link rel=icon|base|img"
)
pieces = st.builds(meta, NAMES, texts) | st.builds(
    '<{0} href="{1}" src="{1}" datetime="{1}" lang="{1}">{2}{3}'.format,
    *(TAGS, texts, texts, one_of("|</p>|</h1>|</title>|</a>| and more words to fill a long line.")),
)


def check(page, url=URL, content_type=None):
    record = from_string(page, url, content_type, meta_types="*")
    VALIDATOR.validate(orjson.loads(orjson.dumps(record)))
    assert set(codes(record)) <= set(NOTE_CODES) - {"extractor_failed"}, record["notes"]
    return record


@seeded
@given(st.binary(max_size=300), one_of("utf-8|utf-16|shift_jis|iso-2022-kr|x-user-defined|?"))
def test_any_bytes(data, charset):
    check(b"<title>" + data + b"</title><h1>" + data, content_type=f"text/html; charset={charset}")
    check(data, None)


@seeded
@given(st.lists(pieces, max_size=12), st.sampled_from([URL, None]))
def test_any_markup(parts, url):
    check("".join(parts), url)


@seeded
@given(st.lists(nodes | values, max_size=3), st.integers(0, 200))
def test_any_json_ld(blocks, cut):
    written = json.dumps(blocks)
    check(html("".join(map(json_ld, blocks)) + script(written[:cut] + written[cut + 1 :])))


@pytest.mark.parametrize(
    "body",
    [
        script("[" * 5000 + "]" * 5000),
        script('{"a":' * 200 + "1" + "}" * 200),
        script("{'a':" * 2000 + "1" + "}" * 2000),
        json_ld(node(author={"@id": "#a"}) | {"@id": "#a", "mainEntity": {"@id": "#a"}}),
        "<div itemscope>" + "<div itemprop=a itemscope>" * 400,
        "<div itemscope itemref=a></div><div id=a itemprop=a itemscope itemref=a></div>",
        f"<p id=a itemprop=a>{'moss ' * 20_000}</p>" + "<i itemscope itemref=a></i>" * 5000,
        "<div>" * 5000 + article(),
    ],
    ids=["arrays", "objects", "broken", "circle", "microdata", "itemref", "copies", "elements"],
)
def test_deep_and_circular_pages_are_read(body):
    assert check(html("<title>Peat</title>", body))["result"]["title"] == "Peat"


@pytest.mark.parametrize(
    ("unit", "count", "limit"),
    [
        (("x",), 11 * 2**20, "10 MiB"),
        (("<br>",), 250_001, "250,000 tags"),
        (("<div>", "</p>"), 120_000, "never closed"),
        (("<template><b>", "<div>", "</b>"), 50_000, "never closed"),
    ],
)
def test_a_page_past_a_limit_is_refused(unit, count, limit):
    with pytest.raises(PageTooLargeError, match=limit):
        from_string("".join(part * count for part in unit))


def test_a_long_plain_page_is_within_the_limits():
    assert read(body=article(text="<p>Moss.</p>" * 20_000))["result"]["title"] == "How peat forms"


def test_the_schema_has_every_key_of_the_typed_record():
    Draft202012Validator.check_schema(SCHEMA)
    objects = {"Record": SCHEMA} | {k: v for k, v in SCHEMA["$defs"].items() if "required" in v}
    for name, described in objects.items():
        inherited = objects["Fields"]["required"] if "$ref" in described else []
        assert inherited + described["required"] == list(shapes.keys_of(getattr(shapes, name)))


def test_the_docs_list_every_note_code():
    manual = (ROOT / "docs" / "record.md").read_text(encoding="utf-8")
    assert [
        code for code, text in NOTE_CODES.items() if f"| `{code}` | {text} |" not in manual
    ] == []
