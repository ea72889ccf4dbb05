"""When the page was published and changed, from what it shows."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import islice, takewhile
from typing import NamedTuple

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.labels import label_of
from meta_crawler.extract.content.nearby import Line, Nearby, lines_after, lines_before
from meta_crawler.extract.content.ownership import is_the_pages, subheading_over
from meta_crawler.extract.content.regions import names_of
from meta_crawler.extract.values.date_roles import (
    DATE_LABEL,
    Role,
    opens_sentence,
    role_by_names,
    role_by_neighbour,
    role_by_words,
)
from meta_crawler.extract.values.dates import (
    Written,
    date_in_url,
    dates_in,
    find_date,
    has_date,
    read_date,
)
from meta_crawler.extract.values.text import tidy

_MARKED = (
    "time, [itemprop=datePublished], .published, "
    "[class*=dat i]:is([class*=date i], [class*=datum i])"
)
_MARKED_FURTHER_OFF = "time, .published, .post-date, .entry-date, .postdate, .article-date"
_ENDS_DATELINE = re.compile(r"[. ]*(?:$|[)–—:|-])")
_DIGIT = re.compile(r"\d")
_END_OF_DATE = re.compile(r"(?:[^\W\d]+\.?,? |, )?20\d\d")
_LONGEST_PIECE = 12
# Tomorrow has begun somewhere, and a paper dates its issue a day ahead.
_AHEAD = timedelta(days=2)
_MOST_TRIED = 10
_LONGEST_LINE = 100
_LINES_AFTER_LABEL = 3
_LEVELS_OF_BYLINE = 3
# How far into a paragraph a dateline such as "Oslo, 3 May 2021" may begin.
_LONGEST_PLACE = 25
# What a closing line or a permalink may hold beside its date: a place or a name, and a time.
_LONGEST_BESIDE = 40


class Dated(NamedTuple):
    moment: str
    role: Role
    # hAtom demands the class "updated", so themes put it on the only date that they show.
    is_only_called_so: bool = False


class Dateline:
    def __init__(self, nearby: Nearby, language: str) -> None:
        self._around = nearby.around
        self._nearby = nearby
        self._language = language

    def find(
        self, url: str | None, byline: Node | None, *, thorough: bool
    ) -> tuple[str | None, str | None]:
        """The dates of publication and of change."""
        published = modified = unlabelled = None
        for dated in self._marked(self._around.close_by(_MARKED if thorough else "time")):
            if dated.role is Role.MODIFIED:
                modified = modified or dated.moment
                unlabelled = unlabelled or (dated.moment if dated.is_only_called_so else None)
            else:
                published = published or dated.moment
            if published and (modified or not thorough):
                break
        published = published or date_in_url(url or "")
        if thorough and not published:
            for dated in self._further(byline):
                if dated.role is not Role.MODIFIED:
                    return dated.moment, modified
                modified = modified or dated.moment
                unlabelled = unlabelled or (dated.moment if dated.is_only_called_so else None)
        return published or unlabelled, modified

    def _further(self, byline: Node | None) -> Iterator[Dated]:
        """The weaker evidence, best first."""
        nearby = self._nearby
        yield from self._in_lines(nearby.header())
        yield from self._in_lines(_lines_of_byline(byline))
        yield from self._marked(self._around.further_off(_MARKED_FURTHER_OFF))
        yield from self._in_heading()
        yield from self._labelled()
        yield from self._in_lines(
            filter(_may_close, nearby.closing(_is_short_with_date)), _LONGEST_BESIDE
        )

    def _labelled(self) -> list[Dated]:
        """Dates with a label, anywhere. Where several differ, the page lists other things."""
        found = []
        for label in self._nearby.labelled(DATE_LABEL):
            following = islice(lines_after(label[1]), _LINES_AFTER_LABEL)
            for dated in islice(self._in_lines([label, *following]), 1):
                is_changed = role_by_words(label[0]) is Role.MODIFIED
                found.append(Dated(dated.moment, Role.MODIFIED) if is_changed else dated)
        days = {dated.moment[:10] for dated in found if dated.role is not Role.MODIFIED}
        return found if len(days) <= 1 else []

    def _in_heading(self) -> Iterator[Dated]:
        """As in "3 May 2021 - The weir reopens", or in small print inside the heading."""
        heading = self._around.anchor
        if not self._around.is_heading:
            return
        for text in map(tidy, islice(heading.stripped_strings, _MOST_TRIED)):
            found = find_date(text, self._language)
            if found and found[1] == 0 and _ENDS_DATELINE.match(text[found[2] :].strip("• ")):
                yield Dated(found[0], Role.UNLABELLED)

    def _marked(self, elements: Iterator[Element]) -> Iterator[Dated]:
        for element in islice(elements, _MOST_TRIED):
            for written in self._written_in(element):
                if dated := self._judged(element, written):
                    yield dated

    def _written_in(self, element: Element) -> Iterable[Written]:
        text = element.text
        if len(text) > 20 * _LONGEST_LINE or len(text := tidy(text)) > _LONGEST_LINE:
            return ()
        if element.tag != "time" and element.select_one("time[datetime]"):
            return ()
        given = element.attr("datetime") or element.attr("content") or element.attr("title")
        moment = read_date(given.strip(), self._language) if given else None
        if moment and len(moment) >= len("2000-01-01"):
            label = _DIGIT.split(text, maxsplit=1)[0]
            return [Written(moment, label if DATE_LABEL.match(label) else "", "")]
        return dates_in(tidy(" ".join(element.stripped_strings)), self._language)

    def _in_lines(self, lines: Iterable[Line], most_beside: int = _LONGEST_LINE) -> Iterator[Dated]:
        for text, node in lines:
            if not _DIGIT.search(text, 0, _LONGEST_LINE):
                continue
            text = tidy(text[: 4 * _LONGEST_LINE])
            if _END_OF_DATE.fullmatch(text):
                text = " ".join([*_pieces_before(node), text])
            is_sentence = text.endswith(".") and len(text.split()) > 7
            for written in dates_in(text, self._language):
                _, before, after = written
                is_dateline = len(before) <= _LONGEST_PLACE and _ENDS_DATELINE.match(after)
                is_short = len(before) + len(after) <= most_beside and len(text) <= _LONGEST_LINE
                stands_out = (
                    is_dateline or DATE_LABEL.match(before) or (is_short and not is_sentence)
                )
                if stands_out and (dated := self._judged(node, written)):
                    yield dated

    def _judged(self, node: Node, written: Written) -> Dated | None:
        """None if the date is not the page's. Words count for more than class names."""
        said, called = _role_said(node, written), self._role_called(node)
        if called is Role.PUBLISHED and said is Role.OTHER and isinstance(node, Element):
            said = Role.UNLABELLED
        role = called if said is Role.UNLABELLED else said
        if role is Role.OTHER or written.moment[:10] > (date.today() + _AHEAD).isoformat():
            return None
        if not is_the_pages(node, self._nearby):
            return None
        if role is Role.UNLABELLED and _is_of_another_work(node):
            return None
        over = subheading_over(node, self._nearby)
        if over and (over.select_one("a") or role is Role.UNLABELLED) and self._is_title(over):
            return None
        is_bare = said is Role.UNLABELLED and "modif" not in _marks(node) + _marks(node.parent)
        return Dated(written.moment, role, is_bare)

    def _role_called(self, node: Node) -> Role:
        names = _marks(node)
        if (role := role_by_names(names)) is Role.PUBLISHED:
            return role
        outer = _marks(node.parent)
        # A long list of classes on a wrapper says little of any one thing in it.
        return role_by_names(f"{names} {outer}") if len(outer) < 40 or not names else role

    def _is_title(self, subheading: Element) -> bool:
        """Whether a subheading is the title of something, and no label or author's name."""
        box = subheading.closest("[class*=author], [class*=byline], [class*=meta]")
        is_credit = box and not self._around.holds_anchor(box)
        return not (is_credit or DATE_LABEL.match(subheading.text.strip()[:_LONGEST_LINE]))


def _marks(node: Node | None) -> str:
    if not isinstance(node, Element):
        return ""
    return f"{names_of(node)} {node.attr('itemprop', '')}".lower()


def _role_said(node: Node, written: Written) -> Role:
    role = role_by_words(written.before, written.after)
    if role is Role.UNLABELLED and len(written.before.split()) <= 1:
        label = label_of(node)
        role = (role_by_words if label.is_attached else role_by_neighbour)(label.text)
    rest = node.next_sibling
    if rest is None and isinstance(node.parent, Element) and node.parent.tag in ("time", "span"):
        rest = node.parent.next_sibling
    if role is Role.UNLABELLED and type(rest) is Text:
        return Role.OTHER if opens_sentence(rest.data[:_LONGEST_LINE]) else role
    return role


def _is_of_another_work(node: Node) -> bool:
    """Whether a date is in a citation, or in a link that also holds another page's title."""
    element = node if isinstance(node, Element) else node.parent
    holder = element.closest("a[href], cite") if isinstance(element, Element) else None
    if not holder or holder.select_one("h1, time ~ time") or holder.attr("rel") == "bookmark":
        return False
    words = [word for word in holder.text[:300].split() if len(word) > 2 and word[0].isalpha()]
    return len(words) > (3 if holder.tag == "a" else 1)


def _pieces_before(node: Node) -> list[str]:
    """The day and the month, where each has an element of its own."""
    pieces = takewhile(lambda line: len(line[0]) <= _LONGEST_PIECE, islice(lines_before(node), 2))
    return [text for text, _ in pieces][::-1]


def _is_short_with_date(text: str) -> bool:
    return len(text) <= _LONGEST_LINE and bool(_END_OF_DATE.fullmatch(text) or has_date(text))


def _may_close(line: Line) -> bool:
    holder = line[1].parent
    return isinstance(holder, Element) and not holder.closest("ol, dl, cite, figure, h2, h3, h4")


def _lines_of_byline(byline: Node | None) -> Iterator[Line]:
    """The texts of the largest short element around the author's name."""
    holder = byline
    for outer in islice(byline.ancestors, _LEVELS_OF_BYLINE) if byline else ():
        if len(outer.text) > 20 * _LONGEST_LINE or len(tidy(outer.text)) > 2 * _LONGEST_LINE:
            break
        holder = outer
    for node in (holder, *holder.descendants) if holder else ():
        if type(node) is Text:
            yield node.data.strip(), node
