"""Tell a page that brings new, indexable content from one that does not."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple, Self
from urllib.parse import unquote

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources import robots
from meta_crawler.extract.values.months import MONTHS
from meta_crawler.net.urls import page_key, without_pairs

_MOST_REMEMBERED, _MOST_REPEATED = 100_000, 30_000
# Learning more of a page's sentences would cost time, and a template is soon learnt at this rate.
_SENTENCES_LEARNT_A_PAGE = 6
_FIGURES_THAT_MAKE_A_PAGE = 3

# Pagers link a few pages ahead. A number that is further from its referrer's is not counting on.
_LONGEST_STEP = 100
# Among pages that all link to one another, larger numbers may well be made up without end.
_MOST_NUMBERED_PAGES = 10_000

_NUMBER = re.compile(r"\d{1,18}")
_PACKED_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?")
_MEDIA = ("img", "source", "video", "audio", "iframe")
_MEDIA_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "data-srcset", "src", "srcset")
_BACKGROUND = re.compile(r"url\(([^)]{1,500})\)")
_WORD = re.compile(r"[^\W\d_]+")
HEX_TOKEN = re.compile(r"\b(?=[a-f-]{0,32}+\d)[0-9a-f-]{8,128}+\b")
# An amount or a measurement that stands alone, as in a table's cell. Counters have no decimals.
_FIGURE = re.compile(r"\D{0,4}(?:\d++(?:,\d{3})*\.|\d++(?:\.\d{3})*,)\d\d?[^\d.]{0,4}")
# The rest of a picture's query is likely a counter's or a cache buster.
_is_noise = re.compile(r"(?!id=\d+$|.*\.(?:jpe?g|png|gif|webp|avif))", re.IGNORECASE).match
_WEEKDAYS = """monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur
    thurs fri sat sun montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi
    mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo"""
_DATE_WORDS = frozenset({*MONTHS, *_WEEKDAYS.split(), "st", "nd", "rd", "th", "am", "pm"})


class PageContent(NamedTuple):
    """What is kept of a parsed page until it is judged. `text` has a line for each run of text."""

    text: str
    headline: str
    media: list[str]
    canonical: str | None
    is_noindex: bool

    @classmethod
    def of(cls, document: Document) -> Self:
        canonicals = document.links(frozenset({"canonical"}))
        return cls(
            "\n".join([*document.tree.stripped_strings, *document.meta.get("description", ())]),
            " ".join([*document.titles[:1], *(text for _, text in document.h1[:1])]),
            [without_pairs(url, _is_noise) for url in _media(document) if "data:" not in url[:6]],
            document.resolve(canonicals[0].href) if canonicals else None,
            not {"noindex", "none"}.isdisjoint(robots.directives(document)),
        )


def _media(document: Document) -> Iterator[str]:
    # A bare tag name is found without a pass over the tree.
    for tag in chain.from_iterable(map(document.tree.select, _MEDIA)):
        yield next(filter(None, map(tag.attr, _MEDIA_ATTRIBUTES)), "")
    for tag in document.tree.select('[style*="url("]'):
        yield from _BACKGROUND.findall(tag.attr("style") or "")


class Novelty:
    """Remembers what one site has shown."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        # Lines that came again are the site's template, and outlast the others.
        self._repeated: set[int] = set()
        self._has_indexable_pages = False

    def is_new(self, url: str, referrer: str | None, page: PageContent) -> bool:
        """Whether search engines may index the page, and it shows what no earlier one did."""
        self._has_indexable_pages |= not page.is_noindex
        if _defers(url, page.canonical):
            return False
        # A staging site hides all its pages, and they are no less real for that.
        if page.is_noindex and "?" in url and self._has_indexable_pages:
            return False
        if len(self._known) > len(self._repeated) + _MOST_REMEMBERED:
            self._known = set(self._repeated)
        known = self._known
        lines = page.text.split("\n")
        unseen = [line for line in lines if hash(line) not in known]
        sentences = self._new_sentences(unseen, _echoed_words(url, referrer))
        learnt = [*map(hash, [*page.media, *islice(sentences, _SENTENCES_LEARNT_A_PAGE)])]
        if (number := own_number(url, page)) and _is_a_name(number, url, referrer or ""):
            learnt.append(hash((page.headline,)))
        if known.issuperset(learnt) and not _has_figures(unseen):
            self._keep([*known.intersection(map(hash, lines)), *learnt])
            return False
        known.update(learnt, map(hash, unseen))
        return True

    def _keep(self, repeated: list[int]) -> None:
        if len(self._repeated) < _MOST_REPEATED:
            self._repeated.update(repeated)

    def _new_sentences(self, lines: list[str], echoed: set[str]) -> Iterator[str]:
        """Each line's words, without those that a date, a counter or the URL has put there."""
        # One token may be the request's id. More are what the page is about.
        spare_tokens = 1
        for line in lines:
            line = line.lower()
            if spare_tokens:
                line, found = HEX_TOKEN.subn("", line, count=1)
                spare_tokens -= found
            words = [w for w in _WORD.findall(line) if w not in _DATE_WORDS and w not in echoed]
            if hash(sentence := " ".join(words)) in self._known:
                self._keep([hash(sentence)])
            elif sentence:
                yield sentence


def own_number(url: str, page: PageContent) -> str | None:
    """The only number in the URL, if the page's title or heading shows it and it is no date."""
    numbers = _numbers_in(url)
    if len(numbers) != 1 or _PACKED_DATE.fullmatch(number := numbers[0]):
        return None
    is_shown = number in _NUMBER.findall(page.headline)
    return number if is_shown and not (page.is_noindex or _defers(url, page.canonical)) else None


def _is_a_name(number: str, url: str, referrer: str) -> bool:
    """Whether the number names its page, as a part's or a ticket's does, and is no counter."""
    if any(abs(int(number) - int(other)) <= _LONGEST_STEP for other in _numbers_in(referrer)):
        return False
    is_from_its_like = _NUMBER.sub("", url) == _NUMBER.sub("", referrer)
    return not is_from_its_like or int(number) < _MOST_NUMBERED_PAGES


def _numbers_in(url: str) -> list[str]:
    return _NUMBER.findall(unquote(page_key(url).partition("/")[2]))


def _defers(url: str, canonical: str | None) -> bool:
    """Whether the page names another as canonical, and means it."""
    if not canonical:
        return False
    site, _, rest = page_key(url).partition("/")
    named_site, _, named = page_key(canonical).partition("/")
    if named.rstrip("/").lower() == rest.rstrip("/").lower():
        return False
    # By mistake, whole sites name their home page or a page of another host.
    return "?" in rest or (site == named_site and bool(named))


def _echoed_words(url: str, referrer: str | None) -> set[str]:
    """What headings and breadcrumbs repeat: the query, and the way to the page."""
    path, _, query = unquote(url).lower().partition("?")
    on_the_way = set(_WORD.findall(unquote(referrer or "").lower()))
    return on_the_way.intersection(_WORD.findall(path)).union(_WORD.findall(query))


def _has_figures(lines: list[str]) -> bool:
    return sum(1 for line in lines if _FIGURE.fullmatch(line)) >= _FIGURES_THAT_MAKE_A_PAGE
