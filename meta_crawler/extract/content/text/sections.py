"""Where each heading's section lies in the written text, and the anchor that leads to it."""

from itertools import islice
from urllib.parse import unquote

from turbohtml import Axis, Element, Node, Text

from meta_crawler.extract.content.regions import ANCHOR_MARKS, HEADINGS, HIDDEN
from meta_crawler.extract.values.text import text_of
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Section

# A noncharacter, which the text is cleared of. It follows each heading through the writer.
MARK = "\ufdd0"
_MARKED = pattern(f"{MARK}([0-9]+){MARK} ?")
_HEADINGS = ", ".join(sorted(HEADINGS))
_HEADING_BOX = f":is(div[class*=heading i], a[href^='#']):not({HIDDEN})"
_SKIP_LINK = "div > [href^='#']:is([class*=skip], [class*=jump])"
_ANCHOR_LABEL = pattern(r"(?i)\W*(?:anchor|(?:perma|permanent |direct |anchor |copy )?link\b.*)")
_MOST_LEVELS_TO_SECTION = 5
_MOST_EMPTY_NODES = 10
_LONGEST_HEADING = 300


def name_headings(page: Element) -> None:
    """Give each heading the id that leads to it, and take away the links beside it."""
    headings = page.select(_HEADINGS)
    for heading in headings:
        heading.attrs["data-anchor"] = _anchor(heading) or ""
    for link in page.select(f":is({_HEADINGS}) + a[href*='#']"):
        before = link.find(axis=Axis.PREVIOUS_SIBLINGS)
        if before and _target(link) == before.attr("data-anchor"):
            link.extract()
    page.remove(".mw-editsection")
    for heading in headings:
        # Out of the box that it shared with its link, it stands beside the text that it heads.
        if heading.attr("data-anchor") and type(box := heading.parent) is Element:
            is_box = box.matches(_HEADING_BOX) and len(box) < _MOST_EMPTY_NODES
            if (
                is_box
                and page not in (box, box.parent)
                and box.text.strip() == heading.text.strip()
            ):
                box.replace_with(heading)


def drop_anchor_links(text: Element) -> None:
    """The signs that link to a passage, links that skip to one, and a heading's link to itself."""
    for link in text.select("a[href*='#']"):
        label = link.text.strip()
        if label in ANCHOR_MARKS or link.matches(_SKIP_LINK):
            link.extract()
        elif link.matches(f":is({_HEADINGS}) > [href^='#']"):
            link.tag = "span"
            is_label = link.has_class("headerlink") or _ANCHOR_LABEL.fullmatch(label)
            if is_label and link.parent and link.parent.text.strip() != label:
                link.extract()


def _anchor(heading: Element) -> str | None:
    if own := heading.attr("id"):
        return own
    if not heading.select_one("a, [id]"):
        return _anchor_around(heading)
    for link in heading.select("a[href^='#']:not(sup *)"):
        if link.text.strip() in ANCHOR_MARKS and (target := _target(link)):
            return target
    if inner := heading.select_one("[id]:not(sup, sup *, svg, svg *), a[name]"):
        return inner.attr("id") or inner.attr("name")
    return _anchor_around(heading)


def _anchor_around(heading: Element) -> str | None:
    """The id of an empty mark right before an element, or of a box that begins with it."""
    step: Node = heading
    for _ in range(_MOST_LEVELS_TO_SECTION):
        for before in islice(step.previous_siblings, _MOST_EMPTY_NODES):
            if before.text.strip():
                return None
            if type(before) is Element and before.tag in ("a", "span"):
                return before.attr("id") or before.attr("name")
        if type(parent := step.parent) is not Element or parent.tag in ("body", "main"):
            break
        if name := parent.attr("id"):
            return name
        step = parent
    return None


def _target(link: Element) -> str:
    return unquote((link.attr("href") or "").partition("#")[2])


class Outline:
    """Marks the headings of a text that is about to be written."""

    def __init__(self, text: Element) -> None:
        self._headings: list[tuple[str, str, str | None]] = []
        for heading in text.select(f":is({_HEADINGS}):not(:is(table, pre, {_HEADINGS}) *)"):
            title = text_of(heading)[:_LONGEST_HEADING]
            for node in heading.descendants if "\xa0" in heading.text else ():
                if type(node) is Text:
                    # The Markdown writer would give this space as a character reference.
                    node.data = node.data.replace("\xa0", " ")
            heading.insert(0, Text(f"{MARK}{len(self._headings)}{MARK} "))
            self._headings.append((heading.tag, title, heading.attr("data-anchor") or None))

    def divide(self, marked: str) -> tuple[str, list[Section]]:
        """The text without the marks, and its sections, which follow one another."""
        parts = _MARKED.split(marked)
        text = "".join(parts[::2])
        sections: list[Section] = [{"headings": [], "anchor": None, "start": 0, "end": 0}]
        path: list[tuple[str, str]] = []
        position = 0
        for before, number in zip(parts[::2], parts[1::2], strict=False):
            line = before.rfind("\n")
            start = position + line + 1 if line >= 0 else sections[-1]["start"]
            position += len(before)
            level, title, anchor = self._headings[int(number)]
            path = [*(step for step in path if step[0] < level), (level, title)]
            headings = [title for _, title in path]
            sections.append({"headings": headings, "anchor": anchor, "start": start, "end": 0})
        ends = [*(section["start"] for section in sections[1:]), len(text)]
        for section, end in zip(sections, ends, strict=True):
            section["end"] = section["start"] + len(text[section["start"] : end].rstrip())
        return text, [section for section in sections if section["end"] > section["start"]]
