"""What a page tells Googlebot about indexing it: noindex, and its canonicals."""

from datetime import UTC, datetime

import turbohtml
from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.robots import directives_for
from meta_crawler.extract.values.dates import read_date
from meta_crawler.net.headers import Headers
from meta_crawler.records.page import Canonical

_CANONICAL = frozenset({"canonical"})
# With one of these, Google takes a canonical for an alternate version and does not use it.
_OF_AN_ALTERNATE = ("hreflang", "lang", "media", "type")


def is_noindex(headers: Headers, document: Document | None = None) -> bool:
    """For Googlebot."""
    found = directives_for(("robots", "googlebot"), document.meta if document else {}, headers)
    return "noindex" in found or "none" in found or any(map(_has_expired, found))


def _has_expired(directive: str) -> bool:
    name, _, written = directive.partition(":")
    last_day = name == "unavailable_after" and read_date(written.upper(), "en")
    return bool(last_day and last_day[:10] < datetime.now(UTC).date().isoformat())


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
