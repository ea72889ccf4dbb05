"""Passwords, certificates and the private-address rule hold in a browser too."""

import ssl
from base64 import b64encode

import trustme

from tests.crawling.rendering.pages import leaving_for, script, shell
from tests.support.commands import PUBLIC_STAND_IN, WITH_STAND_IN
from tests.support.site import Reply, page, redirect, text

LOGIN = f"Basic {b64encode(b'tova:peat bog').decode()}"
ANYONE = {"Access-Control-Allow-Origin": "*"}


def locked(reply):
    refusal = Reply("Log in", 401, {"WWW-Authenticate": 'Basic realm="bog"'})
    return lambda asked: reply if asked.headers["Authorization"] == LOGIN else refusal


def test_a_public_page_reaches_no_private_address(serve, crawl, render):
    private = serve({"*": text("Private", headers=ANYONE)})
    reaching = f"""
        try {{ new WebSocket('ws://127.0.0.1:{private.port}/socket') }} catch (error) {{}}
        window.open('{private.url}popup');
        ask('{private.url}direct', function (first) {{
          ask('/bounce', function (second) {{ show(first + ' ' + second, ['/go', '/go-later']) }})
        }})"""
    markup = f"<script src=//localhost:{private.port}/a.js></script><iframe src={private.url}>"
    pages = {
        "/": shell(reaching, f"{markup}</iframe>"),
        "/bounce": redirect(private.url),
        "/go": leaving_for(private.url),
        "/go-later": shell(markup="<script src=/go.js></script>"),
        "/go.js": script(f"location.href = '{private.url}'"),
    }
    site = serve(pages, host=PUBLIC_STAND_IN)
    result = crawl(site.url, *render, command=WITH_STAND_IN)
    assert [record["result"]["title"] for record in result.records] == ["refused refused"]
    assert "private address" in result.err
    assert private.log == []


def test_logins_and_cookies_work_and_stay_with_their_site(serve, crawl, render):
    other = serve({"*": script("")})
    markup = f"<script src={other.url}a.js></script><script src=/away.js></script>"
    home = shell("ask('/api', function (data) { show(data + ' ' + document.cookie) })", markup)
    session = {"Set-Cookie": "session=secret; HttpOnly"}
    pages = {
        "/": locked(redirect("/home", **session)),
        "/home": locked(Reply(home, headers={"Set-Cookie": "theme=dark"})),
        "/away.js": locked(redirect(f"{other.url}b.js")),
        "/api": locked(text("Members only")),
    }
    site = serve(pages)
    key = 'DEFAULT_REQUEST_HEADERS={"X-Key": "secret"}'
    result = crawl(site.url.replace("//", "//tova:peat%20bog@"), *render, "-s", key)
    assert result.record("/home")["result"]["title"] == "Members only theme=dark"
    assert "session=secret" in [a for a in site.log if a.path == "/api"][-1].headers["Cookie"]
    scripts = [asked for asked in other.log if asked.path.endswith(".js")]
    assert {asked.path for asked in scripts} == {"/a.js", "/b.js"}
    assert not any(asked.headers["Authorization"] for asked in other.log)
    assert not any(asked.headers["X-Key"] for asked in scripts)


def test_a_script_from_an_untrusted_certificate_is_not_run(serve, crawl, render):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    untrusted = serve({"*": script("show('Forged')")}, tls=tls)
    site = serve({"/": shell("", f"<script src={untrusted.url}a.js></script>")})
    result = crawl(site.url, *render, "-s", "ROBOTSTXT_OBEY=False")
    assert result.record("/")["result"]["title"] is None
    assert "no content even after rendering" in result.err
    assert untrusted.log == []


def test_scripts_go_through_the_proxy(serve, crawl, render, engine):
    site = serve({})
    home = shell(markup="<script src=/a.js></script>")
    proxy = serve({site.url: home, f"{site.url}a.js": script("show('Proxied')")})
    login = "tova:peat%20bog@" if engine == "playwright" else ""
    result = crawl(site.url, *render, env={"http_proxy": proxy.url.replace("//", f"//{login}")})
    assert result.record("/")["result"]["title"] == "Proxied"
    assert {a.headers["Proxy-Authorization"] for a in proxy.log} == {LOGIN if login else None}
    assert site.log == []


def test_splash_is_not_given_a_proxys_password(serve, crawl, splash):
    site, proxy = serve({}), serve({"*": page()})
    result = crawl(site.url, *splash, env={"http_proxy": proxy.url.replace("//", "//tova:peat@")})
    assert "render=playwright" in result.error
    assert proxy.log == []


def test_a_pages_own_token_reaches_its_api_and_cors_holds(serve, crawl, playwright):
    closed = serve({"*": text("Not for other sites")})
    allowing = ANYONE | {"Access-Control-Allow-Headers": "authorization"}
    api = serve({"*": lambda asked: text(asked.headers["Authorization"] or "", headers=allowing)})
    code = f"""ask('{closed.url}', first => ask('{api.url}data',
        second => show(first + ', ' + second), null, {{Authorization: 'Own'}}))"""
    site = serve({"/": locked(shell(code))})
    result = crawl(
        site.url, *playwright, "-s", "HTTPAUTH_USER=tova", "-s", "HTTPAUTH_PASS=peat bog"
    )
    assert result.record("/")["result"]["title"] == "refused, Own"
