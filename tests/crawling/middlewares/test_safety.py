import base64
import json
import sys
import threading
from pathlib import Path

import pytest

from tests.support.commands import (
    PUBLIC_STAND_IN,
    SCRAPY_CRAWL,
    WITH_STAND_IN,
    finish,
    run,
    start,
    wait_until,
)
from tests.support.site import page, redirect, text

LOGIN = "Basic " + base64.b64encode(b"me:s3cr@t").decode()


def image_page(url, *links):
    return page(*links, head=f'<meta property="og:image" content="{url}">')


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_crawl_listens_on_no_port(serve):
    go_on = threading.Event()
    site = serve({"/": lambda _: go_on.wait(100) and page()})
    process = start([*SCRAPY_CRAWL, "-a", f"url={site.url}"])
    wait_until(lambda: site.asked)
    own = Path(f"/proc/{process.pid}")
    files = {str(fd.readlink()) for fd in (own / "fd").iterdir()}
    rows = [row.split() for table in own.glob("net/tcp*") for row in table.read_text().splitlines()]
    go_on.set()
    finish(process)
    established = "01"
    assert {row[3] for row in rows if f"socket:[{row[9]}]" in files} == {established}


@pytest.mark.parametrize("how", ["url", "setting", "header"])
def test_a_password_reaches_its_site_and_nothing_else(serve, scrapy_crawl, out, tmp_path, how):
    other = serve({"*": text("")}, host="127.0.0.3")
    site = serve(
        {"/": image_page(other.url, "/a"), "/a": image_page("/i"), "/i": redirect(other.url)}
    )
    url = site.url.replace("//", "//me:s3cr%40t@") if how == "url" else site.url
    settings = {
        "url": [],
        "setting": ["HTTPAUTH_USER=me", "HTTPAUTH_PASS=s3cr@t", "HTTPAUTH_DOMAIN=127.0.0.1"],
        "header": [f"DEFAULT_REQUEST_HEADERS={json.dumps({'Authorization': LOGIN})}"],
    }[how]
    flags = [word for pair in [*settings, "LOG_LEVEL=DEBUG"] for word in ("-s", pair)]
    crawl = scrapy_crawl(url, *flags, check_images=True, state=tmp_path / "state")
    assert {asked.headers["Authorization"] for asked in site.log} == {LOGIN}
    assert {asked.headers["Authorization"] for asked in other.log} == {None}
    assert crawl.paths == ["/", "/a"]
    written = crawl.err + out.read_text() + (tmp_path / "state/state.sqlite").read_text("latin-1")
    assert "s3cr" not in written
    assert LOGIN not in written


def test_a_proxy_s_password_goes_to_the_proxy_and_not_to_the_log(serve, scrapy_crawl):
    proxy, site = serve({"*": page()}), serve({})
    env = {"http_proxy": proxy.origin.replace("//", "//me:s3cr%40t@")}
    crawl = scrapy_crawl(site.url, "-L", "DEBUG", env=env)
    assert {asked.headers["Proxy-Authorization"] for asked in proxy.log} == {LOGIN}
    proxy.close()
    assert "s3cr" not in crawl.err + scrapy_crawl(site.url, "-L", "DEBUG", env=env).err


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_public_crawl_is_never_led_to_a_private_address(serve, out, name):
    private = serve({"*": page()})
    inside = f"http://{name}:{private.port}/"
    site = serve(
        {
            "/": image_page(f"{inside}i.png"),
            "/robots.txt": text(f"Sitemap: {inside}map.xml"),
            "/door": redirect(inside),
        },
        host=PUBLIC_STAND_IN,
    )
    crawl = run(*WITH_STAND_IN, "crawl", site.url, "--check-images", "-O", out, output=out)
    assert crawl.record("/")["images"][0]["checked"] is False
    assert "map.xml: " + name + " is a private address" in crawl.err
    assert "private" in run(*WITH_STAND_IN, "crawl", f"{site.url}door", "--depth=0").error
    assert "private" in run(*WITH_STAND_IN, f"{site.url}door").error
    assert private.log == []
    assert run(*WITH_STAND_IN, "crawl", inside).status == 0


@pytest.mark.parametrize("command", [["crawl"], []])
def test_a_connection_goes_to_the_very_address_that_was_checked(serve, command):
    private = serve({"*": page()})
    public_at_first = f"addresses.look_up = lambda host: [{PUBLIC_STAND_IN!r}]; sys.exit("
    program = [*WITH_STAND_IN[:2], WITH_STAND_IN[2].replace("sys.exit(", public_at_first)]
    assert "refused" in run(*program, *command, f"http://localhost:{private.port}/").error
    assert private.log == []
