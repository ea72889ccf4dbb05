"""To record the cassettes again, delete them and run this file."""

import socket
import ssl
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import trustme
from betamax import Betamax

from meta_crawler import errors, from_url
from meta_crawler.net import addresses, fetch
from tests.support.commands import run
from tests.support.site import Reply, page, redirect, text

CASSETTES = Path(__file__).with_name("cassettes")
RECORDED_SITE = {
    "/post": page(head='<meta property="og:title" content="Peat"><link rel=icon href=/i.png>'),
    "/old": redirect("/older", 301),
    "/older": page(head='<meta http-equiv="refresh" content="0;url=/post">'),
    "/legacy": Reply(page(title="Торф").encode("koi8-r"), type="text/html; charset=koi8-r"),
    "/notes": text("Only words."),
    "/loop": redirect("/loop"),
}


@pytest.fixture
def origin(request, serve, monkeypatch):
    """The test site's origin: live while its cassette is recorded, and gone ever after."""
    name = request.node.name.replace("[", "-").rstrip("]")
    is_recorded = (CASSETTES / f"{name}.json").exists()
    live = "http://127.0.0.1:9" if is_recorded else serve(RECORDED_SITE).origin
    open_session = fetch.open_session
    with ExitStack() as recorders:

        def open_recorded_session(adapter):
            session = open_session(adapter)
            recorder = Betamax(session, cassette_library_dir=str(CASSETTES))
            placeholders = [{"placeholder": "<origin>", "replace": live}]
            recorder.use_cassette(name, placeholders=placeholders, preserve_exact_body_bytes=True)
            recorders.enter_context(recorder)
            return session

        monkeypatch.setattr(fetch, "open_session", open_recorded_session)
        yield live


def test_a_page(origin):
    record = from_url(f"{origin}/post#part", meta_types=["og:title"])
    assert (record["url"], record["status"]) == (f"{origin}/post", 200)
    assert record["result"]["title"] == record["meta"]["og:title"] == "Peat"
    assert record["result"]["favicon"] == f"{origin}/i.png"


def test_redirects(origin):
    record = from_url(f"{origin}/old")
    assert (record["start_url"], record["url"]) == (f"{origin}/old", f"{origin}/post")
    assert record["redirects"] == [f"{origin}/old", f"{origin}/older"]


def test_the_header_s_charset(origin):
    assert from_url(f"{origin}/legacy")["result"]["title"] == "Торф"


@pytest.mark.parametrize("path", ["gone", "notes", "loop"])
def test_an_error(origin, path):
    error, status = {
        "gone": (errors.HttpStatusError, 404),
        "notes": (errors.NotHtmlError, 200),
        "loop": (errors.RedirectError, 302),
    }[path]
    with pytest.raises(error, match=f"{origin}/{path}") as raised:
        from_url(f"{origin}/{path}")
    assert raised.value.status == status


@pytest.mark.parametrize("path", ["/drip", "/huge", "/bomb", "/tangle"])
def test_hostile_answers_end_within_the_limits(serve, hostile_pages, path):
    is_slow = path == "/drip"
    with pytest.raises(errors.TimedOutError if is_slow else errors.PageTooLargeError):
        from_url(serve(hostile_pages).origin + path, timeout=1 if is_slow else 30)


def test_network_errors_are_typed(serve, monkeypatch):
    with socket.socket() as unused, pytest.raises(errors.ConnectionFailedError, match="refused"):
        unused.bind(("127.0.0.1", 0))
        from_url(f"http://127.0.0.1:{unused.getsockname()[1]}/")
    with pytest.raises(errors.DnsError):
        from_url(f"http://{'a' * 64}.invalid/")
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    site = serve({"/": page()}, tls=tls)
    with pytest.raises(errors.CertificateError):
        from_url(site.url)
    with authority.cert_pem.tempfile() as trusted:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", trusted)
        assert from_url(site.url)["status"] == 200


def test_a_password_stays_with_its_site_and_robots_txt_is_not_asked(serve):
    other = serve({"/": page()})
    site = serve({"/": redirect("/a"), "/a": redirect(other.url)})
    record = from_url(site.url.replace("//", "//me:secret@"))
    logins = [(asked.path, asked.headers["Authorization"]) for asked in site.log + other.log]
    assert logins == [("/", "Basic bWU6c2VjcmV0"), ("/a", "Basic bWU6c2VjcmV0"), ("/", None)]
    assert "secret" not in str(record)


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:7f00:1]"]
)
def test_public_only_refuses_a_private_url_however_it_is_spelt(serve, host):
    site = serve({"/": page()})
    with pytest.raises(errors.PrivateAddressError):
        from_url(f"http://{host}:{site.port}/", public_only=True)
    assert site.log == []


def test_which_addresses_count_as_public():
    private = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1"
    wrapped = "fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(addresses.is_public, f"{private} {wrapped}".split()))
    assert all(map(addresses.is_public, ["11.0.0.1", "2a00::1", "64:ff9b::b00:1"]))


def test_one_page_is_read_without_scrapy(serve):
    program = (
        f"import sys, meta_crawler; meta_crawler.from_url({serve({'/': page()}).url!r});"
        "print(sorted({'scrapy', 'twisted', 'itemadapter'} & sys.modules.keys()))"
    )
    assert run(sys.executable, "-c", program).out == "[]\n"
