import gzip

import pytest

from meta_crawler.crawling.discovery.sitemap_files import read_sitemap
from meta_crawler.errors import PageError
from tests.support.site import page, sitemap

A, B = "http://site.test/a?x=1&y=é", "http://site.test/b"
XML = sitemap(A, B)
WHOLE = {
    "XML with a bare ampersand": XML.encode(),
    "a warning in front": f"\ufeff\n<br><b>Notice</b>: old\n{XML}<!-- cached -->".encode(),
    "UTF-16": XML.replace('"1.0"', '"1.0" encoding="UTF-16"').encode("utf-16"),
    "Latin-1": XML.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
    "prefixes and pictures": f"""<s:urlset xmlns:s="s" xmlns:i="i"><s:url><i:image><i:loc>/x.png
        </i:loc></i:image><s:loc><![CDATA[{A}]]></s:loc></s:url><s:url><s:loc> {B}
        </s:loc></s:url></s:urlset>""".encode(),
    "gzip with text after it": gzip.compress(XML.encode()) + b"\n<!-- cached -->",
    "gzip in two members": gzip.compress(XML[:90].encode()) + gzip.compress(XML[90:].encode()),
    "text": f"# Pages\r\n\r\n{A} \r\n{B}".encode(),
    "RSS": f"""<rss xmlns:a="a"><channel><link>/</link><image><url>/x.png</url></image><item>
        <a:link href="/x"/><link>{A}</link></item><item><link>{B}</link></item></channel>
        </rss>""".encode(),
    "RSS 1.0": f"""<r:RDF xmlns:r="r"><item><link>{A}</link></item><item><link>{B}</link></item>
        </r:RDF>""".encode(),
    "Atom": f"""<feed xmlns="a"><link href="/"/><entry><link rel="edit" href="/x"/><link href="{A}"
        /></entry><entry><link rel="alternate" href="{B}"/></entry></feed>""".encode(),
}


@pytest.mark.parametrize("form", WHOLE)
def test_each_form_gives_the_same_pages(form):
    assert read_sitemap(WHOLE[form])[:3] == ([A, B], [], None)


def test_an_index_and_a_sitemap_of_nothing():
    assert read_sitemap(sitemap(B, index=True).encode())[:3] == ([], [B], None)
    assert read_sitemap(b'<urlset xmlns="s"/>')[:3] == ([], [], None)


SOUND = sitemap(B)


@pytest.mark.parametrize(
    ("written", "slip"),
    [
        (XML, "a bare &"),
        (sitemap("/b"), "relative or invalid URL: /b"),
        (sitemap("site.test/b", index=True), "relative or invalid URL"),
        (SOUND.replace("xmlns", "id"), "lacks xmlns"),
        (SOUND.replace("sitemaps.org", "example.org"), "lacks xmlns"),
        (f"<b>Notice</b>: old{SOUND}", "text before its XML"),
        (SOUND.replace("</url>", "<lastmod></url>"), "malformed"),
        (SOUND.replace("</url>", '<xhtml:link href="/"/></url>'), "malformed"),
        (sitemap(f"<![CDATA[{A}]]>", A.replace("&", "&amp;")), None),
        (SOUND.replace("?>", '?><?xml-stylesheet href="a"?><!-- a --> ') + "<!-- & -->", None),
        (f"\ufeff\n{SOUND}", None),
        (f"<rss><channel><item><link>{B}</link></item></channel></rss>", None),
    ],
)
def test_what_a_search_engine_would_refuse_is_read_and_told(written, slip):
    listed = read_sitemap(written.encode()).resolved("http://site.test/sitemap.xml")
    assert listed.pages or listed.sitemaps
    assert [slip in each for each in listed.slips] == ([True] if slip else [])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_wherever_a_file_is_cut_that_is_said_and_no_url_is_half(pack):
    whole = pack(XML.encode())
    for length in range(len(whole) - 1):
        try:
            listed = read_sitemap(whole[:length])
        except PageError:
            continue
        assert listed.fault == "it is cut off before its end"
        assert listed.pages in ([], [A], [A, B])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (page("http://site.test/").encode(), "an HTML page"),
        (b"<Error><Code>NoSuchKey</Code></Error>", "not a sitemap"),
        (b'{"error": 1}', "holds no URL"),
        (b"\n", "is empty"),
        (b"\x1f\x8b" + b"junk" * 9, "gzip data is damaged"),
        (gzip.compress(b" " * 2**20) * 51, "larger than 50 MiB"),
    ],
    ids=range(6),
)
def test_what_is_no_sitemap_is_refused_with_its_cause(body, cause):
    with pytest.raises(PageError, match=cause):
        read_sitemap(body)
