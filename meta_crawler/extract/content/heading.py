"""The page's own heading: the visible text that its declared titles agree with."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.content.regions import ANCHOR_MARKS, is_aside, is_hidden, names_of
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import squash, text_of, tidy
from meta_crawler.extract.values.titles import Site, segments
from meta_crawler.patterns import pattern

_LESSER_HEADINGS = ("h2", "h3", "h4", "div[class*=title], div[id*=title]")
_MASTHEAD = pattern(r"logo|(?:site|blog)[-_]?(?:title|name)|brand")
# What stands in a heading beside the headline: a topic above it, a deck below, a badge.
_BESIDE_HEADLINE = pattern(
    r"kicker|dachzeile|(?:roof|over|top|sub|supra|pre)[-_]?(?:line|head|title)|eyebrow|topic"
    r"|catchline|title-?header|section|category|rubri|label|headerlink|anchor"
)
_NAVIGATION = "nav, [class*=readcrumb]:not(body)"
_FOR_SCREEN_READERS = pattern(r"sr-only|screen-?reader|hid(?:e|den)|invisible|aural")
_WORD = pattern(r"\w+")
_MOST_NODES = 150
_HOME_LINK = pattern(r"/|https?://[^/?#]+/?")
_MOST_CANDIDATES = 40
_MOST_H1_OF_A_TITLE = 2
_LONGEST_HEADING = 300
_SHORTEST_PART = 10


class Heading(NamedTuple):
    element: Element
    text: str


def find_heading(document: Document, titles: list[str], site: Site) -> Heading | None:
    """`titles` are the declared ones, the most trusted first."""
    bare = [site.without_name(title) for title in titles]
    wanted = list(map(squash, bare))
    heading = next(_likely_headings(document, titles, bare, wanted, site), None)
    return heading and Heading(
        heading.element, _headline(heading, dict(zip(wanted, bare, strict=True)), site)
    )


def _likely_headings(
    document: Document, titles: list[str], bare: list[str], wanted: list[str], site: Site
) -> Iterator[Heading]:
    """Best evidence first."""
    h1: list[tuple[Heading, str]] = []
    doubtful = []
    for element, text in document.h1[:_MOST_CANDIDATES]:
        if text and len(text) <= _LONGEST_HEADING and not _is_masthead(element, text, site):
            if _names_the_place(element, text, titles, document):
                doubtful.append(Heading(element, text))
            else:
                h1.append((Heading(element, text), squash(text)))
    yield from _after_breadcrumb([*doubtful, *(heading for heading, _ in h1)], bare)
    yield from (heading for title in wanted for heading, plain in h1 if plain == title)
    whole = list(map(squash, titles))
    yield from (heading for heading, plain in h1 if _fills(plain, whole, 1 / 3))
    parts = [*wanted, *(squash(max(segments(title), key=len)) for title in bare)]
    own = [(heading, plain) for heading, plain in h1 if not is_aside(heading.element)]
    if len(own) > _MOST_H1_OF_A_TITLE:
        # Each section has an h1, so the title may well be set in something else.
        exact = (each for each in _lesser_headings(document) if squash(each.text) in wanted)
        yield from (heading for heading in exact if _may_head(heading, site))
    yield from (heading for heading, plain in own if _holds(plain, parts, 0))
    words = set(" ".join(bare).lower().split())
    ranked = sorted((heading for heading, _ in own), key=lambda each: -_share(each.text, words))
    yield from (heading for heading in ranked[:1] if _share(heading.text, words) >= 3)
    parts += [squash(segments(title)[0]) for title in bare if doubtful]
    for heading in _lesser_headings(document):
        plain = squash(heading.text)
        is_close = _fills(plain, parts, 0.6) or _holds(plain, parts, 0.6)
        is_title = plain in parts or (is_close and heading.element.tag in ("h2", "h3"))
        if is_title and _may_head(heading, site):
            yield heading
    yield from (heading for heading in doubtful if squash(heading.text) in wanted)
    yield from (heading for heading in ranked if not _names_a_section(heading, words))
    yield from (heading for heading in doubtful if not _names_a_section(heading, words))
    yield from _opening_heading(document, whole, site)


def _may_head(heading: Heading, site: Site) -> bool:
    return not site.is_named(heading.text) and not is_aside(heading.element)


def _after_breadcrumb(h1: list[Heading], titles: list[str]) -> Iterator[Heading]:
    """Where the only h1 ends a trail of links, readers take the h2 after it for the headline."""
    if len(h1) == 1 and h1[0].element.matches("li > *, [class*=readcrumb] > *"):
        following = islice(h1[0].element.following, _MOST_NODES)
        h2 = next((n for n in following if isinstance(n, Element) and n.tag == "h2"), None)
        words = {word for word in _WORD.findall(" ".join(titles).lower()) if len(word) > 4}
        text = text_of(h2) if h2 and not is_aside(h2) else ""
        is_alike = len(words.intersection(_WORD.findall(text.lower()))) > 1
        if h2 and is_alike and len(text) <= _LONGEST_HEADING:
            yield Heading(h2, text)


def _names_the_place(element: Element, text: str, titles: list[str], document: Document) -> bool:
    """An h1 that is in a breadcrumb, leads home, or ends the title as a site's name does."""
    link = element.select_one("a") or element.closest("a")
    endings = tuple(mark + text.lower() for mark in ("| ", " - ", " – ", " — ", " · "))
    return bool(
        (link and not document.is_home_page and _HOME_LINK.fullmatch(link.attr("href") or ""))
        or element.closest(_NAVIGATION)
        or any(title.lower().endswith(endings) for title in titles)
    )


def _names_a_section(heading: Heading, title_words: set[str]) -> bool:
    """A word or two above the content, unrelated to a title that says much more."""
    is_unrelated = len(heading.text.split()) <= 3 < len(title_words) - 1
    return (
        is_unrelated
        and not _share(heading.text, title_words)
        and not heading.element.closest("article, main")
    )


def _opening_heading(document: Document, titles: list[str], site: Site) -> Iterator[Heading]:
    """An h2 that the main text begins with, unless it is one such as "Name" or "Description"."""
    main = document.main_content
    first = main.select_one("h2, p") if main else None
    if not (main and first and first.tag == "h2") or first.select_one("a[href]"):
        return
    heading = Heading(first, text := text_of(first))
    if _FOR_SCREEN_READERS.search(names_of(first)) or not _may_head(heading, site):
        return
    is_a_section = len(text) < _SHORTEST_PART or (text.count(" ") < 2 and main.select("h2")[1:])
    if 0 < len(text) <= _LONGEST_HEADING and (not is_a_section or _fills(squash(text), titles, 0)):
        yield heading


def _headline(heading: Heading, wanted: dict[str, str], site: Site) -> str:
    """The heading without the topic, badge or site name that shares its element.

    `wanted` has each declared title, without the site's name, under its squashed form.
    """
    element, text = heading
    parts = element.select("*")[:10]
    for part in parts:
        inner = tidy(part.text)
        if not inner or inner == text:
            continue
        rest = text.removeprefix(inner) if text.startswith(inner) else text.removesuffix(inner)
        rest = rest.lstrip(" :|–—-").rstrip()
        if squash(text) not in wanted:
            for piece in sorted((inner, rest), key=len, reverse=True):
                if 3 * len(piece) > len(text) and squash(piece) in wanted:
                    return piece
        is_beside = part.tag == "small" or _BESIDE_HEADLINE.search(names_of(part))
        # A class such as "section-title" may name the headline itself, which is most of the text.
        if is_hidden(part) or inner in ANCHOR_MARKS or (is_beside and 5 * len(rest) > len(text)):
            text = rest or text
    declared = wanted.get(squash(text), "") if parts else ""
    if declared.count(" ") > text.count(" ") and declared[0] == text[0]:
        return declared  # Only a style sheet parts the pieces of this heading.
    is_branded = "|" in text and any(map(site.is_mentioned, segments(text)))
    return site.without_name(text) if is_branded else text


def _fills(plain: str, titles: list[str], share: float) -> bool:
    """Whether a heading is a good part of one of the titles."""
    return any(plain in title and len(plain) > share * len(title) for title in titles)


def _holds(plain: str, titles: list[str], share: float) -> bool:
    """Whether one of the titles is a good part of a heading."""
    shortest = max(_SHORTEST_PART, share * len(plain))
    return any(title in plain and len(title) > shortest for title in titles)


def _is_masthead(element: Element, text: str, site: Site) -> bool:
    return site.is_named(text) or bool(_MASTHEAD.search(names_of(element)))


def _lesser_headings(document: Document) -> Iterator[Heading]:
    for selector in _LESSER_HEADINGS:
        for element in document.tree.select(selector)[:_MOST_CANDIDATES]:
            if 0 < len(element.text) < 3 * _LONGEST_HEADING and (text := text_of(element)):
                yield Heading(element, text)


def _share(text: str, words: set[str]) -> int:
    return len(words.intersection(text.lower().split()))
