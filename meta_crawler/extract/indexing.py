"""What a page tells Googlebot about indexing it: noindex, canonicals and hreflang."""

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
    written = [
        (tag.attr("href") or "", place, _why_ignored(tag, place))
        for tag, place in _placed(document, "link[rel~=canonical i]")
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


def hreflang_in_body(document: Document) -> list[str]:
    """The URLs of the language versions that are named only where Google does not look."""
    hrefs: dict[str, list[str]] = {"head": [], "body": []}
    for tag, place in _placed(document, "link[rel~=alternate i][hreflang]"):
        hrefs[place].append(tag.attr("href") or "")
    if not hrefs["body"]:
        return []
    hrefs["head"] += [link.href for link in document.header_links(frozenset({"alternate"}))]
    trusted = {None, *map(document.resolve, hrefs["head"])}
    urls = dict.fromkeys(map(document.resolve, hrefs["body"]))
    return [url for url in urls if url and url not in trusted]


def upgrades_requests(document: Document) -> bool:
    """Whether browsers are told to ask for each http asset over https."""
    name = "content-security-policy"
    policies = (*document.headers.all(name), *document.meta.get(name, ()))
    return any("upgrade-insecure-requests" in policy.lower() for policy in policies)


def _placed(document: Document, selector: str) -> list[tuple[Element, str]]:
    """Each such link element, with "head" or "body"."""
    tags = document.tree.select(selector)
    places = ["head" if tag.closest("head") else "body" for tag in tags]
    if "body" in places and document.tree.select_one("head > noscript"):
        # Googlebot runs scripts, and so an image in a noscript element does not end the head.
        seen = turbohtml.parse(document.markup, encoding=document.tree.encoding, scripting=True)
        in_head = {tag.attr("href") for tag in seen.select(selector) if tag.closest("head")}
        places = ["head" if tag.attr("href") in in_head else "body" for tag in tags]
    return list(zip(tags, places, strict=True))


def _why_ignored(tag: Element, place: str) -> str | None:
    if place == "body":
        return "it is outside <head>"
    return next((f"it has {name}" for name in _OF_AN_ALTERNATE if tag.attr(name)), None)
