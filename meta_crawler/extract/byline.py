"""Who wrote the page, from what it shows."""

import re
from collections.abc import Iterator

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.names import BYLINE_LEAD, is_personal_name, names_in
from meta_crawler.extract.nearby import Nearby
from meta_crawler.extract.regions import Surroundings, names_of
from meta_crawler.extract.text import distinct, text_of, tidy

_MARKED = (
    "[rel~=author], [itemprop~=author], [class*=author i], [class*=byline i], [class*=autor i], "
    "[class*=auteur], .vcard .fn"
)
_PROFILE_LINKS = (
    "a[href*='/author/'], a[href*='/authors/'], a[href*='/autor/'], a[href*='/autoren/']"
)
_NAME_WITHIN = "[itemprop~=name], .fn, .p-name, [rel~=author], [class*=name i]"
_NOT_THE_NAME = re.compile(
    r"avatar|image|img|photo|bio|desc|label|prefix|date|time|job|role|title|social|position|authority"
)
_LEAD = re.compile(rf"(?:^|[|•·–—,-] |\d )(?={BYLINE_LEAD})", re.IGNORECASE)
_MOST_CANDIDATES = 60
_LONGEST_BYLINE = 150


def marked_authors(document: Document, around: Surroundings) -> list[str]:
    """From the elements that markup, a microformat or a class calls the author."""
    return _nearest(document.tree.select(_MARKED), around)


def unmarked_authors(document: Document, around: Surroundings, nearby: Nearby) -> list[str]:
    """From words such as "By" near the heading, or from a link to an author's page."""
    lines = nearby.lines
    for index, line in enumerate(lines):
        if len(line) < _LONGEST_BYLINE and (lead := _LEAD.search(line + " ")):
            byline = line[lead.end() :]
            names = names_in(byline) or names_in(" ".join([byline, *lines[index + 1 : index + 2]]))
            if names and is_personal_name(names[0]):
                return list(filter(is_personal_name, names))
    return _nearest(document.tree.select(_PROFILE_LINKS), around)


def _nearest(elements: list[Element], around: Surroundings) -> list[str]:
    placed = [
        (distance, element)
        for element in elements[:_MOST_CANDIDATES]
        if element.tag not in ("body", "link", "img", "input", "html")
        and (distance := around.distance(element)) is not None
    ]
    placed.sort(key=lambda pair: pair[0])
    for _, element in placed:
        if names := _names(element):
            return distinct([*names, *_co_authors(element, elements)])
    return []


def _co_authors(first: Element, marked: list[Element]) -> Iterator[str]:
    """The names in the elements beside the first that are marked as it is."""
    for element in marked[:_MOST_CANDIDATES]:
        is_alike = element.tag == first.tag and element.attr("class") == first.attr("class")
        if (
            is_alike
            and element != first
            and element.parent
            and first.parent
            and element.parent.parent == first.parent.parent
        ):
            yield from _names(element)


def _names(element: Element) -> list[str]:
    names = names_of(element)
    if "name" not in names and _NOT_THE_NAME.search(names) and not element.select_one(_NAME_WITHIN):
        return []
    if len(element.text) > 3000:
        return []
    for parts in (element.select(_NAME_WITHIN), element.select("a")):
        found = distinct(name for part in parts[:10] for name in _plausible(part))
        personal = list(filter(is_personal_name, found))
        if personal:
            return personal
    return _plausible(element)


def _plausible(element: Element) -> list[str]:
    text = tidy(element.attr("content") or "") or text_of(element)
    if len(text) > _LONGEST_BYLINE:
        return []
    if lead := _LEAD.search(text):
        text = text[lead.end() :]
    names = names_in(text)
    return list(filter(is_personal_name, names)) or [
        name for name in names[:1] if len(name.split()) <= 2
    ]
