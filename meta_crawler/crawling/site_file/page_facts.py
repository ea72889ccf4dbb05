"""What an audit needs to know of a page, and its record does not say."""

import string
from datetime import UTC, datetime
from typing import Any

import turbohtml
from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.robots import directives_for
from meta_crawler.extract.values.dates import read_date
from meta_crawler.net.headers import Headers
from meta_crawler.records.site_file.ids import content_id
from meta_crawler.records.site_file.record_rows import Canonical

_CANONICAL = frozenset({"canonical"})
# With one of these, Google takes a canonical for an alternate version and does not use it.
_OF_AN_ALTERNATE = ("hreflang", "lang", "media", "type")
_FURNITURE_TAGS = ("nav", "aside", "footer", "noscript")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary")
_MOST_FURNITURE = 50
_SPACES = string.whitespace.encode()
_MARKS = string.punctuation.encode()
# 0 for what parts words: a space, and the first byte of a Chinese or Japanese character.
_IS_IN_WORD = bytes(byte not in _SPACES and not 0xE3 <= byte <= 0xE9 for byte in range(256))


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


def text_columns(document: Document) -> dict[str, Any]:
    """`words` and `content_hash`. Chinese and Japanese count a word for each character."""
    text = _own_text(document).encode()
    letters = text.translate(None, _SPACES)
    return {"words": _count_words(text), "content_hash": content_id(letters) if letters else None}


def _count_words(text: bytes) -> int:
    """Each word has two edges, where a byte differs from the next. As one number, all at once."""
    flags = int.from_bytes(text.translate(_IS_IN_WORD, _MARKS))
    return (flags ^ (flags << 8)).bit_count() // 2


def _own_text(document: Document) -> str:
    """That of the main element; without one, the body's less its menus, header and footer."""
    if not (body := document.body):
        return ""
    if main := document.tree.select_one("main") or body.select_one("[role=main]"):
        return " ".join(main.stripped_strings)
    select, with_role = document.tree.select, body.select("[role]")
    furniture = [tag for name in _FURNITURE_TAGS for tag in select(name)]
    furniture += [tag for tag in select("header") if not tag.closest("article, section")]
    furniture += [tag for tag in with_role if tag.attr("role") in _FURNITURE_ROLES]
    text = " ".join(body.stripped_strings)
    chosen = set(furniture[:_MOST_FURNITURE])
    for part in dict.fromkeys(furniture[:_MOST_FURNITURE]):
        if chosen.isdisjoint(part.ancestors):
            text = text.replace(" ".join(part.stripped_strings), "", 1)
    return text
