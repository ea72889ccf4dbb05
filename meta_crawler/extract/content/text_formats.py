"""Write the main text as plain text or as Markdown. Each changes the tree that it is given."""

import re
from collections.abc import Callable
from dataclasses import replace

from turbohtml import Element, Markdown, PlainText, Text

from meta_crawler.extract.content.tables import simplify_tables

_PLAIN = PlainText(layout="strict", table_cell_separator="\t", bullet="- ")
_MARKDOWN = Markdown(
    links=Markdown.Links(autolink=False), tables=Markdown.Tables(cell_blocks="text")
)
_WITHOUT_EMPHASIS = replace(_MARKDOWN, inline=Markdown.Inline(ignore_emphasis=True))
_EMPHASIS_AS_HTML = re.compile(r"</(?:strong|em|del|s)>")
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2060\ufeff]")
_LANGUAGE = re.compile(r"(?:^| )(?:language|lang|highlight(?:-source)?)-([\w+#]{1,30})(?: |$)")
_NAMES_LANGUAGE = "[class*=language-], [class*=lang-], [class*=highlight-]"


def as_plain(text: Element) -> str:
    _simplify(text)
    return text.to_text(_PLAIN).strip("\n")


def as_markdown(text: Element, resolve: Callable[[str], str | None]) -> str:
    """Markdown that holds no HTML, and no link but to an absolute http(s) URL."""
    _simplify(text)
    for link in text.select("a"):
        href = link.attr("href")
        link.attrs.clear()
        if href is not None and link.text.strip() and (url := resolve(href)):
            link.attrs["href"] = url
        else:
            link.tag = "span"
    for block in text.select("pre"):
        _name_language(block)
    written = text.to_markdown(_MARKDOWN)
    if _EMPHASIS_AS_HTML.search(written):
        # Asterisks cannot mark every span, and for those turbohtml writes tags.
        written = text.to_markdown(_WITHOUT_EMPHASIS)
    return written.strip("\n")


def _simplify(text: Element) -> None:
    if _CONTROL.search(text.text):
        for node in text.descendants:
            if type(node) is Text:
                node.data = _CONTROL.sub("", node.data)
    simplify_tables(text)


def _name_language(block: Element) -> None:
    """Highlighters name it on the code, on the block or on a box around it."""
    parts = [block, *block.select("code")]
    named = parts[-1].closest(_NAMES_LANGUAGE)
    language = named and _LANGUAGE.search(named.attr("class") or "")
    for part in parts:
        part.attrs.clear()
    if language and language[1] not in ("default", "none"):
        block.attrs["class"] = f"language-{language[1]}"
