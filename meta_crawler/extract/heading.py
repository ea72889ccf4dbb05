"""The page's own heading: the visible text that its declared titles agree with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.regions import is_aside, is_hidden, names_of
from meta_crawler.extract.text import squash, text_of, tidy
from meta_crawler.extract.titles import Site, segments

_LESSER_HEADINGS = ("h2", "h3", "[class*=title i], [class*=headline i], h4")
_MASTHEAD = re.compile(r"logo|(?:site|blog)[-_]?(?:title|name)|brand")
# What stands in a heading beside the headline: a topic above it, a deck below, a badge.
_BESIDE_HEADLINE = re.compile(
    r"kicker|dachzeile|(?:roof|over|top|sub|supra|pre)[-_]?(?:line|head|title)|eyebrow|topic"
    r"|section|category|rubri|label|headerlink|anchor|editsection"
)
_NAVIGATION = "nav, [class*=readcrumb]"
_PART_BREAK = re.compile(r"(: | [|/–—-] )")
_MOST_CANDIDATES = 40
_LONGEST_HEADING = 300
_SHORTEST_PART = 10


class Heading(NamedTuple):
    element: Element
    text: str


def find_heading(document: Document, titles: list[str], site: Site) -> Heading | None:
    """`titles` are the declared ones, the most trusted first."""
    bare = [site.without_name(title) for title in titles]
    wanted = set(map(squash, bare))
    heading = next(_likely_headings(document, titles, bare, wanted, site), None)
    return heading and Heading(heading.element, _headline(heading, wanted, site))


def _likely_headings(
    document: Document, titles: list[str], bare: list[str], wanted: set[str], site: Site
) -> Iterator[Heading]:
    """Best evidence first."""
    h1 = [
        (Heading(element, text), squash(text))
        for element, text in document.h1[:_MOST_CANDIDATES]
        if text and len(text) <= _LONGEST_HEADING and not _is_masthead(element, text, site)
    ]
    # An h1 in a breadcrumb is there for search engines, and the article has a heading of its own.
    crumbs = [heading for heading, _ in h1 if heading.element.closest(_NAVIGATION)]
    h1 = [pair for pair in h1 if pair[0] not in crumbs]
    yield from (heading for heading, plain in h1 if plain in wanted)
    whole = list(map(squash, titles))
    yield from (heading for heading, plain in h1 if _fills(plain, whole, 1 / 3))
    parts = wanted | {squash(max(segments(title), key=len)) for title in bare}
    own = [(heading, plain) for heading, plain in h1 if not is_aside(heading.element)]
    long_parts = [part for part in parts if len(part) > _SHORTEST_PART]
    yield from (heading for heading, plain in own if any(part in plain for part in long_parts))
    words = set(" ".join(bare).lower().split())
    ranked = sorted((heading for heading, _ in own), key=lambda h: -_share(h.text, words))
    yield from (heading for heading in ranked[:1] if _share(heading.text, words) >= 3)
    for heading in _lesser_headings(document):
        plain = squash(heading.text)
        is_title = plain in parts or (heading.element.tag[0] == "h" and _fills(plain, parts, 0.6))
        if is_title and not site.is_named(heading.text) and not is_aside(heading.element):
            yield heading
    yield from ranked
    yield from crumbs
    yield from _opening_heading(document, site)


def _opening_heading(document: Document, site: Site) -> Iterator[Heading]:
    """An h2 that the main text begins with."""
    main = document.main_content
    first = main.select_one("h2, p") if main else None
    if first and first.tag == "h2" and not first.select_one("a") and not is_aside(first):
        text = text_of(first)
        if text and len(text) <= _LONGEST_HEADING and not site.is_named(text):
            yield Heading(first, text)


def _headline(heading: Heading, wanted: set[str], site: Site) -> str:
    """The heading without the topic, badge or site name that shares its element."""
    element, text = heading
    for part in element.select("*")[:10]:
        inner = tidy(part.text)
        if not inner or inner == text:
            continue
        if 2 * len(inner) > len(text) and squash(inner) in wanted and squash(text) not in wanted:
            return inner
        if _BESIDE_HEADLINE.search(names_of(part)) or is_hidden(part):
            rest = text.removeprefix(inner) if text.startswith(inner) else text.removesuffix(inner)
            text = rest.lstrip(" :|–—-").rstrip() or text
    if "|" in text:
        text = site.without_name(text)
    pieces = _PART_BREAK.split(text)
    for start in range(2, len(pieces), 2):
        rest = "".join(pieces[start:])
        if 2 * len(rest) > len(text) and squash(rest) in wanted:
            return rest
    return text


def _fills(plain: str, titles: list[str] | set[str], share: float) -> bool:
    return any(plain in title and len(plain) > share * len(title) for title in titles)


def _is_masthead(element: Element, text: str, site: Site) -> bool:
    return site.is_named(text) or bool(_MASTHEAD.search(names_of(element)))


def _lesser_headings(document: Document) -> Iterator[Heading]:
    for selector in _LESSER_HEADINGS:
        for element in document.tree.select(selector)[:_MOST_CANDIDATES]:
            if 0 < len(element.text) < 3 * _LONGEST_HEADING and (text := text_of(element)):
                yield Heading(element, text)


def _share(text: str, words: set[str]) -> int:
    return len(words.intersection(text.lower().split()))
