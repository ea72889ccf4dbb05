"""Set notes and warnings off as quotations, each under its title."""

from turbohtml import Axis, Element, Text

from meta_crawler.extract.content.regions import HEADINGS
from meta_crawler.patterns import pattern

_KINDS = ("warning", "caution", "danger", "important", "tip", "note")
_FRAMES = ("admonition", "callout", "alert", "custom-block", "aside", "notecard", "notice", "hint")
_BOXES = ":is(div, aside, section, blockquote, p)[class]:is({}, {})".format(
    ", ".join(f"[class~={kind} i]" for kind in _KINDS),
    ", ".join(f"[class*={name}]" for name in _FRAMES),
)
_KIND = pattern(rf"(?<![a-z])({'|'.join(_KINDS)}|info|admonition(?!\S)|callout(?!\S))(?![a-z])")
_NAMING_A_KIND = ("class", "data-callout-type", "data-callout", "data-type")
_WITHIN = ":is(blockquote, td) *"
_TITLE = "[class*=title i], [class*=heading i], [class*=header i], h3, h4, h5, h6"
_LONGEST_TITLE = 80


def set_off_notes(text: Element) -> None:
    for box in text.select(_BOXES):
        kinds = _KIND.findall(" ".join(box.attr(name) or "" for name in _NAMING_A_KIND).lower())
        shown = box.text.strip()
        if not kinds or not shown or box.matches(_WITHIN) or box.select_one("h1, h2"):
            continue
        if box.tag == "p":
            box.wrap_children(Element("p"))
        box.tag = "blockquote"
        title = box.select_one(_TITLE)
        label = title.text.strip() if title else ""
        if title and 0 < len(label) < min(_LONGEST_TITLE, len(shown)) and shown.startswith(label):
            # A heading that can be linked to begins a section.
            if not (title.tag in HEADINGS and title.attr("id")):
                _embolden(title)
        elif kind := next((each for each in _KINDS if each in kinds), None):
            first = box.find(axis=Axis.DESCENDANTS, tag=["b", "strong"])
            is_titled = first is not None and shown.startswith(first.text.strip())
            if not is_titled and not shown.lower().startswith(kind):
                box.insert(0, title := Element("p", children=[Text(kind.capitalize())]))
                _embolden(title)
    for summary in text.select("summary"):
        if len(summary.text) < _LONGEST_TITLE and not summary.select_one(", ".join(HEADINGS)):
            _embolden(summary)


def _embolden(title: Element) -> None:
    title.tag = "p"
    for part in title.select("div, p"):
        part.tag = "span"
    if not title.select_one("b, strong"):
        title.wrap_children(Element("b"))
