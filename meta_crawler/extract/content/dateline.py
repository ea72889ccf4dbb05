"""When the page was published and changed, from what it shows."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.content.listings import is_listed
from meta_crawler.extract.content.nearby import Line, Nearby
from meta_crawler.extract.content.regions import Surroundings, names_of
from meta_crawler.extract.values.dates import find_date, read_date
from meta_crawler.extract.values.text import tidy

_MARKED = (
    "time, [itemprop=datePublished], .published, "
    "[class*=dat i]:is([class*=date i], [class*=datum i])"
)
_SAYS_MODIFIED = re.compile(
    r"update|modifi|edited|aktualisier|geändert|mis à jour|actualiza|atualiza|aggiorna|更新"
)
_SAYS_PUBLISHED = re.compile(
    r"publi[sécz]|pubdate|posted|created|entry-date|veröffentlicht|erstellt|erschienen|geschrieben"
)
_LABELLED = re.compile(
    rf"(?:first |date )?(?:{_SAYS_PUBLISHED.pattern}|datum|date:)", re.IGNORECASE
)
_LABEL = re.compile(r"[\w :.()]{1,30}")
# The date of something that the page announces is not the page's own.
_SAYS_EVENT = re.compile(r"event|start-?date|end-?date|dtstart|dtend|deadline|deliver|expir|today")
_DATE_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)([/-]?)(0[1-9]|1[0-2])\2([0-3]\d)(?!\d)")
_MOST_TRIED = 10
_LONGEST_LINE = 100
# How far into a paragraph a dateline such as "Oslo, 3 May 2021" may begin.
_LONGEST_PLACE = 25


class Dated(NamedTuple):
    moment: str
    is_change: bool
    # hAtom demands the class "updated", so themes put it on the only date that they show.
    is_only_called_so: bool = False


class Dateline:
    def __init__(self, around: Surroundings, nearby: Nearby, language: str) -> None:
        self._around = around
        self._nearby = nearby
        self._language = language

    def find(self, url: str | None, *, thorough: bool) -> tuple[str | None, str | None]:
        """The dates of publication and of change."""
        published = modified = unlabelled = None
        for dated in self._marked(self._around.close_by(_MARKED if thorough else "time")):
            if dated.is_change:
                modified = modified or dated.moment
                unlabelled = unlabelled or (dated.moment if dated.is_only_called_so else None)
            else:
                published = published or dated.moment
            if published and (modified or not thorough):
                break
        published = published or _date_in_url(url)
        if thorough and not published:
            for dated in self._further():
                if not dated.is_change:
                    return dated.moment, modified
                modified = modified or dated.moment
        return published or unlabelled, modified

    def _further(self) -> Iterator[Dated]:
        """The weaker evidence, best first."""
        for lines, index in self._nearby.positions():
            yield from self._in_line(lines, index)
        yield from self._marked(self._around.further_off("time"))
        yield from self._at_start_of_heading()
        below = self._nearby.below
        for index in range(1, len(below)):
            if _LABELLED.match(below[index][0]) or _LABELLED.match(below[index - 1][0]):
                yield from self._in_line(below, index)

    def _at_start_of_heading(self) -> Iterator[Dated]:
        """As in "3 May 2021 - The weir reopens"."""
        text = tidy(self._around.anchor.text[:_LONGEST_LINE]) if self._around.is_heading else ""
        found = find_date(text, self._language)
        if found and found[1] == 0 and text[found[2] :].startswith((" - ", " – ", " | ", ": ")):
            yield Dated(found[0], False)

    def _marked(self, elements: Iterator[Element]) -> Iterator[Dated]:
        for element in islice(elements, _MOST_TRIED):
            if (dated := self._in_element(element)) and not is_listed(element, self._around):
                yield dated

    def _in_element(self, element: Element) -> Dated | None:
        text = element.text
        if len(text) > 20 * _LONGEST_LINE or len(text := tidy(text)) > _LONGEST_LINE:
            return None
        if element.tag != "time" and element.select_one("time[datetime]"):
            return None
        written = element.attr("datetime") or element.attr("content") or element.attr("title")
        moment = read_date(written.strip(), self._language) if written else None
        label = text[:30]
        if not moment or len(moment) < len("2000-01-01"):
            text = tidy(" ".join(element.stripped_strings))
            if not (found := find_date(text, self._language)):
                return None
            moment, label = found[0], text[: found[1]]
        marks = f"{names_of(element)} {element.attr('itemprop', '')} {label}".lower()
        if not _SAYS_PUBLISHED.search(marks):
            marks += _label_before(element)
        if _SAYS_EVENT.search(marks):
            return None
        is_bare = element.has_class("updated") and len(_SAYS_MODIFIED.findall(marks)) == 1
        return Dated(moment, _is_change(marks), is_bare and "itemprop" not in element.attrs)

    def _in_line(self, lines: list[Line], index: int) -> Iterator[Dated]:
        text, node = lines[index]
        found = find_date(tidy(text[:_LONGEST_LINE]), self._language)
        if not found:
            return
        moment, start, end = found
        text = tidy(text[: 4 * _LONGEST_LINE])
        is_dateline = start <= _LONGEST_PLACE and text[end:].lstrip(". ")[:1] in ")–—-:|"
        is_sentence = text.endswith(".") and len(text.split()) > 7
        if (len(text) > _LONGEST_LINE or is_sentence) and not is_dateline:
            return
        holder = node.parent
        if isinstance(holder, Element) and self._around.is_own(holder):
            before = lines[index - 1][0] if index else ""
            label = (text[:start] or (before if _LABEL.fullmatch(before) else "")).lower()
            marks = f"{names_of(holder)} {label}"
            if not _SAYS_EVENT.search(marks) and not is_listed(holder, self._around):
                yield Dated(moment, _is_change(marks))


def _date_in_url(url: str | None) -> str | None:
    found = _DATE_IN_PATH.search(url or "")
    return read_date(found[1] + found[3] + found[4], "") if found else None


def _label_before(element: Element) -> str:
    """Words such as "Updated" just before an element, and what its parent is called."""
    before = next(
        (text for node in islice(element.previous_siblings, 2) if (text := node.text.strip())), ""
    )
    parent = element.parent
    called = names_of(parent) if isinstance(parent, Element) else ""
    return f" {before[-20:].lower()} {called if len(called) < 40 else ''}"


def _is_change(marks: str) -> bool:
    return bool(_SAYS_MODIFIED.search(marks) and not _SAYS_PUBLISHED.search(marks))
