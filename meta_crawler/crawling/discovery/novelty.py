"""Judge what a page adds to the pages that its site has shown before."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import islice
from urllib.parse import unquote

from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.extract.values.months import MONTHS
from meta_crawler.net.families import parameters_of
from meta_crawler.net.urls import page_key

# Together they stay under 78,000, at which a set doubles its table.
_MOST_REMEMBERED, _MOST_REPEATED = 50_000, 20_000
# Learning more of a page's sentences would cost time, and a template is soon learnt at this rate.
_SENTENCES_LEARNT_A_PAGE = 6
_FIGURES_THAT_MAKE_A_PAGE = 3
# A footer has fewer counters than this.
_NUMBERS_THAT_MAKE_A_PAGE = 4
_MOST_WORDS_IN_A_LABEL = 12

# Pagers link a few pages ahead. A number that is further from its referrer's is not counting on.
_LONGEST_STEP = 100
# Among pages that all link to one another, larger numbers may well be made up without end.
_MOST_NUMBERED_PAGES = 10_000

_NUMBER = re.compile(r"\d{1,18}")
_PACKED_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?")
_WORD = re.compile(r"[^\W\d_]+")
_HEX_TOKEN = re.compile(r"\b(?=[a-f-]{0,32}+\d)[0-9a-f-]{8,128}+\b")
# An amount or a measurement that stands alone, as in a table's cell. Counters have no decimals.
_FIGURE = re.compile(r"\D{0,4}(?:\d++(?:,\d{3})*\.|\d++(?:\.\d{3})*,)\d\d?[^\d.]{0,4}")
_DATE = re.compile(r"\b(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/]\d{4})\b")
# No part of a word, a decimal or a time of day.
_WHOLE_NUMBER = re.compile(r"(?<!\w)(?<!\d[.:])\d{1,9}(?![.:]\d|\w)")
_SEARCH = re.compile(r"[?&](?:q|s|query|search\w*|keywords?|term)=", re.IGNORECASE)
_WEEKDAYS = """monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur
    thurs fri sat sun montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi
    mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo"""
_DATE_WORDS = frozenset({*MONTHS, *_WEEKDAYS.split(), "st", "nd", "rd", "th", "am", "pm"})


class Verdict(Enum):
    NEW = "indexable, with new content"
    NEW_NUMBERS = "indexable, with other whole numbers"
    REPEAT = "indexable, with nothing new"
    HIDDEN_NEW = "not indexable, with a text of its own or more of a list"
    HIDDEN = "not indexable, with nothing new"

    @property
    def is_indexable(self) -> bool:
        return self not in (Verdict.HIDDEN_NEW, Verdict.HIDDEN)


class Novelty:
    """Remembers what one site has shown. The sets hold hashes."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        # Lines that came again are the site's template, and outlast the others.
        self._repeated: set[int] = set()
        self._last_numbers: set[int] = set()
        # Of the indexable pages: their keys and last segments, and the words of their headlines.
        self._indexable: set[int] = set()
        self._headline_words: set[int] = set()
        # Of the others: the last segment with the headline.
        self._hidden: set[int] = set()
        self._listed: set[int] = set()
        self._hides_all = True

    def note(self, url: str, page: PageContent) -> bool:
        """Whether the page counts as indexable. Its text is not looked at."""
        self._hides_all &= page.is_noindex
        key = page_key(url)
        # A staging site hides all its pages, and they are no less real for that.
        is_hidden = page.is_noindex and (not self._hides_all or self._is_a_view(key, page))
        name = None if "?" in key else unquote(key.rstrip("/").rpartition("/")[2])
        if is_hidden or page.names_another_canonical:
            self._hidden.add(hash((name, page.headline)))
            return False
        self._indexable.update((hash(key), hash(name)))
        return True

    def judge(self, url: str, referrer: str | None, page: PageContent) -> Verdict:
        if len(self._known) > len(self._repeated) + _MOST_REMEMBERED:
            self._known, self._headline_words = set(self._repeated), set()
        if self.note(url, page):
            self._headline_words.update(map(hash, _WORD.findall(page.headline.lower())))
            if self._shows_more(url, referrer, page, set()):
                return Verdict.NEW
            return Verdict.NEW_NUMBERS if self._has_new_numbers(url, page) else Verdict.REPEAT
        key = page_key(url)
        is_new = self._lists_more(page) or (
            not (page.names_another_canonical or self._is_a_view(key, page))
            # A form's "Write a review of Blue Hat" only names another page.
            and self._shows_more(url, referrer, page, self._headline_words)
        )
        return Verdict.HIDDEN_NEW if is_new else Verdict.HIDDEN

    def _is_a_view(self, key: str, page: PageContent) -> bool:
        """Whether it is a search, or about a page that its query names, as a wiki's history is."""
        if "?" not in key:
            return False
        headline = set(_WORD.findall(page.headline.lower()))
        for name in (unquote(value) for _, value in parameters_of(key)):
            words = _WORD.findall(name.lower())
            is_named = words and headline.issuperset(words) and hash(name) in self._indexable
            if is_named or hash((name, page.headline)) in self._hidden:
                return True
        return bool(_SEARCH.search(key))

    def _lists_more(self, page: PageContent) -> bool:
        """Whether it has an item that the earlier pages of its list did not."""
        # Filters make lists without end, so all that cannot be indexed count as one.
        first = page.first_page and page.first_page.rstrip("/")
        name = first if not self._indexable.isdisjoint(map(hash, (first, f"{first}/"))) else None
        before = len(self._listed)
        self._listed.update(hash((name, it)) for it in page.items if hash(it) in self._indexable)
        return len(self._listed) > before

    def _shows_more(
        self, url: str, referrer: str | None, page: PageContent, borrowed: set[int]
    ) -> bool:
        """Whether it shows what no earlier page did. In a short line, `borrowed` words do not."""
        known = self._known
        lines = page.text.split("\n")
        unseen = [line for line in lines if hash(line) not in known]
        sentences = self._new_sentences(unseen, _echoed_words(url, referrer), borrowed)
        learnt = [*map(hash, [*page.media, *islice(sentences, _SENTENCES_LEARNT_A_PAGE)])]
        if _is_named_by_its_number(url, referrer or "", page):
            learnt.append(hash((page.headline,)))
        if known.issuperset(learnt) and not _has_figures(unseen):
            self._keep([*known.intersection(map(hash, lines)), *learnt])
            return False
        known.update(learnt, map(hash, unseen))
        return True

    def _keep(self, repeated: list[int]) -> None:
        if len(self._repeated) < _MOST_REPEATED:
            self._repeated.update(repeated)

    def _new_sentences(
        self, lines: list[str], echoed: set[str], borrowed: set[int]
    ) -> Iterator[str]:
        """Each line's words, without those that a date, a counter or the URL has put there."""
        # One token may be the request's id. More are what the page is about.
        spare_tokens = 1
        for line in lines:
            line = line.lower()
            if spare_tokens:
                line, found = _HEX_TOKEN.subn("", line, count=1)
                spare_tokens -= found
            words = [w for w in _WORD.findall(line) if w not in _DATE_WORDS and w not in echoed]
            if len(words) <= _MOST_WORDS_IN_A_LABEL:
                words = [word for word in words if hash(word) not in borrowed]
            if hash(sentence := " ".join(words)) in self._known:
                self._keep([hash(sentence)])
            elif sentence:
                yield sentence

    def _has_new_numbers(self, url: str, page: PageContent) -> bool:
        """Whether it has results, such as a lottery's, which a calendar and a pager have not."""
        shown = set(map(int, _WHOLE_NUMBER.findall(_DATE.sub("", page.text))))
        far = [int(number) for number in _numbers_in(url) if int(number) > _LONGEST_STEP]
        numbers = {
            n
            for n in shown
            if not (n - 1 in shown and n + 1 in shown)
            and all(abs(n - own) > _LONGEST_STEP for own in far)
        }
        other, self._last_numbers = numbers - self._last_numbers, numbers
        if len(other) < _NUMBERS_THAT_MAKE_A_PAGE or hash(frozenset(numbers)) in self._known:
            return False
        self._known.add(hash(frozenset(numbers)))
        return True


def _is_named_by_its_number(url: str, referrer: str, page: PageContent) -> bool:
    """Whether the URL's only number is in the headline, as a part's is, and is no counter."""
    numbers = _numbers_in(url)
    if len(numbers) != 1 or _PACKED_DATE.fullmatch(number := numbers[0]):
        return False
    if page.is_noindex or number not in _NUMBER.findall(page.headline):
        return False
    if any(abs(int(number) - int(other)) <= _LONGEST_STEP for other in _numbers_in(referrer)):
        return False
    is_from_its_like = _NUMBER.sub("", url) == _NUMBER.sub("", referrer)
    return not is_from_its_like or int(number) < _MOST_NUMBERED_PAGES


def _numbers_in(url: str) -> list[str]:
    return _NUMBER.findall(unquote(page_key(url).partition("/")[2]))


def _echoed_words(url: str, referrer: str | None) -> set[str]:
    """What headings and breadcrumbs repeat: the query, and the way to the page."""
    path, _, query = unquote(url).lower().partition("?")
    on_the_way = set(_WORD.findall(unquote(referrer or "").lower()))
    return on_the_way.intersection(_WORD.findall(path)).union(_WORD.findall(query))


def _has_figures(lines: list[str]) -> bool:
    return sum(1 for line in lines if _FIGURE.fullmatch(line)) >= _FIGURES_THAT_MAKE_A_PAGE
