"""Write the main text as plain text or as Markdown. Each changes the tree that it is given."""

import re
from collections.abc import Callable

from turbohtml import Element, Markdown, PlainText, Text

from meta_crawler.extract.content.text.notes import set_off_notes
from meta_crawler.extract.content.text.sections import Outline
from meta_crawler.extract.content.text.tables import simplify_tables
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Section

_PLAIN = PlainText(layout="strict", bullet="- ")
_MARKDOWN = Markdown(
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(cell_blocks="text"),
    converters={"math": lambda formula, _: _inert(formula)},
)
# TeX is written unescaped, so what Markdown would act on is spelled in another way.
_ACTIVE_IN_TEX = pattern(r"<(?! )|`|\]\(|(?<! )\*(?!\})|\*(?![ }])|\\?\|")
_SPELLINGS = {"<": r"\lt ", "`": "‘", "](": "] (", "*": r"\ast ", "|": r"\vert ", r"\|": r"\Vert "}
_BLANK_LINES = pattern(r"\n(?:[ \xa0]*\n)+")
_LONE_MARKER = pattern(r"(?m)^( *(?:-|\d+\.) )\n+ *")
_BEFORE_BLANK_LINE = pattern(r"\n(?=[ \xa0]*\n)")
# Fills a blank line of code while the others are merged.
_KEPT_LINE = "\ufdd1"
_INLINE_MARKS = (
    "b, strong, i, em, cite, dfn, var, del, s, strike, :is(code, kbd, samp, tt):not(pre *)"
)
_BLOCKS = "p, li, ul, ol, h1, h2, h3, h4, h5, h6, blockquote, pre, figure, noscript, form"
_SMALLEST_BLOCKS = "p, td, th, h1, h2, h3, h4, h5, h6"
# Each link repeats the base URL, so a long one would multiply the page.
_MOST_LINK_CHARACTERS = 10_000_000
_ENDS_A_LINK = str.maketrans({"(": "%28", ")": "%29", "\\": "%5C", "<": "%3C"})
_CONTROL = pattern(
    "[\x00-\x08\x0b-\x0d\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2060\ufeff\ufdd0\ufdd1]"
)
# A renderer ends a line there too, and so would leave a block of code.
_LINE_END = pattern("\r\n?|\f")


def as_plain(text: Element) -> tuple[str, list[Section]]:
    _simplify(text)
    outline = Outline(text)
    for quotation in text.select("blockquote"):
        quotation.tag = "div"
    for table in text.select("table"):
        rows = ("\t".join(tidy(cell.to_text()) for cell in row) for row in table)
        table.replace_with(Element("pre", children=[Text("\n".join(rows))]))
    return outline.divide(_tidied(_LONE_MARKER.sub(r"\1", text.to_text(_PLAIN))))


def as_markdown(text: Element, resolve: Callable[[str], str | None]) -> tuple[str, list[Section]]:
    """Markdown that holds no HTML, and no link but to an absolute http(s) URL."""
    set_off_notes(text)
    _simplify(text)
    outline = Outline(text)
    text.remove("img")
    # Each would be a blank line, and those of a quotation are not merged.
    for box in text.select("blockquote div"):
        if not box.text.strip() and not (box.previous_sibling and box.next_sibling):
            box.extract()
    _resolve_links(text, resolve)
    written = text.to_markdown(_MARKDOWN)
    # What Markdown cannot say, such as two code spans that touch, turbohtml says in HTML.
    if _adds_html(text, written):
        for block in text.select(_SMALLEST_BLOCKS):
            if _adds_html(block, block.to_markdown(_MARKDOWN)):
                block.strip_tags(_INLINE_MARKS)
        written = text.to_markdown(_MARKDOWN)
    if _adds_html(text, written):
        written = text.strip_tags(f"{_INLINE_MARKS}, table").to_markdown(_MARKDOWN)
    return outline.divide(_tidied(written))


def _tidied(written: str) -> str:
    return _BLANK_LINES.sub("\n\n", written).replace(_KEPT_LINE, "").strip("\n")


def _inert(formula: Element) -> str:
    def spelled(found: re.Match[str]) -> str:
        is_harmless = found[0].endswith("|") and not formula.closest("table")
        return found[0] if is_harmless else _SPELLINGS[found[0]]

    return _ACTIVE_IN_TEX.sub(spelled, tidy(formula.text))


def _resolve_links(text: Element, resolve: Callable[[str], str | None]) -> None:
    allowance = _MOST_LINK_CHARACTERS
    for link in text.select("a"):
        href = link.attr("href")
        link.attrs.clear()
        if href is not None and allowance > 0 and link.text.strip() and (url := resolve(href)):
            link.attrs["href"] = url.translate(_ENDS_A_LINK)
            allowance -= len(url)
        else:
            link.tag = "span"


def _adds_html(element: Element, markdown: str) -> bool:
    return markdown.count("<") > element.text.count("<")


def _simplify(text: Element) -> None:
    if _CONTROL.search(text.text):
        for node in text.descendants:
            if type(node) is Text:
                node.data = _CONTROL.sub("", _LINE_END.sub("\n", node.data))
    for element in text.select(_BLOCKS):
        if not element.text.strip():
            element.extract()
        elif element.tag in ("noscript", "form"):
            element.tag = "div"
    for line_break in text.select("br"):
        if _ends_paragraph(line_break):
            line_break.tag = "div"
    for block in text.select("pre"):
        block.set_text(_BEFORE_BLANK_LINE.sub(f"\n{_KEPT_LINE}", block.text))
    simplify_tables(text)


def _ends_paragraph(line_break: Element) -> bool:
    """Several in a row end a paragraph."""
    for side in (line_break.previous_siblings, line_break.next_siblings):
        beside = next((node for node in side if type(node) is Element or node.text.strip()), None)
        if isinstance(beside, Element) and beside.matches(f"br, div, table, dl, {_BLOCKS}"):
            return True
    return False
