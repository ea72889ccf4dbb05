"""`select` gives what parsel gives."""

import pytest
from parsel import Selector

from meta_crawler import from_string

EXPRESSIONS = [
    *("h1::text", "title::text", "p::text", ".price::text", ".Price::text", "script::text"),
    *("a::attr(href)", "//img/@src", "[src]::attr(src)", "//meta[@name='x']/@content"),
    *("//p[2]/text()", "//p[b]/text()", "table > tr td::text", ".price", "html::attr(lang)"),
]
PLAIN = (
    "<title>Peat</title><meta name=x content=y><h1>Bogs &amp; fens</h1><p>One</p><p>Two</p>"
    "<b class='big price'> 4.50 </b><a href=/a>A</a><img src=/a.jpg><img>"
)


@pytest.mark.parametrize(
    "more",
    [
        "",
        "<script class=price src=/a.js>9</script>",
        "<svg><title>Menu</title><a href=/b>B</a></svg>",
        "<template><p>Three</p><img src=/b.jpg></template>",
        "<p><a href=/open>Left open<p>Three",
        "<p>Three <b>and</b> four<!-- note --> five",
        "<table><tr><td>Cell</table><html lang=en>",
    ],
)
def test_each_expression_matches_what_parsel_matches(more):
    page = Selector(text=PLAIN + more, type="html")
    selected = from_string(PLAIN + more, select={each: each for each in EXPRESSIONS})["selected"]
    for expression, found in selected.items():
        matches = page.xpath(expression) if expression[0] == "/" else page.css(expression)
        listed = [found] if isinstance(found, str) else found or []
        assert listed == [text.strip() for text in matches.getall() if text.strip()], expression
