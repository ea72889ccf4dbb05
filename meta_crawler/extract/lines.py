"""The line of a file on which a link, a tag or a value stands."""

import re
from functools import cached_property

import turbohtml
from turbohtml import Element

_TAG = re.compile(r"<([a-z][\w-]*)")
_TELLING_MARKUP = 150
_LINK_ATTRIBUTES = ("href", "src", "data-src", "poster", "data", "xlink:href")


class SourceFile:
    """Lines count from 1. Each method gives None for what it does not find."""

    def __init__(self, content: bytes, *, is_html: bool) -> None:
        self._content = content
        self._is_html = is_html

    def line_of_link(self, href: str, text: str | None = None) -> int | None:
        """Of the first element with this href, or of the first that also has this text or alt."""
        if not (elements := self._links.get(href)):
            return self.line_of_text(href)
        if text and len(elements) > 1:
            named = (e for e in elements if text in (e.attr("alt"), " ".join(e.text.split())))
            return next(named, elements[0]).source_line
        return elements[0].source_line

    def line_of_element(self, selector: str, value: str | None) -> int | None:
        """Of the first element that matches, or of the first that also holds `value`."""
        if not (elements := self._tree.select(selector) if self._is_html else []):
            return None
        if value and len(elements) > 1:
            return next((e for e in elements if value in e.html), elements[0]).source_line
        return elements[0].source_line

    def line_of_markup(self, markup: str) -> int | None:
        """Of the first element whose HTML begins so."""
        tag, start = _TAG.match(markup), " ".join(markup[:_TELLING_MARKUP].split())
        elements = self._tree.find_all(tag[1]) if tag and self._is_html else ()
        alike = (each for each in elements if " ".join(each.html.split()).startswith(start))
        return next((each.source_line for each in alike), None)

    def line_of_text(self, text: str) -> int | None:
        """Where it first stands as a whole, and not as part of a longer URL or word."""
        for spelling in dict.fromkeys((text, text.replace("&", "&amp;"))) if text else ():
            whole = rb"(?<![\w/.-])%s(?![\w/.-])" % re.escape(spelling.encode())
            if found := re.search(whole, self._content):
                return self._content.count(b"\n", 0, found.start()) + 1
        return None

    @cached_property
    def _tree(self) -> turbohtml.Document:
        return turbohtml.parse(self._content, detect_encoding=True, positions=True)

    @cached_property
    def _links(self) -> dict[str, list[Element]]:
        found: dict[str, list[Element]] = {}
        for name in _LINK_ATTRIBUTES if self._is_html else ():
            for element in self._tree.select(f"[{name}]".replace(":", r"\:")):
                found.setdefault(element.attr(name) or "", []).append(element)
        return found
