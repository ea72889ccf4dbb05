"""Decide what is no part of the text that it stands in: by its names, then by its shape."""

from itertools import takewhile
from typing import NamedTuple

from turbohtml import Axis, Element, Node, Text

from meta_crawler.extract.content.furniture import (
    is_banner,
    is_beside_text,
    is_furniture,
    is_headed_text,
    is_passage,
    is_plug,
    is_unmarked,
)
from meta_crawler.extract.content.prose import SLIGHT
from meta_crawler.extract.content.regions import HEADINGS, HIDDEN, UNSHOWN, is_hidden

NEVER_TEXT = frozenset(
    {"svg", "iframe", "video", "audio", "object", "canvas", "textarea", "input", "img", "title"}
    | {"noembed", "noframes", "datalist", "annotation", "annotation-xml", "rt", "rp"}
)
_PHRASES = frozenset({"a", "span", "time", "abbr", "cite", "b", "i", "em", "strong"})
_LINK_BOXES = frozenset({"div", "section", "header", "ul", "ol", "p", "center", "table"})
_TEASER_BOXES = frozenset({"div", "article", "li"})
_LINES = HEADINGS | {"p", "div", "center"}
_BOXES = _LINK_BOXES | _TEASER_BOXES | _LINES | {"figure"}
_MORE_THAN_A_CAPTION = "h1, h2, h3, h4, li, table, pre, blockquote"
_SENTENCE_ENDS = (".", "!", "?", "。")
_LINK_SHARE = 0.7
_MOST_PROSE_AMONG_LINKS = 100
_LONGEST_TEASER = 400
_LONGEST_CAPTION = 200
_LONGEST_PLUG = 300
_LONGEST_DATELINE = 80
_MOST_DROPPED = 0.5
_BESIDE_CARD = ", ".join([*NEVER_TEXT, HIDDEN, UNSHOWN, "button, select, label, noscript"])


class Draft(NamedTuple):
    """A copy of the part of a page that holds its text, and what is known of its elements."""

    root: Element
    weights: dict[Node | None, float]
    kept: set[Node]
    cards: set[Node]


def prune(draft: Draft, prose_weight: float) -> None:
    most = max(_MOST_DROPPED * prose_weight, SLIGHT)
    pruning = _Pruning(draft, most, spare_prose=False)
    if pruning.drops_too_much():
        pruning = _Pruning(draft, most, spare_prose=True)
    elif prose_weight < SLIGHT and (passages := pruning.only_passages(prose_weight)):
        pruning = _Pruning(draft._replace(kept=draft.kept | passages), most, spare_prose=False)
    for node in pruning.dropped:
        node.extract()


class _Pruning:
    """With `spare_prose`, running text is dropped only where it is marked as an aside."""

    def __init__(self, draft: Draft, most: float, *, spare_prose: bool) -> None:
        root, self._weights, self._kept, self._cards = draft
        self._most = most
        self._spare_prose = spare_prose
        # The length of each element's text, and of the part of it that is in links.
        self._sizes: dict[Node | None, int] = {root: 0}
        self._linked: dict[Node | None, int] = {}
        self._doubtful: list[Element] = []
        self.dropped: set[Node] = set()
        self._drop_by_shape(self._drop_by_name(root))

    def drops_too_much(self) -> bool:
        weighty = (element for element in self._doubtful if self._weights.get(element))
        outermost = (each for each in weighty if self.dropped.isdisjoint(each.ancestors))
        return sum(map(self._weights.__getitem__, outermost)) > self._most

    def only_passages(self, weight: float) -> set[Node]:
        """The dropped boxes of a heading and running text, if no other running text is left."""
        lost = [each for each in self.dropped if type(each) is Element and self._weights.get(each)]
        if sum(map(self._weights.__getitem__, lost)) < weight - 1:
            return set()
        return {each for each in lost if is_headed_text(each)}

    def _drop_by_name(self, root: Element) -> list[Element]:
        """Gives the elements that are left, and measures the text that each holds directly."""
        sizes, dropped = self._sizes, self.dropped
        left = []
        for node in root.descendants:
            if type(node) is Text:
                # Most of them are only the space between two tags.
                if (size := len(node.data.strip())) and (parent := node.parent) in sizes:
                    sizes[parent] += size
            elif type(node) is Element and (parent := node.parent) in sizes:
                tag = node.tag
                if node in self._cards:
                    sizes[parent] += len(node.remove(_BESIDE_CARD).text.strip())
                    continue
                if node in self._kept:
                    pass
                elif tag in NEVER_TEXT:
                    dropped.add(node)
                    continue
                elif tag in ("pre", "code", "math") and not is_hidden(node):
                    # Its parts are named for their colours, such as "comment" or "meta".
                    sizes[parent] += len(node.text)
                    continue
                elif is_unmarked(node) or (tag in _PHRASES and self._is_in_sentence(node)):
                    pass
                elif is_beside_text(node) and self._weights.get(node, 0) <= self._most:
                    if not is_passage(node):
                        dropped.add(node)
                        continue
                elif is_furniture(node) and not is_passage(node) and self._drop_doubtful(node):
                    continue
                if tag == "table" and _holds_data(node):
                    sizes[parent] += len(node.text)
                    continue
                sizes[node] = 0
                left.append(node)
        return left

    def _is_in_sentence(self, phrase: Element) -> bool:
        """There, or as most of a heading, a name such as "date" is no reason to leave a gap."""
        before = phrase.previous_sibling
        if before is None and type(phrase.parent) is Element and phrase.parent.tag in HEADINGS:
            return 2 * len(phrase.text) > len(phrase.parent.text) and not is_hidden(phrase)
        return (
            type(before) is Text
            and before.data.rstrip()[-1:].isalpha()
            and bool(self._weights.get(phrase.parent))
            and not is_hidden(phrase)
        )

    def _drop_by_shape(self, elements: list[Element]) -> None:
        sizes, linked = self._sizes, self._linked
        for element in reversed(elements):
            if not (size := sizes[element]):
                continue
            parent, tag = element.parent, element.tag
            sizes[parent] += size
            if tag == "a":
                is_link = element.attr("href") and not _is_own_anchor(element)
                if is_link and not element.select_one("code"):
                    linked[element] = size
            elif tag in ("ul", "ol") and element in linked and _is_introduced(element):
                continue
            elif (
                tag in _BOXES and element not in self._kept and self._is_no_text(element, tag, size)
            ):
                self._drop_doubtful(element)
            if element in linked:
                linked[parent] = linked.get(parent, 0) + linked[element]

    def _drop_doubtful(self, element: Element) -> bool:
        if self._spare_prose and self._weights.get(element):
            return False
        self._doubtful.append(element)
        self.dropped.add(element)
        return True

    def _is_no_text(self, element: Element, tag: str, size: int) -> bool:
        if linked := self._linked.get(element):
            if tag in _LINK_BOXES and linked > _LINK_SHARE * size and self._is_menu(element):
                return True
            if tag in _TEASER_BOXES and size < _LONGEST_TEASER and self._is_teaser(element):
                return True
        if size >= _LONGEST_PLUG or not (tag in _LINES or tag == "figure"):
            return False
        text = element.text.strip()
        is_title = tag in HEADINGS and ": " not in text
        is_notice = not is_title and (is_plug(text) or _is_stray_banner(element, text))
        if is_notice and not element.select_one("pre, table, p ~ p"):
            return True
        is_sentence = text.endswith(_SENTENCE_ENDS)
        if size < _LONGEST_DATELINE and not is_sentence and element.select_one("time"):
            return True
        if tag in HEADINGS:
            return self._heads_nothing(element)
        is_caption = tag == "figure" or (tag == "div" and not is_sentence)
        return (
            is_caption
            and size < _LONGEST_CAPTION
            and bool(element.select_one("img"))
            and not element.select_one(_MORE_THAN_A_CAPTION)
        )

    def _is_menu(self, box: Element) -> bool:
        if box.tag == "p" and _is_sentence_or_entry(box):
            return False
        return self._weights.get(box, 0) < _MOST_PROSE_AMONG_LINKS

    def _is_teaser(self, box: Element) -> bool:
        heading = box.select_one("h2, h3, h4, h5")
        return bool(
            heading
            and self._linked.get(heading) == self._sizes.get(heading, 0)
            and not heading.select_one("a[href^='#']")
        )

    def _heads_nothing(self, heading: Element) -> bool:
        """Whether all that stood under a heading was dropped."""
        below = takewhile(
            lambda node: (
                type(node) is not Element or node.tag not in HEADINGS or node.tag > heading.tag
            ),
            heading.next_siblings,
        )
        found = False
        for node in below:
            if node in self.dropped:
                found = True
            elif self._sizes.get(node) or (node not in self._sizes and node.text.strip()):
                return False
        return found


def _is_stray_banner(element: Element, text: str) -> bool:
    """Under a heading of the text, a sentence on cookies or scripts is what the page is about."""
    if not is_banner(text[:_LONGEST_PLUG]):
        return False
    is_sentence = text.endswith(".") and "©" not in text and "eserved" not in text
    return not (
        is_sentence and element.matches(":is(h1, h2, h3, h4) + p, section > :is(h2, h3) ~ p")
    )


def _is_own_anchor(link: Element) -> bool:
    """Whether it is a heading's link to itself."""
    anchor = type(link.parent) is Element and link.parent.attr("data-anchor")
    return bool(anchor) and link.attr("href") == f"#{anchor}"


def _is_sentence_or_entry(paragraph: Element) -> bool:
    """Though it is mostly a link. An entry is judged with the rest of its list."""
    first, last, parent = paragraph[0], paragraph[-1], paragraph.parent
    return (
        (type(first) is Text and first.data.rstrip()[-1:].isalpha())
        or (type(last) is Text and last.data.rstrip().endswith(_SENTENCE_ENDS))
        or (type(parent) is Element and parent.tag in ("li", "dd", "blockquote"))
        or paragraph.matches(".admonition > *")
    )


def _holds_data(table: Element) -> bool:
    others = "table, form" if table.select_one("th") else "table, form, div, a"
    return not table.select_one(f"{others}, h1, h2, h3")


def _is_introduced(element: Element) -> bool:
    """Whether a sentence or a manual's heading offers a list of links, which is then no menu."""
    parent = element.parent
    for part in (element, parent) if type(parent) is Element else (element,):
        if before := part.find(axis=Axis.PREVIOUS_SIBLINGS):
            if before.tag in HEADINGS and before.attr("data-anchor") and part == element:
                return True
            lead = before.text.strip() if before.tag == "p" else ""
            return lead.endswith(":") and len(lead.split()) > 3 and not is_plug(lead)
    return False
