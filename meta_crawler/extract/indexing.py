"""What a page tells Googlebot about indexing it: noindex, and its canonicals."""

import turbohtml
from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.robots import hiding_directive, noindex_of
from meta_crawler.net.headers import Headers
from meta_crawler.records.page import Canonical

_CANONICAL = frozenset({"canonical"})
# With one of these, Google takes a canonical for an alternate version and does not use it.
_OF_AN_ALTERNATE = ("hreflang", "lang", "media", "type")


def is_noindex(headers: Headers, document: Document | None = None) -> bool:
    """For Googlebot."""
    return bool(noindex_of(document) if document else hiding_directive({}, headers))


def canonicals(document: Document) -> list[Canonical]:
    tags = _canonical_tags(document.tree)
    places = ["head" if tag.closest("head") else "body" for tag in tags]
    if "body" in places and document.tree.select_one("head > noscript"):
        # Googlebot runs scripts, and so an image in a noscript element does not end the head.
        seen = turbohtml.parse(document.markup, encoding=document.tree.encoding, scripting=True)
        in_head = {tag.attr("href") for tag in _canonical_tags(seen) if tag.closest("head")}
        places = ["head" if tag.attr("href") in in_head else "body" for tag in tags]
    written = [
        (tag.attr("href") or "", place, _why_ignored(tag, place))
        for tag, place in zip(tags, places, strict=True)
    ]
    if "link" in document.headers:
        written += [
            (link.href, "header", "it has hreflang" if link.attribute("hreflang") else None)
            for link in document.header_links(_CANONICAL)
        ]
    return [
        Canonical(url, href, place, ignored)
        for href, place, ignored in written
        if href.strip() and (url := document.resolve(href))
    ]


def _canonical_tags(tree: turbohtml.Document) -> list[Element]:
    links = tree.select("link")
    return [tag for tag in links if "canonical" in (tag.attr("rel") or "").lower().split()]


def _why_ignored(tag: Element, place: str) -> str | None:
    if place == "body":
        return "it is outside <head>"
    return next((f"it has {name}" for name in _OF_AN_ALTERNATE if tag.attr(name)), None)
