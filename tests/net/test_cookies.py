import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meta_crawler.net.cookies import CookieJar

URL = "https://www.site.test/shop/cart?x=/y"


def jar_with(*lines):
    jar = CookieJar()
    jar.store(URL, lines)
    return jar


@pytest.mark.parametrize(
    "pair", [b'a="b=="', b'a={"k": [1, 2]}', b"a=caf\xe9", b"a[b]=c d", b"a=", b"bare", b"path=1"]
)
def test_a_cookie_goes_back_byte_for_byte(pair):
    assert jar_with(pair + b"; Path=/; Odd").header_for(URL) == pair


@pytest.mark.parametrize(
    ("attributes", "url", "is_sent"),
    [
        ("", "https://www.site.test/shop", True),
        ("", "https://www.site.test/shopping", False),
        ("Path=/", "http://www.site.test:81/", True),
        ("Path=/", "https://a.www.site.test/", False),
        ("Path=/; Secure", "http://www.site.test/", False),
        ("Path=/; Domain=.Site.test", "https://blog.site.test/", True),
        ("Path=/; Domain=site.test", "https://mysite.test/", False),
        ("Path=/; Domain=test", "https://www.site.test/", False),
        ("Path=/; Domain=other.test", "https://other.test/", False),
        ("Expires=Thu, 01-Jan-1970 00:00:01 GMT", URL, False),
        ("Expires=Thu, 01 Jan 1970 00:00:01 GMT; Max-Age=9999", URL, True),
        ("Expires=never", URL, True),
        ("Max-Age=-1", URL, False),
    ],
)
def test_where_a_cookie_goes(attributes, url, is_sent):
    assert bool(jar_with(f"a=1; {attributes}".encode()).header_for(url)) == is_sent


@pytest.mark.parametrize(
    ("setter", "line", "reader", "is_sent"),
    [
        ("https://a.co.uk/", "a=1; Domain=co.uk", "https://b.co.uk/", False),
        ("https://a.github.io/", "a=1; Domain=.github.io", "https://a.github.io/", False),
        ("https://www.a.co.uk/", "a=1; Domain=a.co.uk", "https://shop.a.co.uk/", True),
        ("https://github.io/", "a=1; Domain=github.io", "https://github.io/", True),
        ("https://github.io/", "a=1; Domain=github.io", "https://a.github.io/", False),
        ("http://www.site.test/", "a=1; Secure; Path=/", URL, False),
        ("http://localhost/", "a=1; Secure", "http://localhost/", True),
        (URL, "__Secure-a=1", URL, False),
        (URL, "__SECURE-a=1; Secure; Domain=site.test", URL, True),
        (URL, "__Host-a=1; Secure; Path=/", URL, True),
        (URL, "__host-a=1; Secure", URL, False),
        (URL, "__Host-a=1; Secure; Path=/; Domain=www.site.test", URL, False),
        (URL, "=__Host-a=1; Secure; Path=/", URL, False),
    ],
)
def test_who_may_set_a_cookie(setter, line, reader, is_sent):
    jar = CookieJar()
    jar.store(setter, [line.encode()])
    assert bool(jar.header_for(reader)) == is_sent


def test_plain_http_cannot_replace_shadow_or_delete_a_secure_cookie():
    jar = jar_with(b"a=1; Secure; Path=/")
    lines = [b"a=2", b"a=3; Path=/shop", b"a=4; Domain=site.test", b"a=; Max-Age=0", b"b=1"]
    jar.store("http://www.site.test/", lines)
    assert jar.header_for(URL) == b"a=1; b=1"


def test_cookies_are_ordered_replaced_and_deleted():
    jar = jar_with(b"a=1; Path=/", b"b=1", b"c=1", b"d=1", b"b=2", b"c=; Max-Age=0")
    assert jar.header_for(URL, given=b"own=1; a=0") == b"own=1; b=2; d=1; a=1"


_PIECES = st.sampled_from(
    [b"; ", b"=", b"Expires=", b"Max-Age=", b"Domain=", b"9" * 400, b"1 Jan "]
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.lists(_PIECES | st.binary(max_size=4), max_size=8).map(b"".join), max_size=4))
def test_any_line_gives_a_jar_that_survives_json_and_breaks_no_header(lines):
    jar, copy = jar_with(*lines), CookieJar()
    copy.load(json.loads(json.dumps(jar.dump())))
    assert copy.header_for(URL) == jar.header_for(URL)
    assert not set(b"\r\n\0") & set(jar.header_for(URL))
