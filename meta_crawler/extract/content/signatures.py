"""Names that no word or class marks as the author's: only their place on the page does."""

from collections.abc import Iterator
from itertools import chain, islice

from turbohtml import Element

from meta_crawler.extract.content.byline_names import Byline, lead_in, names_in_pieces
from meta_crawler.extract.content.labels import label_of
from meta_crawler.extract.content.nearby import Nearby, lines_after, lines_before
from meta_crawler.extract.values.dates import has_date
from meta_crawler.extract.values.given_names import begins_with_given_name
from meta_crawler.extract.values.names import is_personal_name, names_in
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

_IN_BRACKETS = pattern(r"[.!?] \(([^()]{5,40})\)$")
_AGENCY = (
    r"(?:\w{2,5}/)*(?:dpa|AFP|afp|AP|APA|Reuters|epd|KNA|kna|sid|SID|sda|SDA|EFE|ANSA|PAP|ANP|Belga"
    r"|Lusa|NTB|PTI|AAP|JIJI|Kyodo|Yonhap|Xinhua)(?:[/-]\w{2,7})*"
)
# "Oslo (AFP) - " before the first words, or the agency on a line of its own or after the last.
_AGENCY_CREDIT = pattern(
    rf"[\w ./-]{{0,30}}+\(({_AGENCY})\) ?[-–—.]|(?:Quelle: |Source: )?\(?({_AGENCY})\)?$"
)
_AGENCY_AT_END = pattern(rf"\(({_AGENCY})\)$")
_ENDS_SIGNED = pattern(r"[.!?]\s+(?:By|Von|Par|Door)\s([^.!?]{5,})\.?$")
_ABOUT_THE_AUTHOR = frozenset(
    {"about the author", "about the writer", "über den autor", "über die autorin", "zum autor"}
    | {"zur autorin", "à propos de l'auteur", "à propos de l’auteur", "sobre el autor"}
    | {"sobre la autora", "acerca del autor", "sobre o autor", "sobre a autora", "over de auteur"}
)
_OPENING_NAME = pattern(r"[A-ZÀ-Þ][\w.'’-]*(?: (?:v[ao]n |de |der )*[A-ZÀ-Þ][\w'’-]*\.?)+")
_BETWEEN_PARTS = pattern(r" [|/–—-] | ?[·•] ?|(?<=\d{4}), ")
_LINES_OF_CREDITS = 5
_LINES_ABOVE = 2
_LONGEST_SIGNATURE = 60
_LONGEST_AGENCY = 25
_LONGEST_DATELINE = 100


def beside_date(nearby: Nearby) -> Iterator[Byline]:
    """A name that shares the line under the heading with a date, or stands next to one."""
    for text, node in (*nearby.after[:_LINES_OF_CREDITS], *nearby.before[:_LINES_ABOVE]):
        if (names := _bare_names(text, nearby)) and not label_of(node).text.endswith(":"):
            beside = chain(
                [(text, node)], islice(lines_after(node), 2), islice(lines_before(node), 2)
            )
            if any(len(line) < _LONGEST_DATELINE and has_date(line) for line, _ in beside):
                yield Byline(names, node)


def in_heading_or_deck(nearby: Nearby) -> Iterator[Byline]:
    """A "By Tova Hal" in small print inside the heading, or at the end of the lines under it."""
    small = nearby.around.anchor.select_one("small") if nearby.heading else None
    if small and lead_in(small.text):
        yield Byline(names_in_pieces(small.stripped_strings), small)
    for text, node in nearby.after[:_LINES_ABOVE]:
        if signed := _ENDS_SIGNED.search(text[-_LONGEST_SIGNATURE:]):
            yield Byline(list(filter(is_personal_name, names_in(tidy(signed[1])))), node)


def in_biography(nearby: Nearby) -> Iterator[Byline]:
    """The name that opens what stands under "About the author"."""
    for _, label in nearby.lines_at(nearby.where(_ABOUT_THE_AUTHOR.__contains__)):
        for text, node in islice(lines_after(label), 1):
            if opening := _OPENING_NAME.match(tidy(text[:_LONGEST_DATELINE])):
                yield Byline(list(filter(is_personal_name, [opening[0]])), node)


def under_text(nearby: Nearby) -> Iterator[Byline]:
    """A name alone after the last paragraph, or in brackets at its end."""
    for text, node in nearby.closing(_signature):
        holder = node.parent
        if not isinstance(holder, Element) or holder.closest("li, td, h2, h3, h4, a"):
            continue
        above = next(lines_before(node), ("", node))[0]
        if text[-1] == ")" or (above.endswith((".", "!", "?")) and len(above) > _LONGEST_SIGNATURE):
            yield Byline(_bare_names(_signature(text), nearby), node)


def agencies(nearby: Nearby) -> Iterator[Byline]:
    """The news agency that a report opens or closes with."""
    for text, node in chain(nearby.after[:_LINES_OF_CREDITS], nearby.closing(_agency)):
        if agency := _agency(text):
            yield Byline([agency], node)


def _signature(text: str) -> str:
    if text[-1] == ")" and (signed := _IN_BRACKETS.search(text[-_LONGEST_SIGNATURE:])):
        text = signed[1]
    text = text.strip("–—-() ") if len(text) <= _LONGEST_SIGNATURE else ""
    return text if " " in text and begins_with_given_name(text) else ""


def _agency(text: str) -> str | None:
    is_in_brackets = text[-1] == ")" or "(" in text[: 2 * _LONGEST_AGENCY]
    if not (is_in_brackets or (len(text) <= _LONGEST_AGENCY and text.count(" ") <= 1)):
        return None
    credit = _AGENCY_CREDIT.match(text) or _AGENCY_AT_END.search(text[-_LONGEST_AGENCY:])
    return credit[credit.lastindex or 0] if credit else None


def _bare_names(text: str, nearby: Nearby) -> list[str]:
    """Only names with a well-known given name count, and none that the headline speaks of."""
    if len(text) > _LONGEST_SIGNATURE:
        return []
    for part in _BETWEEN_PARTS.split(tidy(text)):
        if begins_with_given_name(part) and (names := names_in(part)):
            is_subject = names[0].rpartition(" ")[2] in nearby.heading
            return [] if is_subject else list(filter(is_personal_name, names))
    return []
