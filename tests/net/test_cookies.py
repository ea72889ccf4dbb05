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
