"""Read the names out of an element or a run of texts that is taken for a byline."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Node

from meta_crawler.extract.content.labels import label_of
from meta_crawler.extract.content.nearby import lines_after
from meta_crawler.extract.content.regions import names_of
from meta_crawler.extract.values.given_names import begins_with_given_name
from meta_crawler.extract.values.names import (
    BYLINE_LEAD,
    credits_another,
    is_personal_name,
    names_in,
)
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

LONGEST_BYLINE = 150
PROFILE = pattern(
    r"/(?:authors?|autor(?:e[ns]?|i|innen)?|auteurs?|writers?|journalists?|contributors?|by"
    r"|redakt\w+|members?|users?|staff|profiles?|reporters?|yazar(?:lar)?)/[^/]|[?&]author=|^/@\w"
)
_PLURAL = pattern(r"authors|autoren|auteurs|autores|bylines")
_NAME_WITHIN = "[itemprop~=name], .fn, .p-name, [rel~=author], [class*=name i]"
_NOT_THE_NAME = pattern(
    r"avatar|image|img|photo|bio|desc|label|prefix|date|time|job|role|title|social|position"
    r"|authori[tsz]|follow|share|location|affiliation"
)
_NEVER_A_BYLINE = frozenset({"html", "body", "link", "img", "input", "article", "main", "form"})
_CONTROL = (
    "button, [role=button], .btn, .button, a[href^='javascript:'], a[href*='#comment'], "
    "a[href$='#respond']"
)
_LEAD = pattern(BYLINE_LEAD)
# After a mark, a date or a time. Beginning with the space lets the search skip ahead.
_LATER_LEAD = pattern(
    r" (?:(?<=[|•·–—,\d/\u4e00-\u9fff-] )|(?<= uhr )|(?<=[ \d][ap]m )|(?<=m \w\wt ))"
    rf"(?:{BYLINE_LEAD}|(?<=\d{{4}} )da )"
)
_FULL_STOP = pattern(r"\.(?<=[a-zß-ÿ]{2}\.)(?<!Inc\.|Ltd\.|orp\.)$")
_ABOUT = pattern(r"^(?:About|Über|À propos de|Acerca de|Sobre|Over) (?=[A-ZÀ-Þ])")
_PICTURE_SOURCE = pattern(
    r"^[^(]*\((?:[FP]h?otos?|Bild)\)$|Getty|Shutterstock|Unsplash|Pixabay|Pexels|Alamy|iStock|Imago\b"
    r"|Adobe Stock|Wikimedia Commons|[Pp]icture[ -][Aa]lliance"
)
_JOINT = r"(?:[,&/]|\b(?:and|und|et|y|e|og|och))"
_STARTS_JOINED, _ENDS_JOINED = pattern(rf"{_JOINT}(?: |$)"), pattern(rf"{_JOINT}$")
_ONE_CAPITALISED_WORD = pattern(r"[A-ZÀ-Þ][a-zß-ÿ-]+")
_MOST_PIECES = 12
_MOST_BESIDE = 30


class Byline(NamedTuple):
    names: list[str]
    node: Node


@lru_cache(maxsize=256)
def lead_in(text: str) -> re.Match[str] | None:
    """The word such as "By" that opens a short text, or a part of it."""
    if len(text) > LONGEST_BYLINE:
        return None
    # Without IGNORECASE, the search skips at once the words that begin with another letter.
    text = text.replace("İ", "i").lower()
    if not text.isprintable() or "  " in text:
        text = " ".join(text.split())
    return _LEAD.match(text) or _LATER_LEAD.search(text)


def with_co_authors(first: Element) -> list[str]:
    """An element's names, and those in the elements beside it that are marked as it is."""
    names = _names(first)
    holder = first.parent.parent if first.parent else None
    marks = first.attr("class"), first.attr("rel"), first.attr("itemprop")
    if names and not any(marks):
        # A link that only its address marks.
        return names_in_pieces(_texts_from(first)) or names
    if names and holder:
        for other in holder.find_all(first.tag, limit=_MOST_BESIDE):
            if other.attr("class") == marks[0] and other != first:
                is_alike = (other.attr("rel"), other.attr("itemprop")) == marks[1:]
                if is_alike and other.parent and other.parent.parent == holder:
                    names += _co_authors(first, other)
    return names


def _texts_from(element: Element) -> Iterator[str]:
    """An element's texts, and those that follow it."""
    yield from element.stripped_strings
    yield from (text for text, _ in lines_after(element))


def _co_authors(first: Element, other: Element) -> list[str]:
    """A link beside a name that is none is more often a command than a second name."""
    names = [] if is_credit_for_another(other) else _names(other)
    is_odd = other.select_one("a") and not first.select_one("a")
    return list(filter(begins_with_given_name, names)) if is_odd else names


def is_credit_for_another(node: Node) -> bool:
    """Whether the words before a name give it for a picture, a translation or the like."""
    text, is_attached = label_of(node)
    return (is_attached or text.endswith((":", " by"))) and credits_another(text)


def _names(element: Element) -> list[str]:
    if element.tag in _NEVER_A_BYLINE:
        return []
    if written := element.attr("content"):
        return names_in(tidy(written))
    parts = element.select(_NAME_WITHIN)[:_MOST_PIECES]
    marks = names_of(element)
    if not parts and "name" not in marks and _NOT_THE_NAME.search(marks):
        return []
    if _is_control(element):
        return []
    parts = [part for part in parts if not is_credit_for_another(part)]
    named = [name for part in parts for name in names_in_pieces(part.stripped_strings)]
    if any(map(is_personal_name, named)) and not _opens_with_names(element):
        return named
    whole = names_in_pieces(element.stripped_strings)
    if any(map(is_personal_name, whole)):
        return _listed_names(element, whole)
    linked = [
        name
        for link in element.select("a")[:_MOST_PIECES]
        if not (_is_control(link) or is_credit_for_another(link))
        for name in names_in_pieces(link.stripped_strings)
    ]
    return [*named, *linked, *whole]


def _listed_names(element: Element, names: list[str]) -> list[str]:
    """Several writers, where only the markup parts them: an item or a profile's link for each."""
    if len(names) > 1:
        return names
    items = element.select("li") if _PLURAL.search(names_of(element)) else []
    items = items or [x for x in element.select("a") if PROFILE.search(x.attr("href") or "")]
    listed = [tidy(item.text) for item in items[:_MOST_PIECES]]
    return listed if names[0] in listed and all(map(is_personal_name, listed)) else names


def _opens_with_names(element: Element) -> bool:
    """As in "By Tova Hal", whatever the later parts are called."""
    first = next(element.stripped_strings, "")
    return bool((lead := lead_in(first)) and lead.end() < len(first))


def _is_control(element: Element) -> bool:
    """A button or a link within the page, or an element that holds nothing else."""
    control = element if element.tag in ("a", "button") else element.select_one("a, button")
    if not control or (control != element and control.text.strip() != element.text.strip()):
        return False
    target = control.attr("href") or ""
    is_jump = target.startswith("#") and len(target) > 1 and "aut" not in target
    return (is_jump or control.matches(_CONTROL)) and not begins_with_given_name(tidy(control.text))


def names_in_pieces(texts: Iterable[str]) -> list[str]:
    """The names in a run of texts, from its "By" if it has one to where the list breaks off."""
    pieces = [tidy(text[: 2 * LONGEST_BYLINE]) for text in islice(texts, _MOST_PIECES)]
    for index, piece in enumerate(pieces):
        if lead := lead_in(piece):
            if credits_another(piece[: lead.start()] or (pieces[index - 1] if index else "")):
                continue
            pieces = [piece[lead.end() :], *pieces[index + 1 :]]
            break
    byline = ""
    for piece in filter(None, (piece.strip(": ") for piece in pieces)):
        is_surname = _ONE_CAPITALISED_WORD.fullmatch(piece) and byline.istitle()
        joint = _ENDS_JOINED.search(byline[-5:]) or _STARTS_JOINED.match(piece)
        is_joined = joint and len(byline) + len(piece) < LONGEST_BYLINE
        if byline and not is_joined and not (is_surname and " " not in byline):
            break
        byline = f"{byline} {piece}".lstrip()
    if not 0 < len(byline) <= LONGEST_BYLINE or credits_another(byline.partition(" ")[0]):
        return []
    if _PICTURE_SOURCE.search(byline):
        return []
    return names_in(_FULL_STOP.sub("", _ABOUT.sub("", byline)).replace(" ,", ","))
