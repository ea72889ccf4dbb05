"""The page's own heading: the visible text that its declared titles agree with."""

from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.regions import is_aside, names_of
from meta_crawler.extract.text import squash, text_of
from meta_crawler.extract.titles import Site, segments

_LESSER_HEADINGS = ("h2", "h3", "[class*=title i], [class*=headline i], h4")
_MOST_CANDIDATES = 40
_LONGEST_HEADING = 300


class Heading(NamedTuple):
    element: Element
    text: str


def find_heading(document: Document, titles: list[str], site: Site) -> Heading | None:
    """`titles` are the declared ones, the most trusted first."""
    wanted = {squash(site.without_name(title)) for title in titles}
    whole = [squash(title) for title in titles]
    h1 = [
        Heading(element, text)
        for element, text in document.h1[:_MOST_CANDIDATES]
        if text and len(text) <= _LONGEST_HEADING and not _is_masthead(element, text, site)
    ]
    for heading in h1:
        if squash(heading.text) in wanted:
            return (
                heading._replace(text=site.without_name(heading.text))
                if "|" in heading.text
                else heading
            )
    for heading in h1:
        plain = squash(heading.text)
        if any(plain in title and 3 * len(plain) > len(title) for title in whole):
            return heading
    parts = wanted | {squash(max(segments(site.without_name(title)), key=len)) for title in titles}
    own = [heading for heading in h1 if not is_aside(heading.element)]
    for heading in own:
        plain = squash(heading.text)
        if any(part in plain for part in parts if len(part) > 10):
            return heading
    for heading in _lesser_headings(document):
        if (
            squash(heading.text) in parts
            and not site.is_named(heading.text)
            and not is_aside(heading.element)
        ):
            return heading
    return max(own, key=lambda heading: _shared_words(heading.text, titles), default=None)


def _is_masthead(element: Element, text: str, site: Site) -> bool:
    names = names_of(element)
    return site.is_named(text) or any(
        name in names for name in ("logo", "site-title", "site-name", "blog-title")
    )


def _lesser_headings(document: Document) -> Iterator[Heading]:
    for selector in _LESSER_HEADINGS:
        for element in document.tree.select(selector)[:_MOST_CANDIDATES]:
            if text := text_of(element)[:_LONGEST_HEADING]:
                yield Heading(element, text)


def _shared_words(text: str, titles: list[str]) -> int:
    return len(set(text.lower().split()) & set(" ".join(titles).lower().split()))
