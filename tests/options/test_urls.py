"""The many shapes of typed URLs, URL files and sitemaps are checked here, without a crawl each."""

import gzip
from contextlib import suppress

import ada_url
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meta_crawler.crawling.discovery.sitemap_files import read_sitemap
from meta_crawler.errors import OptionError, PageError
from meta_crawler.net.urls import page_key, resolve
from meta_crawler.options.table import crawl_options

A, B = "https://a.test/x", "https://a.test/y?p=1"
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def start_urls(**options):
    return [start.url for start in crawl_options(options, {}).url]


@pytest.fixture(scope="module")
def urls_in(tmp_path_factory):
    path = tmp_path_factory.mktemp("urls") / "urls.csv"

    def urls_in(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return start_urls(url_file=path)

    return urls_in


@pytest.mark.parametrize(
    ("typed", "urls"),
    [
        ("a.test", ["https://a.test/"]),
        ("a.test,b.test:8080/x", ["https://a.test/", "https://b.test:8080/x"]),
        (f'["{A}", "{B}"]', [A, B]),
        (f"{B}, {A}", [B, A]),
        (f"{B},{A}", [f"{B},{A}"]),
        ("HTTP://Tørv.test/a,b#c", ["http://xn--trv-0na.test/a,b"]),
    ],
)
def test_typed_urls(typed, urls):
    assert start_urls(url=typed) == urls


@pytest.mark.parametrize(
    "typed", ["me:secret@a.test", "http://me:secret/1@a.test", "ftp://me:secret@a"]
)
def test_a_bad_url_is_shown_without_its_password(typed):
    with pytest.raises(OptionError) as raised:
        start_urls(url=typed)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}",
        f"\ufeff# ours\r\n {A} \r\n\r\n{B}\r\n",
        f"Pages, January\n{A}\n{B}\n",
        f"Pages to watch;;\n;;\nName;Price;URL\nTørv;1,5;{A}\n;;\nBog;2,5;{B}\n".encode("cp1252"),
        f'sep=,\nImage,Address\n{A}.png,{A}\n{B}.png,"{B}"\n',
        f'{A},"Peat, cut"\n{B},Bog\n',
        f"1,{A}\n2,{B}\n",
        f"URL\tClicks\r{A}\t1.5\r{B}\t2\r".encode("utf-16"),
        "a.test/x\na.test/y?p=1\n",
        f"{A}  # the home page\n{B}\n",
        f"{A}  {B}\n",
    ],
)
def test_url_files_as_people_save_them(urls_in, content):
    assert urls_in(content) == [A, B]


def test_a_plain_list_keeps_commas_and_semicolons(urls_in):
    urls = [f"{A}/1,2,3.html", f"{A};jsessionid=4", f"{B},2", A]
    assert urls_in("\n".join(urls)) == urls


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no http"),
        (f"{A}\nhtps://a.test/\n", "line 2"),
        (f"htps://a.test/\n{A}\n", "line 1"),
        (f"From,To\n{A},{B}\n", "several columns"),
        (f"{A},1\n{B},2\n", "add a header"),
        (b"PK\x03\x04", "save it as CSV"),
        (f'["{A}", "{B}"]', "looks like JSON"),
        (f'{{"url": "{A}", "referrer": "{B}"}}', "looks like JSON"),
        (f"<urlset><url><loc>{A}</loc></url></urlset>", "looks like HTML or XML"),
    ],
)
def test_an_ambiguous_url_file_names_the_cause(urls_in, content, cause):
    with pytest.raises(OptionError, match=cause):
        urls_in(content)


def jumbles(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=12).map("".join)


@seeded
@given(jumbles(A, B, "url", ",", ";", "\t", "\n", '"', "#", "\0").map(str.encode) | st.binary())
def test_any_url_file_gives_urls_or_a_clear_error(urls_in, content):
    with suppress(OptionError):
        assert all(resolve(url) == url for url in urls_in(content))


@seeded
@given(
    st.sampled_from(["/", "https://a.test/", "http://xn--a.test/", "http://1.0x/", "//b.test/"]),
    jumbles("a", "A", "/", ".", "..", "%2e", "?", "=", ":", "@", "~", "'", "#"),
)
def test_a_plain_url_is_spelt_as_the_url_standard_has_it(start, rest):
    if url := resolve(start + rest, A):
        assert url == ada_url.join_url(A, start + rest)


@seeded
@given(jumbles("/", "..", "?", "&", "=", "%41", "%", ";", "#", "@", "//", "\\"))
def test_a_page_s_identity_ignores_tracking_and_spelling(reference):
    if (url := resolve(reference, A)) and url.startswith("https://a.test/"):
        url = url.partition("#")[0]
        tracked = f"{url}{'&' if '?' in url else '?'}utm_source=x#part"
        respelt = resolve(tracked.replace("https://a.test", "HTTP://WWW.A.test:80", 1))
        assert page_key(respelt) == page_key(url)


@seeded
@given(
    jumbles("<urlset>", "<url>", "<loc>", A, "</loc>", "</url>", "&", "<![CDATA["),
    st.integers(0, 99),
)
def test_any_sitemap_gives_text_or_a_clear_error(content, cut):
    for body in (content.encode(), gzip.compress(content.encode())[:cut]):
        with suppress(PageError):
            assert all(url == url.strip() != "" for url in read_sitemap(body).pages)


def test_a_sitemap_with_a_bare_ampersand_keeps_its_urls_whole():
    listed = read_sitemap(f"<urlset><url><loc>{B}&q=2&amp;r=3</loc></url></urlset>".encode())
    assert listed.pages == [f"{B}&q=2&r=3"]


@pytest.mark.parametrize("command", ["crawl", "preview", "audit"])
def test_a_url_in_place_of_a_file_is_refused_without_its_password(run, command):
    ended = run(command, "--url-file", "http://bob:s3cret@127.0.0.1:9/urls.txt")
    assert (ended.status, "a URL" in ended.err, "s3cret" in ended.err) == (2, True, False)
