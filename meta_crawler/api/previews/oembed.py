"""What a page's oEmbed provider adds. Of its markup, only a frame's URL is ever handed on."""

import re
from codecs import BOM_UTF8
from typing import Any
from xml.etree import ElementTree

import turbohtml

from meta_crawler.api.previews.resources import fetch_data, json_object, text_in, url_from
from meta_crawler.errors import PageError
from meta_crawler.extract.merge import site_named_by
from meta_crawler.net.session import Session
from meta_crawler.records.types import Embed, Record

_TYPES = frozenset({"video", "rich", "photo", "link"})
_LONGEST_MARKUP = 20_000
_PIXELS = re.compile(r"([0-9]{1,5})(?:\.[0-9]+)?(?:px)?")
_STILL_LOADING = re.compile(r"\W*(?:loading|please wait|untitled)?\W*", re.IGNORECASE)


async def add_oembed(session: Session, record: Record) -> None:
    """Raises PageError."""
    named = record["source"]["html_meta"]["oembed"]
    link = next((each for each in named if "json" in (each["type"] or "")), named[0])
    response = await fetch_data(session, link["url"])
    body = response.body.removeprefix(BOM_UTF8).lstrip()
    given = _xml_object(body) if b"<" in body[:4] else json_object(body)
    _fill(record, given, response.url)
    record["embed"] = _embed(given, response.url)


def _xml_object(body: bytes) -> dict[str, Any]:
    try:
        root = ElementTree.fromstring(body)
    except (ElementTree.ParseError, ValueError, LookupError):
        raise PageError("not valid XML") from None
    if root.tag.rpartition("}")[2] != "oembed":
        raise PageError("not oEmbed")
    return {child.tag.rpartition("}")[2]: child.text for child in root}


def _fill(record: Record, given: dict[str, Any], base: str) -> None:
    """What a provider declares outranks what was only worked out from the page's content."""
    result: Any = record["result"]
    origin = record["origin"]
    title, author = text_in(given, "title"), text_in(given, "author_name")
    picture = (given.get("type") == "photo" and given.get("url")) or given.get("thumbnail_url")
    offered = {
        "title": title,
        "headline": title,
        "summary": text_in(given, "description"),
        "image": url_from(picture, base),
        "author": author,
        "authors": author and [author],
        "site_name": text_in(given, "provider_name"),
    }
    lacking = {field for field in offered if origin[field] in (None, "content")} - {"headline"}
    if origin["site_name"] == "manifest":
        lacking.add("site_name")
    if _says_nothing(record, offered["site_name"]):
        lacking |= {"title", "headline"}
    for field in lacking:
        if offered[field]:
            result[field], origin[field] = offered[field], "oembed"


def _says_nothing(record: Record, provider: object) -> bool:
    """Whether the title is only a stand-in, such as "Loading", or the site's own name."""
    site = site_named_by(record["url"], record["source"])
    title = (record["result"]["title"] or "").replace(str(provider or ""), "")
    own = site.without_name(title) if title else ""
    return bool(_STILL_LOADING.fullmatch(own)) or site.is_named(own)


def _embed(given: dict[str, Any], base: str) -> Embed | None:
    markup, kind = given.get("html"), text_in(given, "type")
    if not isinstance(markup, str):
        return None
    frame = turbohtml.parse_fragment(markup[:_LONGEST_MARKUP]).select_one("iframe[src]")
    if not frame or not (url := url_from(frame.attr("src"), base)):
        return None
    return Embed(
        url=url,
        type=kind if kind in _TYPES else None,
        width=_pixels(given.get("width")) or _pixels(frame.attr("width")),
        height=_pixels(given.get("height")) or _pixels(frame.attr("height")),
        provider=text_in(given, "provider_name"),
    )


def _pixels(written: object) -> int | None:
    found = _PIXELS.fullmatch(str(written).strip())
    return (int(found[1]) or None) if found else None
