import pickle

from meta_crawler.extract.document import Document
from meta_crawler.extract.new_links import NewLinks
from meta_crawler.extract.page import read_page
from meta_crawler.options.table import Options
from meta_crawler.records.page import NO_BLOCK


def page(html, path="/a/b"):
    return Document(html, f"https://example.com{path}", {})


def test_a_link_has_its_text_and_all_its_elements():
    document = page(
        '<a href="/x#1" rel="ugc NOFOLLOW"><img alt="Log\n out"></a><a href="#top">up</a>'
        '<a href="/x" data-method="delete" rel=nofollow></a><link rel=next href="c">'
    )
    first, second = NewLinks().of(document, "site")
    assert (first.url, first.text, first.nofollow) == ("https://example.com/x", "Log out", True)
    assert [tag.attr("data-method") for tag in first.elements] == [None, "delete"]
    assert (second.url, second.text, second.nofollow) == ("https://example.com/a/c", "", False)


def test_a_dismissed_href_returns_only_where_it_may_mean_another_url():
    html = "".join(f'<a href="{href}">.</a>' for href in ("/x", "x", "../y", "?x", "http:?x"))
    links = NewLinks()
    for link in links.of(page(html), "site"):
        links.dismiss(link)

    def left(path, site="site"):
        return [link.href for link in links.of(page(html, path), site)]

    assert left("/a/b") == []
    assert left("/a/c") == ["?x", "http:?x"]
    assert left("/d/c") == ["x", "?x", "http:?x"]
    assert len(left("/a/b", "another site")) == 5


def test_a_page_is_a_plain_value_that_knows_each_link_s_block():
    html = (
        b"<title>Moss</title><nav><a href=/>Home</a></nav><div id=top>Before<br>it"
        b"<p>See <a href=x>this</a>.<img src=i.png></p><script>hidden()</script></div>"
    )
    value = read_page(html, "https://example.com/", {}, Options())
    assert pickle.loads(pickle.dumps(value)) == value
    assert (value.record["result"]["title"], value.ids) == ("Moss", ["top"])
    assert value.blocks.texts == ["", "Before it", "See this.", "i.png"]
    assert [link[0] for link in value.links] == ["/", "x", "i.png"]
    assert value.blocks.of_links == [NO_BLOCK, 2]
