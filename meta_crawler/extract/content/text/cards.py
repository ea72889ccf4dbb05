"""Rows of like entries that each lead to a page of their own: teasers, products or results."""

from collections import defaultdict
from collections.abc import Set

from turbohtml import Element, Node

from meta_crawler.extract.content.regions import HIDDEN, word_finder, word_naming
from meta_crawler.extract.content.text.extent import with_ancestors
from meta_crawler.patterns import pattern

_FEWEST_IN_ROW = 3
_SHORTEST_CARD = 15
_LONGEST_CARD = 1200
_AROUND_CONTENT = (
    f"{HIDDEN}, nav, aside, footer, body > header, dialog, select, [role=dialog], "
    "[role=navigation], [role=banner], [role=contentinfo]"
)
_around_word = word_finder(
    pattern(
        r"footer|menu|facet|filter|comment|cookie|(?<![a-z])nav|nav(?![a-z])|^(?:site-?)?header$"
    )
)
_MARKS_CARD = "img, picture, h2, h3, h4, h5, h6"
_FEWEST_LINES = 3


def find_cards(region: Element, holders: Set[Node]) -> dict[Element, int]:
    """Each outermost card with the length of its text, in the page's order."""
    leading = with_ancestors(region.select("a[href]:not([href^='#'])"))
    cards: dict[Element, int] = {}
    waiting = [region]
    while waiting:
        holder = waiting.pop()
        if holder in cards:
            cards[holder] = cards.pop(holder)
            continue
        parts = [part for part in holder if part in leading and type(part) is Element]
        parts = [part for part in parts if part in holders or not _is_around_content(part)]
        if len(parts) >= _FEWEST_IN_ROW:
            cards |= _row([part for part in parts if part not in holders])
        waiting += reversed(parts)
    return cards


def _is_around_content(element: Element) -> bool:
    if element.matches(_AROUND_CONTENT):
        return True
    return bool(word_naming(element, _around_word)) and not element.select_one("img")


def _row(parts: list[Element]) -> dict[Element, int]:
    rows: defaultdict[tuple[str, str], list[Element]] = defaultdict(list)
    for part in parts:
        rows[part.tag, (part.attr("class") or "").strip()[:4]].append(part)
    found: dict[Element, int] = {}
    for (tag, _), row in rows.items():
        if len(row) >= _FEWEST_IN_ROW and tag not in ("p", "ul", "h2", "h3", "dl"):
            sizes = {part: size for part in row if (size := _size_as_card(part))}
            if len(sizes) >= max(_FEWEST_IN_ROW, 0.6 * len(row)):
                found |= sizes
    return found


def _size_as_card(element: Element) -> int:
    """Nothing for an item of a menu, which is one link, and for a section, which is long."""
    size = len(" ".join(element.text.split()))
    if not _SHORTEST_CARD <= size <= _LONGEST_CARD:
        return 0
    if element.select_one(_MARKS_CARD):
        return size
    lines = element.select(":is(div, td, p, span, time):not(:empty)")
    return size if len(lines) >= _FEWEST_LINES and not element.select_one("li li, code") else 0
