"""Who wrote the page, from what it shows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from turbohtml import Element

from meta_crawler.extract.content.listings import is_listed
from meta_crawler.extract.content.nearby import Line, Nearby
from meta_crawler.extract.content.regions import Surroundings, names_of
from meta_crawler.extract.values.names import AUTHOR_LABEL, BYLINE_LEAD, is_personal_name, names_in
from meta_crawler.extract.values.text import distinct, tidy

# Each test of a class is a pass over the tree, so the likeliest is tried before the others.
_AUTHOR_MARKS = (
    "[class*=aut i]:is([class*=author i], [class*=autor i], [class*=auteur i]), "
    "[itemprop~=author], a[rel~=author]"
)
_BYLINE_MARKS = "[class*=byline i]"
_HINTS = ".fn, a[href*='/author/']"
_NAME_WITHIN = "[itemprop~=name], .fn, .p-name, [rel~=author], [class*=name i]"
_NOT_THE_NAME = re.compile(
    r"avatar|image|img|photo|bio|desc|label|prefix|date|time|job|role|title|social|position"
    r"|authori[tsz]"
)
_NEVER_A_BYLINE = frozenset({"html", "body", "link", "img", "input", "article", "main", "form"})
_LEAD = re.compile(BYLINE_LEAD, re.IGNORECASE)
_LATER_LEAD = re.compile(rf"[|•·–—,\d-] (?i:{BYLINE_LEAD})")
_LABEL = re.compile(AUTHOR_LABEL, re.IGNORECASE)
_JOINT = r"(?:[,&/]|\b(?:and|und|et|y|e|og|och))"
_STARTS_JOINED, _ENDS_JOINED = re.compile(rf"{_JOINT}(?: |$)"), re.compile(rf"{_JOINT}$")
_ONE_CAPITALISED_WORD = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ-]+")
_MOST_TRIED = 12
_MOST_PIECES = 12
_MOST_BESIDE = 30
_LONGEST_BYLINE = 150
_LONGEST_LABELLED = 80


def find_authors(around: Surroundings, nearby: Nearby, *, thorough: bool) -> list[str]:
    """A full name is better evidence than a user name, so the search goes a little past one."""
    user_names: list[str] = []
    for bylines in _bylines(around, nearby, thorough):
        for names in bylines:
            if people := list(filter(is_personal_name, names)):
                return distinct(people)
            if not user_names and names and len(names[0].split()) <= 2:
                user_names = names[:1]
        if user_names:
            break
    return user_names


def _bylines(around: Surroundings, nearby: Nearby, thorough: bool) -> Iterator[Iterable[list[str]]]:
    """For each kind of evidence, best first, the names in each thing that may be the byline."""
    yield _marked(around.close_by(_AUTHOR_MARKS), around)
    if thorough:
        yield _marked(around.close_by(_BYLINE_MARKS), around)
        yield (
            _after_lead(lines, index, around)
            for lines, index in nearby.positions()
            if len(text := lines[index][0]) <= _LONGEST_BYLINE and _lead_in(text)
        )
        yield _marked(around.close_by(_HINTS), around)
        yield _marked(around.further_off(_AUTHOR_MARKS), around)
        below = nearby.below
        yield (_after_lead(below, i, around) for i, line in enumerate(below) if _is_label(line[0]))


def _lead_in(text: str) -> re.Match[str] | None:
    return _LEAD.match(text) or _LATER_LEAD.search(text)


def _is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABELLED and bool(_LABEL.match(text))


def _marked(elements: Iterator[Element], around: Surroundings) -> Iterator[list[str]]:
    for element in islice(elements, _MOST_TRIED):
        if (names := _with_co_authors(element)) and not is_listed(element, around):
            yield names


def _after_lead(lines: list[Line], index: int, around: Surroundings) -> list[str]:
    """The names that follow a word such as "By" in this line."""
    text, node = lines[index]
    if len(text) > _LONGEST_BYLINE or not around.is_own(node):
        return []
    if isinstance(node.parent, Element) and is_listed(node.parent, around):
        return []
    pieces = [text for text, _ in lines[index : index + _MOST_PIECES]]
    names = _names_in_pieces(pieces)
    # "By design" is prose; a user name counts only when it stands in an element of its own.
    return names if names and names[0] in pieces[1:2] else list(filter(is_personal_name, names))


def _with_co_authors(first: Element) -> list[str]:
    """An element's names, and those in the elements beside it that are marked as it is."""
    names = _names(first)
    holder = first.parent.parent if first.parent else None
    marks = first.attr("class"), first.attr("rel"), first.attr("itemprop")
    if names and holder and any(marks):
        for other in holder.find_all(first.tag, limit=_MOST_BESIDE):
            if other.attr("class") == marks[0] and other != first:
                is_alike = (other.attr("rel"), other.attr("itemprop")) == marks[1:]
                if is_alike and other.parent and other.parent.parent == holder:
                    names += _names(other)
    return names


def _names(element: Element) -> list[str]:
    if element.tag in _NEVER_A_BYLINE:
        return []
    if written := element.attr("content"):
        return names_in(tidy(written))
    parts = element.select(_NAME_WITHIN)[:_MOST_PIECES]
    marks = names_of(element)
    if not parts and "name" not in marks and _NOT_THE_NAME.search(marks):
        return []
    named = [name for part in parts for name in _names_in_pieces(part.stripped_strings)]
    if any(map(is_personal_name, named)):
        return named
    whole = _names_in_pieces(element.stripped_strings)
    if any(map(is_personal_name, whole)):
        return whole
    links = element.select("a")[:_MOST_PIECES]
    linked = [name for link in links for name in _names_in_pieces(link.stripped_strings)]
    return [*named, *linked, *whole]


def _names_in_pieces(texts: Iterable[str]) -> list[str]:
    """The names in a run of texts, from its "By" if it has one to where the list breaks off."""
    pieces = [tidy(text[: 2 * _LONGEST_BYLINE]) for text in islice(texts, _MOST_PIECES)]
    for index, piece in enumerate(pieces):
        if len(piece) <= _LONGEST_BYLINE and (lead := _lead_in(piece)):
            pieces = [piece[lead.end() :], *pieces[index + 1 :]]
            break
    byline = ""
    for piece in filter(None, (piece.strip(": ") for piece in pieces)):
        is_surname = _ONE_CAPITALISED_WORD.fullmatch(piece) and byline.istitle()
        is_joined = _ENDS_JOINED.search(byline[-5:]) or _STARTS_JOINED.match(piece)
        if byline and not is_joined and not (is_surname and " " not in byline):
            break
        byline = f"{byline} {piece}".lstrip()
    return names_in(byline.replace(" ,", ",")) if 0 < len(byline) <= _LONGEST_BYLINE else []
