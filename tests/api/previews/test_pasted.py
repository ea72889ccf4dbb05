"""PDFs, posts, players, stubs and dead images."""

import io
import json
import random
import struct
import subprocess
import sys
import threading
from urllib.parse import parse_qs, urlsplit

import pypdf
import pytest

import meta_crawler
from meta_crawler.api.previews import pdf
from meta_crawler.api.previews.make_providers import table_from
from meta_crawler.api.previews.providers import Providers
from meta_crawler.errors import OptionError
from tests.support.site import Reply, page, redirect

PNG = Reply(
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 640, 480) + bytes(99), type="image/png"
)
POST = {
    "type": "rich",
    "author_name": "Tova Halvern",
    "html": "<blockquote><p>Curlews are back<br>on the <a href=/t>#moor</a></p>&mdash; Tova "
    "<a href=/1>May 1</a></blockquote><script>bad()</script>",
}
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">Tørv</rdf:li></rdf:Alt></dc:title>
<dc:creator><rdf:Seq><rdf:li>Ines Marsh</rdf:li></rdf:Seq></dc:creator>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def preview(url, **details):
    return meta_crawler.preview(url, **{"public_only": False, "timeout": 60, **details})


def as_json(data):
    return Reply(json.dumps(data), type="application/json")


def notes(record):
    return [(note["code"], note["field"]) for note in record["notes"]]


def tags(**values):
    return "".join(
        f'<meta property="{name.replace("_", ":")}" content="{value}">'
        for name, value in values.items()
    )


def a_pdf(title="Tørv", author="Ines Marsh", padding=0, xmp=None, password=None):
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    writer.add_blank_page(9, 9)
    writer.add_metadata({"/Title": title, "/Author": author, "/Subject": "On peat"})
    writer.add_attachment("padding", bytes(padding))
    if xmp:
        writer.xmp_metadata = xmp.encode()
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("details", "kind", "title", "author"),
    [
        ({}, "application/pdf", "Tørv", "Ines Marsh"),
        ({"padding": 2**20}, "application/octet-stream", "Tørv", "Ines Marsh"),
        ({"password": ""}, None, "Tørv", "Ines Marsh"),
        ({"title": "", "author": "", "xmp": XMP}, "application/pdf", "Tørv", "Ines Marsh"),
        ({"title": "Microsoft Word - a.doc", "author": "User"}, "application/pdf", "paper", None),
    ],
)
def test_a_pdf_gives_its_own_title_and_author(serve, details, kind, title, author):
    record = preview(serve({"/paper": Reply(a_pdf(**details), type=kind)}).url + "paper")
    result = record["result"]
    assert (result["title"], result["author"], result["summary"]) == (title, author, "On peat")
    assert (record["content_type"], record["notes"]) == ("application/pdf", [])


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_large_pdf_is_read_by_ranges_or_not_at_all(serve, takes_ranges):
    whole = a_pdf(padding=pdf.MOST_BYTES + 2**20)

    def answer(asked):
        if not (takes_ranges and asked.headers["Range"]):
            return Reply(whole, type="application/pdf")
        span = asked.headers["Range"].removeprefix("bytes=")
        start, end = map(int, span.split("-"))
        return Reply(whole[start : end + 1], 206, {"Content-Range": f"bytes {span}/{len(whole)}"})

    site = serve({"/a.pdf": answer})
    record = preview(f"{site.url}a.pdf")
    assert record["result"]["title"] == ("Tørv" if takes_ranges else "a.pdf")
    assert notes(record) == ([] if takes_ranges else [("follow_up_failed", "pdf")])
    assert len(site.asked) <= 4


def test_a_pdf_that_is_locked_damaged_or_slow_keeps_its_name(serve, monkeypatch, capfd):
    whole, chance = a_pdf(), random.Random(1)
    pages = {"/locked": a_pdf(password="secret"), "/cut": whole[:200], "/slow": whole}
    for number in range(20):
        at = chance.randrange(9, len(whole))
        pages[f"/{number}"] = whole[:at] + chance.randbytes(9) + whole[at + number :]
    site = serve({path: Reply(body, type="application/pdf") for path, body in pages.items()})
    assert not any(preview(f"{site.url}{number}")["error"] for number in range(20))
    for name in ("locked", "cut", "slow"):
        monkeypatch.setattr(pdf, "MOST_CPU_SECONDS", -1 if name == "slow" else 2)
        record = preview(site.url + name)
        assert (record["result"]["title"], notes(record)) == (name, [("follow_up_failed", "pdf")])
    assert not capfd.readouterr().err


def test_pypdf_is_imported_only_for_a_pdf():
    code = "import sys; from meta_crawler import preview; sys.exit('pypdf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("status", "error"), [(200, None), (403, "HTTP 403")])
def test_a_provider_describes_a_post_whose_page_names_none(serve, status, error):
    provider = serve({"*": as_json(POST)})
    site = serve({"/s": redirect("/p/1?a=b&c"), "*": Reply(page(body=""), status)})
    given = {f"{site.url}p/*": f"{provider.url}oembed.{{format}}?key=k"}
    record = preview(f"{site.url}s", oembed_providers=given)
    assert (record["result"]["summary"], record["result"]["author"], record["error"]) == (
        "Curlews are back on the #moor",
        "Tova Halvern",
        error,
    )
    preview(f"{site.url}about", oembed_providers=given)
    (asked,) = map(urlsplit, provider.asked)
    assert asked.path == "/oembed.json"
    assert parse_qs(asked.query) == {"key": ["k"], "url": [f"{site.url}p/1?a=b&c"]}


def test_the_command_takes_providers_in_the_form_of_oembed_com(serve, run, tmp_path):
    photo = {"type": "photo", "title": "Curlew", "url": "/c.png"}
    site = serve({"/photos/1": page(title="Photo"), "*": as_json(photo)})
    listed = [{"endpoints": [{"schemes": [f"{site.url}photos/*"], "url": f"{site.url}oembed"}]}]
    (file := tmp_path / "providers.json").write_text(json.dumps(listed), "utf-8-sig")
    done = run("preview", f"{site.url}photos/1", "--oembed-providers", str(file))
    result = json.loads(done.out)["result"]
    assert (result["title"], result["image"]) == ("Curlew", f"{site.url}c.png")


@pytest.mark.parametrize(
    "given", [{"*": "https://a.test/"}, {"a.test/*": "file:///x"}, [1], 7, "missing.json"]
)
def test_bad_providers_are_refused(given):
    with pytest.raises(OptionError, match="oembed_providers"):
        meta_crawler.Previewer(oembed_providers=given)


@pytest.mark.parametrize(
    ("url", "endpoint"),
    [
        ("https://youtube.com/watch?v=1", "https://www.youtube.com/oembed"),
        ("http://m.youtube.com/watch?v=1", "https://www.youtube.com/oembed"),
        ("https://www.vimeo.com/1", "https://vimeo.com/api/oembed.json"),
        ("https://www.youtube.com/about", None),
        ("https://notyoutube.com/watch?v=1", None),
        ("https://a.test/.youtube.com/watch?v=1", None),
    ],
)
def test_the_table_knows_a_provider_by_host_and_path(url, endpoint):
    request = Providers(None).request_for(url)
    assert (request and request.partition("?")[0]) == endpoint


def test_a_pattern_may_be_typed_as_the_address_bar_shows_it():
    providers = Providers({"Tørv.test/vidéo/*": "https://a.test/o"})
    assert providers.request_for("https://xn--trv-0na.test/vid%C3%A9o/1")


def test_the_generator_keeps_the_patterns_and_the_licence(tmp_path):
    endpoint = {
        "url": "https://a.test/o",
        "schemes": ["http://a.test/*", "https://a.test/*", "a:*"],
    }
    (tmp_path / "providers.json").write_text(json.dumps([{"endpoints": [endpoint]}]))
    (tmp_path / "package.json").write_text('{"version": "1"}')
    (tmp_path / "LICENSE").write_text("MIT")
    table = json.loads(table_from(tmp_path))
    assert (table["licence"], table["endpoints"]) == ("MIT", {"https://a.test/o": ["a.test/*"]})


def test_a_quoted_link_is_no_summary(serve):
    answer = {"type": "rich", "html": "<blockquote><a href=/>Peat</a> by <a>Ines</a></blockquote>"}
    head = '<link rel=alternate type="application/json+oembed" href=/o>'
    record = preview(serve({"/": page(head=head), "/o": as_json(answer)}).url)
    assert (record["origin"]["summary"] != "oembed", record["notes"]) == (True, [])


@pytest.mark.parametrize(
    ("head", "frame"),
    [
        (tags(twitter_player="/p", twitter_player_width=480), ("p", 480)),
        (tags(og_video="/v", og_video_type="text/html", og_video_width=64), ("v", 64)),
        (tags(og_video="/embed/1", twitter_player="/p"), ("embed/1", None)),
        (tags(og_video="/a.mp4", twitter_player="/p"), ("p", None)),
        (tags(og_video="/a.swf", twitter_player="/a.mp4"), None),
        (tags(twitter_player="javascript:bad()"), None),
    ],
)
def test_a_declared_player_is_the_embed(serve, head, frame):
    site = serve({"/": page(head=head)})
    embed = preview(site.url)["embed"]
    assert (embed and (embed["url"].removeprefix(site.url), embed["width"])) == frame


def test_a_dead_image_gives_way_to_the_next(serve):
    head = tags(og_image="/gone") + tags(og_image="/soft", twitter_image="/live")
    site = serve({"/": page(head=head), "/soft": page(), "/live": PNG})
    assert preview(site.url)["result"]["image"] == f"{site.url}gone"
    record = preview(site.url, check_images=True)
    assert record["result"]["image"] == f"{site.url}live"
    assert record["origin"]["image"] == "twitter_card"
    tried = [(image["error"], image["width"]) for image in record["images"]]
    assert tried == [("HTTP 404", None), ("not an image", None), (None, 640)]
    site.pages["/live"] = Reply(status=429)
    assert preview(site.url, check_images=True)["result"]["image"] == f"{site.url}live"
    del site.pages["/live"]
    assert preview(site.url, check_images=True)["result"]["image"] is None


@pytest.mark.parametrize(
    ("code", "rest", "leads_on"),
    [
        ('location.replace("/to?a&b")', "", True),
        ("// Go on\nwindow.location.href = '\\/to?a\\u0026b';", "Redirecting…", True),
        ('setTimeout(function () { location.replace("/to?a&b"); }, 500);', "", True),
        ('setTimeout(() => location.replace("/to?a&b"), 9000)', "", False),
        ('if (old) location.replace("/to?a&b")', "", False),
        ('location.replace("/to?a&b" + id)', "", False),
        ('location.replace("javascript:bad()")', "", False),
        ('location.replace("/to?a&b")', "Words of its own. " * 9, False),
        ('location.replace("/to?a&b")', tags(og_title="Stub"), False),
    ],
)
def test_a_stub_s_script_is_a_redirect(serve, code, rest, leads_on):
    site = serve({"/": f"<title>Stub</title><script>{code}</script>{rest}", "/to?a&b": page()})
    record = preview(site.url)
    expected = ("A page", [site.url]) if leads_on else ("Stub", [])
    assert (record["result"]["title"], record["redirects"]) == expected


def test_a_dripping_body_leaves_time_for_the_follow_ups(serve):
    over = threading.Event()

    def body():
        yield page(title="Peat").encode()
        while not over.wait(0.2):
            yield b"<p>more</p>"

    site = serve({"/": Reply(body()), "/favicon.ico": PNG})
    record = preview(site.url)
    over.set()
    assert (record["result"]["title"], notes(record)) == ("Peat", [("partial_page", None)])
    assert record["result"]["icon"] == f"{site.url}favicon.ico"


def test_a_manifest_icon_s_purpose_is_a_list(serve):
    purposes = {"a": "monochrome badge", "b": "maskable", "c": "Monochrome  ANY"}
    icons = [{"src": name, "sizes": "512x512", "purpose": uses} for name, uses in purposes.items()]
    site = serve({"/": page(head="<link rel=manifest href=/m>"), "/m": as_json({"icons": icons})})
    assert preview(site.url)["result"]["icon"] == f"{site.url}c"
