"""When the page was published and changed, from what it shows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from turbohtml import Element, Node, Text

from meta_crawler.extract.content.labels import goes_on_a_sentence
from meta_crawler.extract.content.nearby import Line, Nearby, Search, lines_after, lines_before
from meta_crawler.extract.content.own_dates import OwnDate, own_date
from meta_crawler.extract.values import date_roles
from meta_crawler.extract.values.dates import (
    YEAR_HINT,
    Written,
    date_in_url,
    dates_in,
    read_date,
)
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern

_MARKED = (
    "time, [itemprop=datePublished], .published, "
    "[class*=dat i]:is([class*=date i], [class*=datum i])"
)
_ENDS_DATELINE = pattern(r"[. ]*(?:$|[)–—:|•-]|[(/][\w ]{2,20}[)/] ?[–—-])")
_DIGIT = pattern(r"\d")
_YEAR = pattern(YEAR_HINT)
_END_OF_DATE = pattern(r"(?:[^\W\d]+\.?,? |, )?20\d\d")
_OPENS_REPORT = pattern(r"(?:, [A-ZÀ-Þ][\w -]{2,25}[.:])? [A-ZÀ-Þ]")
_MOMENT_ATTRIBUTES = ("datetime", "content", "title", "data-date", "data-timestamp", "data-time")
_LONGEST_PIECE = 12
_MOST_TRIED = 10
_LONGEST_LINE = 100
_LINES_AFTER_LABEL = 3
_LEVELS_OF_BYLINE = 3
# How far into a paragraph a dateline such as "Oslo, 3 May 2021" may begin.
_LONGEST_PLACE = 40


class Dateline:
    def __init__(self, nearby: Nearby, language: str, declared: str | None) -> None:
        self._nearby = nearby
        self._language = language
        self._declared_day = declared[:10] if declared else None

    def find(
        self, urls: Iterable[str | None], byline: Node | None, search: Search
    ) -> tuple[str | None, str | None]:
        """The dates of publication and of change."""
        is_close = search is Search.CLOSE
        published = None
        changes = []
        for found in self._marked(self._nearby.around.close_by("time" if is_close else _MARKED)):
            if found.is_change:
                changes.append(found)
            else:
                published = published or found.moment
            if published and (changes or is_close):
                break
        published = published or next(filter(None, map(date_in_url, filter(None, urls))), None)
        if not published and not is_close:
            for found in self._further(byline, search):
                if not found.is_change:
                    published = found.moment
                    break
                changes.append(found)
        unlabelled = next((found.moment for found in changes if found.is_only_called_so), None)
        return published or unlabelled, changes[0].moment if changes else None

    def _further(self, byline: Node | None, search: Search) -> Iterator[OwnDate]:
        """The weaker evidence, best first."""
        nearby = self._nearby
        yield from self._in_lines(nearby.header())
        if search is Search.THOROUGH:
            yield from self._in_lines(_lines_of_byline(byline))
            yield from self._in_heading()
            yield from self._labelled()

    def _labelled(self) -> list[OwnDate]:
        """Dates with a label, anywhere. Where several differ, the page lists other things."""
        texts = self._nearby.texts
        dated = self._nearby.where(_YEAR.search)
        near = {i for index in dated for i in range(max(index - _LINES_AFTER_LABEL, 0), index + 1)}
        found = []
        for label in self._nearby.lines_at(
            i for i in sorted(near) if date_roles.is_label(texts[i])
        ):
            lines = chain([label], islice(lines_after(label[1]), _LINES_AFTER_LABEL))
            if first := next(self._in_lines(lines), None):
                is_change = date_roles.by_words(label[0]) is date_roles.Role.MODIFIED
                found.append(OwnDate(first.moment, True) if is_change else first)
        days = {each.moment[:10] for each in found if not each.is_change}
        return found if len(days) <= 1 else []

    def _in_heading(self) -> Iterator[OwnDate]:
        """As in "3 May 2021 - The weir reopens", or in small print inside the heading."""
        texts = self._nearby.around.anchor.stripped_strings if self._nearby.heading else ()
        for text in islice(texts, _MOST_TRIED):
            for moment, before, after in dates_in(tidy(text), self._language):
                if not before and _ENDS_DATELINE.match(after):
                    yield OwnDate(moment, False)

    def _marked(self, elements: Iterator[Element]) -> Iterator[OwnDate]:
        for element in islice(elements, _MOST_TRIED):
            for written in self._written_in(element):
                if found := own_date(element, written, self._nearby, self._declared_day):
                    yield found

    def _written_in(self, element: Element) -> Iterable[Written]:
        text = element.text
        if len(text) > 20 * _LONGEST_LINE or len(text := tidy(text)) > _LONGEST_LINE:
            return ()
        if element.tag != "time" and element.select_one("time[datetime]"):
            return ()
        given = next(filter(None, map(element.attr, _MOMENT_ATTRIBUTES)), None)
        moment = read_date(given.strip(), self._language) if given else None
        if moment and len(moment) >= len("2000-01-01"):
            label = _DIGIT.split(text, maxsplit=1)[0]
            return [Written(moment, label if date_roles.is_label(label) else "", "")]
        return dates_in(tidy(" ".join(element.stripped_strings)), self._language)

    def _in_lines(self, lines: Iterable[Line]) -> Iterator[OwnDate]:
        for text, node in lines:
            if not _YEAR.search(text, 0, _LONGEST_LINE) or goes_on_a_sentence((text, node)):
                continue
            text = tidy(text[: 4 * _LONGEST_LINE])
            if _END_OF_DATE.fullmatch(text):
                text = " ".join([*_pieces_before(node), text])
            for written in dates_in(text, self._language):
                if _stands_out(written, text):
                    yield from filter(None, [own_date(node, written, self._nearby, None)])


def _stands_out(written: Written, line: str) -> bool:
    """Whether a date opens its line, follows a label, or has a short line to itself."""
    _, before, after = written
    if date_roles.is_label(before):
        return True
    if after == "):":
        return False  # It dates what the line introduces, as in "New in 2.0 (3 May 2021):".
    if len(before) <= _LONGEST_PLACE and _ENDS_DATELINE.match(after):
        return True
    if not before and _OPENS_REPORT.match(after):
        return True
    is_sentence = line.endswith(".") and len(line.split()) > 7
    return len(line) <= _LONGEST_LINE and not is_sentence


def _pieces_before(node: Node) -> list[str]:
    """The day and the month, where each has an element of its own."""
    pieces = takewhile(lambda line: len(line[0]) <= _LONGEST_PIECE, islice(lines_before(node), 2))
    return [text for text, _ in pieces][::-1]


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
