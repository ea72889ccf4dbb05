"""Who wrote the page, from what it shows."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.agencies import agencies
from meta_crawler.extract.content.byline_names import (
    PROFILE,
    Byline,
    is_credit_for_another,
    lead_in,
    names_in_pieces,
    with_co_authors,
)
from meta_crawler.extract.content.labels import goes_on_a_sentence, label_of
from meta_crawler.extract.content.nearby import Line, Nearby, Search, lines_after
from meta_crawler.extract.content.ownership import (
    follows_title,
    is_among_particulars,
    is_the_pages,
    subheading_over,
)
from meta_crawler.extract.content.regions import names_of
from meta_crawler.extract.values.names import AUTHOR_LABEL, is_personal_name, is_user_name
from meta_crawler.extract.values.text import distinct, squash, tidy
from meta_crawler.patterns import pattern

# Each test of a class is a pass over the tree, so the likeliest is tried before the others.
_AUTHOR_MARKS = (
    "[class*=aut i]:is([class*=author i], [class*=autor i], [class*=auteur i]), "
    "[itemprop~=author], a[rel~=author]"
)
_BYLINE_MARKS = "[class*=byline i]"
_HINTS = (
    "a[href], .fn, .username, .writer, #author, #byline, [data-testid*=author], "
    "[data-testid*=byline]"
)
_PLAIN_MARK = pattern(
    r"(?:(?:entry|post|article|artikel|story|news|blog|meta|byline|header|info|\w\w?)[-_]+)*"
    r"(?:authors?|autor(?:en)?|auteur)(?:[-_]*(?:names?|link|info|line|wrapper))?"
)
_LABEL = pattern(rf"{AUTHOR_LABEL}|(?:posted|reporting) by ")
# A letter first, and no run of words in lower case as in a sentence.
_MAY_NAME = pattern(r"[^\W\d](?!.* [a-zß-ÿ]{4,} [a-zß-ÿ]{2})")
_OTHER_WORKS = pattern(
    r"(?:further|recommended) reading|works cited|references|sources|bibliogra|see also|literatur"
    r"|quellen|buchtipp|zum weiterlesen|références|referencias|fuentes"
)
_ACRONYM = pattern(r"(?<!\S)(?!II)[A-Z]{3,}\d* ")
_DATE_AFTER = pattern(r" (?:on|am|le|el) .{0,20}\d|, in\b| \|")
_MOST_TRIED = 12
_MOST_PIECES = 12
_LONGEST_NAME = 50


def find_byline(nearby: Nearby, search: Search) -> Byline | None:
    """A full name is better evidence than a user name, so the search goes a little past one."""
    user = None
    for bylines in _bylines(nearby, search):
        for names, node in bylines:
            people = _people(names)
            is_wanted = people or (not user and names and is_user_name(names[0]))
            if is_wanted and _signs_the_page(names, node, nearby):
                if not people:
                    user = Byline(names[:1], node)
                elif not user or nearby.is_in_header(node):
                    return Byline(people, node)
        if user:
            break
    return user


def _people(names: list[str]) -> list[str]:
    """The full names, without an employer such as "BBC Wales" after the writer's."""
    people = distinct(filter(is_personal_name, names))
    if len(people) < 2 or _ACRONYM.search(people[0]):
        return people
    return [name for name in people if not _ACRONYM.search(name)]


def _bylines(nearby: Nearby, search: Search) -> Iterator[Iterable[Byline]]:
    """For each kind of evidence, best first, the names in each thing that may be the byline."""
    around = nearby.around
    leads = (line for line in nearby.header() if lead_in(line[0]))
    announced = map(_after_lead, filterfalse(goes_on_a_sentence, leads))
    marked = around.close_by(_AUTHOR_MARKS)
    if search in (Search.CLOSE, Search.PLAIN):
        yield _marked(filter(_is_plainly_marked, marked))
        yield announced
        if search is Search.PLAIN:
            yield _marked(filter(_is_plainly_marked, around.further_off(_AUTHOR_MARKS)))
            yield _labelled(nearby)
        return
    yield _marked(marked)
    yield _marked(around.close_by(_BYLINE_MARKS))
    yield announced
    yield _marked(_hints(nearby))
    yield _marked(around.further_off(_AUTHOR_MARKS))
    yield _labelled(nearby)
    if search is Search.THOROUGH:
        yield agencies(nearby)


def _signs_the_page(names: list[str], node: Node, nearby: Nearby) -> bool:
    if not is_the_pages(node, nearby) or is_credit_for_another(node):
        return False
    if squash(names[0]) == squash(nearby.heading):
        return False
    if type(node) is Text and is_among_particulars(node, nearby):
        return False
    if follows_title(node) and nearby.is_below_text(node):
        return False
    over = subheading_over(node, nearby)
    if not over:
        return True
    is_teaser = over.select_one("a[href]") and names[0] not in over.text
    return not (is_teaser or _OTHER_WORKS.match(over.text.strip().lower()))


def _marked(elements: Iterable[Element]) -> Iterator[Byline]:
    return (Byline(with_co_authors(each), each) for each in islice(elements, _MOST_TRIED))


def _is_plainly_marked(element: Element) -> bool:
    """Marked as the author, and not as the author of something in particular."""
    is_declared = element.matches("[rel~=author], [itemprop~=author]")
    return is_declared or any(map(_PLAIN_MARK.fullmatch, names_of(element).split()))


def _labelled(nearby: Nearby) -> list[Byline]:
    """Names after a label, anywhere. Where several differ, the page lists other works."""
    labels = nearby.where(_LABEL.match)
    found = [
        byline
        for byline in map(_after_lead, nearby.lines_at(labels))
        if byline.names and _signs_the_page(*byline, nearby) and not _is_in_sentence(byline.node)
    ]
    return found if len({byline.names[0] for byline in found}) == 1 else []


def _is_in_sentence(node: Node) -> bool:
    text, is_attached = label_of(node)
    return is_attached and len(text.split()) > 3 and text[-1].isalpha() and not lead_in(text)


def _after_lead(line: Line) -> Byline:
    """The names that follow a word such as "By" in this line."""
    text, node = line
    pieces = [text, *(piece for piece, _ in islice(lines_after(node), _MOST_PIECES))]
    names = names_in_pieces(pieces)
    # "By design" is prose; a user name needs an element of its own, a label or a date.
    has_own_element = names[:1] == pieces[1:2] and not text.endswith(",")
    is_set_off = ":" in text or "：" in text or _DATE_AFTER.search(text) or has_own_element
    return Byline(names if is_set_off else list(filter(is_personal_name, names)), node)


def _hints(nearby: Nearby) -> Iterator[Element]:
    """What else by the heading may hold a writer's name. One in a sentence is only a mention."""
    for text, node in nearby.header():
        if len(text) > _LONGEST_NAME or not _MAY_NAME.match(text):
            continue
        if not isinstance(holder := node.parent, Element):
            continue
        hint = holder.closest(_HINTS)
        if not hint or not _is_writers(hint, nearby):
            continue
        if not nearby.around.holds_anchor(hint) and not _is_in_sentence(hint):
            yield hint


def _is_writers(hint: Element, nearby: Nearby) -> bool:
    if PROFILE.search(hint.attr("href") or ""):
        return True
    if not hint.has_class("fn"):
        return hint.tag != "a" or hint.has_class("username")
    # A card that gives more than a name, or one from the headline, is about the page's subject.
    card, text = hint.closest(".vcard, .h-card") or hint, tidy(hint.text)
    return tidy(card.text) == text and text not in nearby.heading and nearby.is_in_header(hint)
