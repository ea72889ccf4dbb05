"""Recognise the entries of a listing, whose dates and names are not the page's own."""

from itertools import islice

from turbohtml import Element

from meta_crawler.extract.content.regions import Surroundings, names_of
from meta_crawler.extract.values.dates import find_date
from meta_crawler.extract.values.text import tidy

_ENTRY_TAGS = frozenset({"li", "div", "article", "section", "tr", "p"})
_FEWEST_OTHER_ENTRIES = 2
_DEEPEST_IN_ENTRY = 4
_NEIGHBOURS = 8
# Any language will do that settles the order of day and month: only the date's presence matters.
_ANY_ORDER = "de"


def is_listed(element: Element, around: Surroundings) -> bool:
    """Whether an element is in one of a row of like entries, each with a date and a link."""
    entry: object = element
    for _ in range(_DEEPEST_IN_ENTRY):
        if not isinstance(entry, Element) or around.holds_anchor(entry):
            break
        if entry.tag in _ENTRY_TAGS and entry.select_one("a") and _has_dated_peers(entry):
            return True
        entry = entry.parent
    return False


def _has_dated_peers(entry: Element) -> bool:
    beside = (
        *islice(entry.next_siblings, _NEIGHBOURS),
        *islice(entry.previous_siblings, _NEIGHBOURS),
    )
    tag, kind = entry.tag, names_of(entry)[:4]
    alike = [
        other
        for other in beside
        if isinstance(other, Element) and other.tag == tag and names_of(other).startswith(kind)
    ]
    return (
        len(alike) >= _FEWEST_OTHER_ENTRIES and sum(map(_is_entry, alike)) >= _FEWEST_OTHER_ENTRIES
    )


def _is_entry(element: Element) -> bool:
    if not element.select_one("a"):
        return False
    return bool(element.select_one("time") or find_date(tidy(element.text[:1000]), _ANY_ORDER))
