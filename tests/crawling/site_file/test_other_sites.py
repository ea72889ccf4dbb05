import ssl

import trustme

from tests.support.commands import (
    META_CRAWLER,
    PUBLIC_STAND_IN,
    SCRAPY_CRAWL_WITHOUT_DNS,
    WITH_STAND_IN,
    run,
)
from tests.support.site import Reply, page, redirect, text
from tests.support.site_files import by_url


def test_check_external(serve, tmp_path):
    other = serve(
        {
            "/robots.txt": text("User-agent: *\nDisallow: /private"),
            "/fine": page("/further"),
            "/moved": redirect("/gone", 301),
            "/login": Reply(status=401),
            "/wall": Reply(status=403),
            "/challenge": Reply(status=202, headers={"x-amzn-waf-action": "challenge"}),
            "/cookies": redirect("/cookies", **{"Set-Cookie": "a=b"}),
        }
    )
    busy = serve({"/robots.txt": None, "*": Reply(status=429)})
    closed = serve({})
    closed.close()
    paths = [
        "/fine",
        "/fine#part",
        "/moved",
        "/login",
        "/wall",
        "/challenge",
        "/cookies",
        "/private",
    ]
    links = [*(other.origin + path for path in paths), f"{busy.url}1", f"{busy.url}2", closed.url]
    site = serve({"/": Reply(page(*links), headers={"Set-Cookie": "session=secret"})})
    file = tmp_path / "site.duckdb"
    headers = 'DEFAULT_REQUEST_HEADERS={"X-Key": "secret"}'
    with_login = site.url.replace("//", "//bob:secret@")

    done = run(*META_CRAWLER, "crawl", with_login, "--check-external", "-s", headers, "-O", file)

    assert done.status == 0
    urls = by_url(file, "kind, broken", other.origin)
    assert urls.pop(site.url) == urls.pop("/fine") == ("page", False)
    assert urls.pop("/moved") == ("redirect", True)
    assert urls.pop("/gone") == urls.pop(closed.url) == ("failed", True)
    assert len(urls) == 7
    assert set(urls.values()) == {("unchecked", False)}
    assert by_url(file, "error", other.origin)["/wall"] == ("could not be checked: HTTP 403",)
    assert sorted(other.asked) == sorted({*paths, "/gone"} - {"/fine#part", "/private"})
    assert (other.most_at_once, len(busy.asked)) == (1, 1)
    for asked in other.log:
        assert not {"Authorization", "Cookie", "X-Key"} & set(asked.headers)


def test_a_public_site_s_link_to_a_private_address_is_not_asked(serve, tmp_path):
    private = serve({"*": page()})
    site = serve(
        {"/": page(private.url, "/out"), "/out": redirect(f"{private.url}x")}, host=PUBLIC_STAND_IN
    )
    file = tmp_path / "site.duckdb"

    assert run(*WITH_STAND_IN, "crawl", site.url, "--check-external", "-O", file).status == 0

    assert private.log == []
    urls = by_url(file, "kind, broken", private.origin)
    assert urls["/"] == urls["/x"] == ("unchecked", False)


def test_an_incomplete_certificate_chain_is_unchecked_and_a_wrong_name_is_broken(serve, tmp_path):
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "root.pem")

    def secured(authority, name):
        leaf, context = authority.issue_cert(name), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        pem = tmp_path / "site.pem"
        pem.write_bytes(leaf.private_key_pem.bytes() + leaf.cert_chain_pems[0].bytes())
        context.load_cert_chain(pem)
        return serve({"*": page()}, tls=context).url

    incomplete, misnamed = secured(root.create_child_ca(), "127.0.0.1"), secured(root, "a.test")
    site, file = serve({"/": page(incomplete, misnamed)}), tmp_path / "site.duckdb"
    env = {"SSL_CERT_FILE": str(tmp_path / "root.pem")}
    run(*META_CRAWLER, "crawl", site.url, "--check-external", "-O", file, env=env)

    urls = by_url(file, "kind, broken", site.origin)
    assert (urls[incomplete], urls[misnamed]) == (("unchecked", False), ("failed", True))


def test_a_proxy_gets_no_unresolved_name_but_the_site_s_own(serve, tmp_path):
    home, wiki = "http://site.invalid/", "http://wiki.invalid/"
    proxy = serve({home: page("/a", wiki), f"{home}a": page()})
    file, env = tmp_path / "site.duckdb", {"http_proxy": proxy.origin}

    arguments = "-a", f"url={home}", "-a", "check_external=true", "-O", file
    assert run(*SCRAPY_CRAWL_WITHOUT_DNS, *arguments, env=env).status == 0

    assert {asked.headers["Host"] for asked in proxy.log} == {"site.invalid"}
    assert by_url(file, "kind", home[:-1]) == {
        "/": ("page",),
        "/a": ("page",),
        wiki: ("unchecked",),
    }
