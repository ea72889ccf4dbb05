"""What a preview makes of each kind of link."""

import itertools
import json
import struct
import threading
from importlib.resources import files

import jsonschema
import pytest

import meta_crawler
from meta_crawler.net import addresses
from tests.support.site import HANG_UP, Reply, page, redirect

VALIDATOR = jsonschema.Draft202012Validator(
    json.loads(files("meta_crawler").joinpath("record.schema.json").read_text())
)
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 640, 480) + bytes(99)
OEMBED = '<link rel=alternate type="{}+oembed" href="/oembed">'
VIDEO = {
    "type": "video",
    "title": "Curlews at dawn",
    "author_name": "Tova Halvern",
    "provider_name": "Tube",
    "thumbnail_url": "https://tube.test/still.jpg",
    "html": '<script>bad()</script><iframe src="//tube.test/e/1" width=9 onload=bad()></iframe>',
    "width": "100%",
    "height": 360,
}
SHARED = '<meta property="og:title" content="Peat"><link rel=icon href=/i.svg>'


def preview(url, **details):
    record = meta_crawler.preview(url, **{"public_only": False, **details})
    VALIDATOR.validate(record)
    return record


def as_json(data):
    return Reply(json.dumps(data), type="application/json")


def endless(start=b"", **details):
    return Reply(itertools.chain([start], itertools.repeat(bytes(65536))), **details)


def notes(record):
    return [(note["code"], note["field"]) for note in record["notes"]]


@pytest.fixture
def stalling():
    """Makes a body that stops coming after its start."""
    over = threading.Event()

    def body(start):
        yield start.encode()
        over.wait()

    yield body
    over.set()


@pytest.mark.parametrize("kind", ["image/png", "application/octet-stream", None])
def test_an_image_is_its_own_picture(serve, kind):
    site = serve({"/bog%20map.png": endless(PNG, type=kind)})
    record = preview(f"{site.url}bog map.png")
    assert (record["content_type"], record["result"]["title"]) == ("image/png", "bog map.png")
    (image,) = record["images"]
    assert (image["url"], image["width"], image["height"]) == (record["result"]["image"], 640, 480)
    assert site.asked == ["/bog%20map.png"]


@pytest.mark.parametrize(
    ("kind", "disposition", "title", "field"),
    [
        ("video/mp4", None, "get", "video"),
        ("audio/mpeg", 'inline; filename="../Call.mp3"', "Call.mp3", "audio"),
        (
            "application/pdf",
            "inline; filename=T.pdf; filename*=UTF-8''T%C3%B8rv.pdf",
            "Tørv.pdf",
            0,
        ),
        ("text/csv", "inline; filename*0=a; filename*=idna''b%FF", "b\ufffd", None),
        ("text/plain", 'attachment; filename="TÃ¸rv.txt"', "Tørv.txt", None),
    ],
)
def test_a_file_gives_its_type_and_name(serve, kind, disposition, title, field):
    site = serve({"*": endless(type=kind, headers={"Content-Disposition": disposition})})
    record = preview(f"{site.url}files/get?id=1")
    assert (record["error"], record["content_type"], record["notes"]) == (None, kind, [])
    given = {name: record["result"][name] for name in ("title", "video", "audio", "image")}
    expected = {"title": title} | ({field: record["url"]} if field else {})
    assert {name: value for name, value in given.items() if value} == expected


@pytest.mark.parametrize("kind", ["application/json", "text/xml"])
@pytest.mark.parametrize("title", ["Loading…", "Loading - Tube", "Tube"])
def test_oembed_fills_in_what_the_page_lacks(serve, kind, title):
    xml = "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in VIDEO.items())
    answer = as_json(VIDEO) if "json" in kind else Reply(f"\n<oembed>{xml}</oembed>", type=kind)
    head = OEMBED.format(kind) + "<meta name=author content='Ines Marsh'>"
    record = preview(serve({"/": page(title=title, head=head), "/oembed": answer}).url)
    taken = {
        name: record["result"][name] for name, by in record["origin"].items() if by == "oembed"
    }
    assert taken == {
        **dict.fromkeys(("title", "headline"), "Curlews at dawn"),
        "image": "https://tube.test/still.jpg",
        "site_name": "Tube",
    }
    frame = {"url": "http://tube.test/e/1", "type": "video", "width": 9, "height": 360}
    assert record["embed"] == frame | {"provider": "Tube"}
    assert "bad()" not in str(record)


@pytest.mark.parametrize(
    "given",
    [
        {"html": '<iframe src="javascript:bad()">', "thumbnail_url": "data:,", "title": "Other"},
        {"html": "<blockquote>Words</blockquote>"},
        dict.fromkeys(VIDEO, [1]),  # noqa: RUF024
    ],
)
def test_oembed_hands_on_nothing_but_a_web_frame(serve, given):
    head = SHARED + OEMBED.format("application/json")
    record = preview(serve({"/": page(head=head), "/oembed": as_json(given)}).url)
    assert (record["embed"], record["result"]["image"]) == (None, None)
    assert record["result"]["title"] == "Peat"


@pytest.mark.parametrize(
    ("head", "favicon", "icon", "asked"),
    [
        ("<link rel=icon href=/i.svg><link rel=manifest href=/app/m>", None, "/i.svg", []),
        ("<link rel=icon href=/i.png><link rel=manifest href=/app/m>", None, "/app/b", ["/app/m"]),
        ("<link rel=icon href=/i.png>", None, "/i.png", []),
        ("", Reply(b"\0\0\1\0", type="text/plain"), "/favicon.ico", ["/favicon.ico"]),
        ("", page(), None, ["/favicon.ico"]),
        ("", Reply(type="image/x-icon"), None, ["/favicon.ico"]),
        ("", None, None, ["/favicon.ico"]),
    ],
)
def test_the_icon_is_the_sharpest_that_exists(serve, head, favicon, icon, asked):
    icons = [{"src": "a", "sizes": "48x48"}, {"src": "b", "sizes": "192x192"}, 7]
    icons.append({"src": "c", "sizes": "512x512", "purpose": "monochrome"})
    pages = {"/": page(head=head), "/app/m": as_json({"icons": icons}), "/favicon.ico": favicon}
    site = serve(pages)
    record = preview(site.url)
    assert (record["result"]["icon"], site.asked[1:]) == (icon and site.origin + icon, asked)
    assert (record["origin"]["icon"] == "manifest") == (icon == "/app/b")


def test_a_follow_up_that_fails_costs_only_its_own_part(serve, stalling):
    head = OEMBED.format("application/json") + "<link rel=manifest href=/m>"
    pages = {"/": page(head=head), "/oembed": Reply(stalling("{")), "/m": HANG_UP}
    site = serve(pages | {"/favicon.ico": Reply(PNG, type="image/png")})
    record = preview(site.url, timeout=1)
    assert (record["error"], record["result"]["icon"]) == (None, f"{site.url}favicon.ico")
    assert notes(record) == [("follow_up_failed", "manifest"), ("follow_up_failed", "oembed")]


def test_follow_ups_are_guarded_and_carry_no_secret_to_other_sites(serve, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", "127.0.0.2".__eq__)
    private, other = serve({"*": page()}), serve({"*": as_json(VIDEO)}, host="127.0.0.2")
    head = OEMBED.format("application/json") + f"<link rel=manifest href={private.url}>"
    pages = {"/oembed": redirect(other.url), "/favicon.ico": redirect(private.url)}
    site = serve({"/": page(head=head), **pages}, host="127.0.0.2")
    secrets = {"Authorization": "Bearer x", "Cookie": "a=1"}
    record = preview(site.url, headers=secrets, public_only=True)
    assert record["embed"]
    assert (private.log, secrets.keys() & set(other.log[0].headers)) == ([], set())
    assert "public_only=False" in meta_crawler.preview(private.url)["error"]


@pytest.mark.parametrize("fault", ["large", "complex", "stalled"])
def test_a_page_that_cannot_be_read_whole_gives_its_start(serve, stalling, fault):
    start = page(head=SHARED)
    body = {
        "large": itertools.chain([start.encode()], itertools.repeat(b"words " * 10_000)),
        "complex": start + "<br>" * 300_000,
        "stalled": stalling(start),
    }[fault]
    record = preview(serve({"/": Reply(body)}).url, timeout=1 if fault == "stalled" else 30)
    assert (record["error"], record["result"]["title"]) == (None, "Peat")
    assert notes(record) == [("partial_page", None)]


@pytest.mark.parametrize(
    ("status", "head", "title"),
    [(402, SHARED, "Peat"), (403, SHARED, "Peat"), (403, "", None), (404, SHARED, None)],
)
def test_a_paywall_s_open_graph_tags_are_given_beside_its_error(serve, status, head, title):
    record = preview(serve({"/": Reply(page(head=head), status)}).url)
    assert (record["error"], record["result"]["title"]) == (f"HTTP {status}", title)


PASSWORD, ARTICLE = "<input type=password>", "Words about peat. " * 400


@pytest.mark.parametrize(
    ("asked", "final", "title", "body", "wall"),
    [
        ("/a", "/consent?continue=%2Fa", "Før du fortsætter", "", "consent"),
        ("/a", "/a", "Before you continue to Tube", "<button>Accept all</button>", "consent"),
        ("/a", "/accounts/login/", "Tube", PASSWORD, "sign-in"),
        ("/a", "/door?next=/a", "Tube", PASSWORD, "sign-in"),
        ("/a", "/a", "Sign in · Tube", PASSWORD, "sign-in"),
        ("/a", "/a", "Just a moment...", "Checking your browser", "bot"),
        ("/a", "/a", "Just a moment...", "Enable JavaScript and cookies to continue", "bot"),
        ("/a", "/a", "Before you continue", "We use cookies and data.", "consent"),
        ("/consent", "/consent", "Before you continue", "<button>I agree</button>", "consent"),
        ("/consent", "/consent", "Cookie consent", "<button>I agree</button>", None),
        ("/a", "/blog/login-forms", "Login forms that work", "A sketch.", None),
        ("/a", "/a", "Just a Moment", "<meta name=robots content=all>A song.", None),
        ("/login", "/login/", "Sign in", PASSWORD, None),
        ("/a", "/a", "Just a Moment", "A song.", None),
        ("/a", "/a", "Before you continue", f"{ARTICLE}<button>Accept</button>", None),
        ("/a", "/a", "Peat", f"{PASSWORD}<div id=consent>", None),
        ("/a", "/news/the-age-of-consent", "Consent", f"{ARTICLE}<div id=consent>", None),
        ("/a", "/blog/captcha", "CAPTCHA: a history", ARTICLE, None),
        ("/a", "/help/sign-in", "Sign in to your account - Help", ARTICLE, None),
    ],
)
def test_a_wall_is_not_passed_off_as_the_page(serve, asked, final, title, body, wall):
    site = serve({asked: redirect(final), final: page(title=title, body=body)})
    record = preview(site.origin + asked)
    assert record["error"] == (wall and f"a {wall} wall is in the way")
    assert record["result"]["title"] == (None if wall else title)


def test_an_answer_with_no_content_is_no_file(serve):
    assert preview(serve({"/": Reply(status=204, type="text/plain")}).url)["error"] == "HTTP 204"


def test_a_challenge_that_its_header_names(serve):
    site = serve({"/": Reply(page(head=SHARED), 403, {"cf-mitigated": "challenge"})})
    assert preview(site.url)["error"] == "HTTP 403: a bot wall is in the way"


@pytest.mark.parametrize(
    "pasted", ["", "two words", "javascript:bad()", "ftp://me:secret@127.0.0.1/", "\ud800", None]
)
def test_what_is_no_link_gives_a_record_too(pasted):
    record = preview(pasted)
    assert "must be an http(s) URL" in record["error"]
    assert b"secret" not in json.dumps(record, ensure_ascii=False).encode()
