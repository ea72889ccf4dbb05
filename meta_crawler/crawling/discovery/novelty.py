"""Tell a page that brings new, indexable content from one that does not."""

import re
from collections.abc import Iterator
from itertools import islice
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
    images: list[str]
    canonical: str | None
    is_noindex: bool

    @classmethod
    def of(cls, document: Document) -> Self:
        canonicals = document.links(frozenset({"canonical"}))
        tags = document.tree.select("img")
        images = (tag.attr("data-src") or tag.attr("src") or "" for tag in tags)
        return cls(
            "\n".join([*document.tree.stripped_strings, *document.meta.get("description", ())]),
            [without_pairs(image, _is_noise) for image in images if not image.startswith("data:")],
            document.resolve(canonicals[0].href) if canonicals else None,
            not {"noindex", "none"}.isdisjoint(robots.directives(document)),
        )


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
        learnt = [*map(hash, [*page.images, *islice(sentences, _SENTENCES_LEARNT_A_PAGE)])]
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
