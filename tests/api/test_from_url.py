"""To record the cassettes again, delete them and run this file."""

import asyncio
import socket
import ssl
import sys
import threading
from functools import partial

import pytest
import trustme

import meta_crawler
from meta_crawler import errors, from_url_async
from meta_crawler.net import addresses
from meta_crawler.net.client import Client
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpResponse
from tests.support.cassettes import replayed
from tests.support.commands import run
from tests.support.site import Reply, page, redirect, text

from_url = partial(meta_crawler.from_url, public_only=False)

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
    async def send(_, asked):
        answer = session.get(asked.url, allow_redirects=False)
        headers = Headers.from_plain(answer.headers)
        return HttpResponse(asked.url, answer.status_code, headers, answer.content)

    monkeypatch.setattr(Client, "send", send)
    with replayed(request, serve, RECORDED_SITE) as (session, origin):
        yield origin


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
    # This server ends a body of no stated length by hanging up, without TLS's goodbye.
    site = serve({"/": Reply([page().encode()])}, tls=tls)
    with pytest.raises(errors.CertificateError):
        from_url(site.url)
    for variable in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
        with authority.cert_pem.tempfile() as trusted, monkeypatch.context() as patch:
            patch.setenv(variable, trusted)
            assert from_url(site.url)["status"] == 200
            with pytest.raises(errors.CertificateError, match="localhost"):
                from_url(site.url.replace("127.0.0.1", "localhost"))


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
def test_a_private_url_is_refused_by_default_however_it_is_spelt(serve, host):
    site = serve({"/": page()})
    with pytest.raises(errors.PrivateAddressError, match="public_only=False"):
        meta_crawler.from_url(f"http://{host}:{site.port}/")
    assert site.log == []


def test_which_addresses_count_as_public():
    private = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1"
    wrapped = "fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(addresses.is_public, f"{private} {wrapped}".split()))
    assert all(map(addresses.is_public, ["11.0.0.1", "2a00::1", "64:ff9b::b00:1"]))


def test_one_page_is_read_without_scrapy(serve):
    program = (
        f"import sys, meta_crawler; meta_crawler.from_url({serve({'/': page()}).url!r}, "
        "public_only=False);"
        "print(sorted({'scrapy', 'twisted', 'itemadapter', 'asyncio'} & sys.modules.keys()))"
    )
    assert run(sys.executable, "-c", program).out == "[]\n"


def test_the_caller_s_secrets_go_to_the_given_site_alone(serve):
    other = serve({"/": page()}, host="127.0.0.2")
    site = serve({"/": redirect("/a", **{"Set-Cookie": "b=2"}), "/a": redirect(other.url)})
    headers = {"user-agent": "Mine", "Authorization": "Bearer x", "Cookie": "a=1"}
    assert from_url(site.url, headers=headers)["content_type"] == "text/html"
    assert [[asked.headers[name] for name in headers] for asked in site.log + other.log] == [
        ["Mine", "Bearer x", "a=1"],
        ["Mine", "Bearer x", "a=1; b=2"],
        ["Mine", None, None],
    ]


@pytest.mark.parametrize(
    "given",
    [{"headers": {"A": "b\r\nC: d"}}, {"headers": {"A: b": ""}}, {"headers": ["A"]}, {"proxy": 1}],
)
def test_bad_headers_and_proxies_are_refused(given):
    with pytest.raises(errors.OptionError):
        from_url("http://127.0.0.1:9/", **given)


def test_a_public_url_is_not_led_to_a_private_one(serve, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", "127.0.0.2".__eq__)
    private = serve({"/": page()})
    site = serve({"/": redirect(private.url)}, host="127.0.0.2")
    for public_only in (True, False):
        with pytest.raises(errors.PrivateAddressError, match=r"reached$"):
            from_url(site.url, public_only=public_only)
    assert private.log == []


def test_proxies(serve, monkeypatch):
    site, named, given = (serve({"*": page()}) for _ in range(3))
    monkeypatch.setenv("http_proxy", named.origin.replace("//", "//me:s%40cret@"))
    from_url(site.url)
    from_url(site.url, proxy=given.origin)
    from_url(f"{site.url}a", proxy="")
    monkeypatch.setenv("no_proxy", "site.test, 127.0.0.0/8")
    from_url(f"{site.url}b")
    assert (named.asked, given.asked, site.asked) == ([site.url], [site.url], ["/a", "/b"])
    assert named.log[0].headers["Proxy-Authorization"] == "Basic bWU6c0BjcmV0"


def test_a_name_that_only_the_proxy_resolves_is_not_taken_for_public(serve, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", "127.0.0.2".__eq__)
    monkeypatch.setattr(addresses, "look_up", lambda host: [])
    proxy = serve({"http://127.0.0.2/": redirect("http://wiki.test/"), "*": page()})
    with pytest.raises(errors.PrivateAddressError, match=r"does not resolve.*public_only=False"):
        from_url("http://wiki.test/", proxy=proxy.origin, public_only=True)
    with pytest.raises(errors.PrivateAddressError, match="does not resolve"):
        from_url("http://127.0.0.2/", proxy=proxy.origin, public_only=False)
    assert proxy.asked == ["http://127.0.0.2/"]
    assert from_url("http://wiki.test/", proxy=proxy.origin, public_only=False)["status"] == 200


def test_an_error_says_how_long_to_wait(serve):
    site = serve({"/": Reply(status=429, headers={"Retry-After": "120"})})
    with pytest.raises(errors.HttpStatusError) as raised:
        from_url(site.url)
    assert raised.value.retry_after == 120


def test_the_timeout_bounds_dns(monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(addresses, "look_up", lambda host: answered.wait())
    with pytest.raises(errors.TimedOutError, match=r"after 0\.05 s"):
        from_url("http://slow.test/", timeout=0.05)
    with pytest.raises(errors.TimedOutError, match=r"after 0\.05 s"):
        asyncio.run(from_url_async("http://slow.test/", timeout=0.05))
    answered.set()


def test_from_url_works_inside_a_running_loop_and_agrees_with_from_url_async(serve):
    url = serve(RECORDED_SITE).origin.replace("127.0.0.1", "localhost") + "/old"

    async def both():
        return from_url(url), await from_url_async(url, public_only=False)

    first, second = asyncio.run(both())
    assert first | {"crawled_at": None} == second | {"crawled_at": None}


def test_cancelling_ends_the_request():
    async def cancel_midway():
        connections = asyncio.Queue()
        server = await asyncio.start_server(lambda *ends: connections.put_nowait(ends), "127.0.0.1")
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        reading = asyncio.create_task(from_url_async(url, public_only=False))
        received, writer = await connections.get()
        await received.readuntil(b"\r\n\r\n")
        reading.cancel()
        assert await asyncio.wait_for(received.read(), 10) == b""
        await asyncio.wait([reading])
        writer.close()
        server.close()
        return reading.cancelled()

    assert asyncio.run(cancel_midway())
