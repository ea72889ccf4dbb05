"""Put what a page sends in templates, or streams after them, where a browser shows it."""

from collections.abc import Iterator

from turbohtml import Comment, Document, Element, Node

from meta_crawler.patterns import pattern

# React marks a place as B:1 or P:1, and sends what belongs there later, hidden, as S:1.
_PLACEHOLDER = pattern(r"(.*)[BP](:[0-9a-f]+)")


def fill_templates(tree: Document, templates: list[Element]) -> None:
    """Declared shadow roots and streamed parts become ordinary parts of the tree."""
    streamed: dict[str | None, Element] | None = None
    for template in templates:
        if template.attr("shadowrootmode") is not None:
            _put_before(template, [node for content in template for node in content.children])
        elif place := _PLACEHOLDER.fullmatch(template.attr("id") or ""):
            if streamed is None:
                streamed = {part.attr("id"): part for part in tree.select("[id*='S:']")}
            part = streamed.pop(f"{place[1]}S{place[2]}", None)
            if part is not None and part not in template.ancestors:
                for node in list(_fallback(template)):
                    node.extract()
                _put_before(template, list(part))


def _put_before(template: Element, nodes: list[Node]) -> None:
    if template.parent is not None:
        for node in nodes:
            template.insert_before(node)


def _fallback(placeholder: Element) -> Iterator[Node]:
    """What is shown while React waits. It runs from the comment `$?` to its `/$`."""
    opening = placeholder.previous_sibling
    depth = int(type(opening) is Comment and opening.data == "$?")
    for node in placeholder.next_siblings:
        if depth and type(node) is Comment:
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            return
        yield node
