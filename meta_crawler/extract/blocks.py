"""A page's text in blocks, from which the site's own content is told from its template."""

import string

from turbohtml import Element, Text

from meta_crawler.extract.document import Document
from meta_crawler.records.page import NO_BLOCK
from meta_crawler.records.site_file.ids import content_id

_BLOCK_TAGS = (
    *("body", "main", "article", "section", "nav", "aside", "header", "footer", "div", "form"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "p", "pre", "blockquote", "address", "figcaption"),
    *("li", "dt", "dd", "td", "th", "caption", "summary"),
)
_ANY_BLOCK = ", ".join(_BLOCK_TAGS)
_FURNITURE_TAGS = ("nav", "aside", "footer", "noscript")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary")
_MOST_FURNITURE = 50
_SPACES = string.whitespace.encode()
_MARKS = string.punctuation.encode()
# 0 for what parts words: a space, and the first byte of a Chinese or Japanese character.
_IS_IN_WORD = bytes(byte not in _SPACES and not 0xE3 <= byte <= 0xE9 for byte in range(256))


def take_blocks(document: Document, anchors: list[Element]) -> tuple[list[str], list[int]]:
    """The text of each block, in the order in which they begin, and which one each anchor is in.

    It takes the tree apart from the end, so that no text is read twice. A block may be empty.
    """
    elements = list(document.tree.iter_elements(_BLOCK_TAGS))
    places: dict[Element | None, int] = dict(zip(elements, range(len(elements)), strict=True))
    anchor_blocks = [places.get(anchor.closest(_ANY_BLOCK), NO_BLOCK) for anchor in anchors]
    for line_break in document.tree.select("br"):
        line_break.replace_with(Text(" "))
    texts = [element.extract().text.strip() for element in reversed(elements)]
    return texts[::-1], anchor_blocks


def words_and_hash(document: Document) -> tuple[int, int | None]:
    """Those of the main text. Chinese and Japanese count a word for each character."""
    text = _own_text(document).encode()
    letters = text.translate(None, _SPACES)
    return _count_words(text), content_id(letters) if letters else None


def _count_words(text: bytes) -> int:
    """Each word has two edges, where a byte differs from the next. As one number, all at once."""
    flags = int.from_bytes(text.translate(_IS_IN_WORD, _MARKS))
    return (flags ^ (flags << 8)).bit_count() // 2


def _own_text(document: Document) -> str:
    """That of the main element; without one, the body's less its menus, header and footer."""
    if not (body := document.body):
        return ""
    if main := document.tree.select_one("main") or body.select_one("[role=main]"):
        return " ".join(main.stripped_strings)
    select, with_role = document.tree.select, body.select("[role]")
    furniture = [tag for name in _FURNITURE_TAGS for tag in select(name)]
    furniture += [tag for tag in select("header") if not tag.closest("article, section")]
    furniture += [tag for tag in with_role if tag.attr("role") in _FURNITURE_ROLES]
    text = " ".join(body.stripped_strings)
    chosen = set(furniture[:_MOST_FURNITURE])
    for part in dict.fromkeys(furniture[:_MOST_FURNITURE]):
        if chosen.isdisjoint(part.ancestors):
            text = text.replace(" ".join(part.stripped_strings), "", 1)
    return text
