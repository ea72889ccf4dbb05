"""What a page's oEmbed provider adds. Of its markup, only text and a frame's URL are handed on."""

import re
from codecs import BOM_UTF8
from typing import Any
from xml.etree import ElementTree

import turbohtml

from meta_crawler.api.previews.resources import fetch_data, json_object, text_in, url_from
from meta_crawler.errors import PageError
from meta_crawler.extract.merge import site_named_by
from meta_crawler.extract.values.text import text_of, tidy
from meta_crawler.net.session import Session
from meta_crawler.records.types import Embed, Record

_TYPES = frozenset({"video", "rich", "photo", "link"})
_LONGEST_MARKUP = 20_000
_PIXELS = re.compile(r"([0-9]{1,5})(?:\.[0-9]+)?(?:px)?")
# A title that says only that the page is on its way, or what kind of thing it shows.
_STAND_IN = re.compile(
    r"\W*(?:loading|please wait|untitled|(?:view |watch )?(?:photo|foto|image|imagen|picture|bild"
    r"|v[ií]d[eé]o|audio|track|post|status|watch|player|embed|写真|動画|фото|видео)"
    r"(?: #?\d+)?)?\W*",
    re.IGNORECASE,
)
_LONGEST_SUMMARY = 1000


def named_oembed(record: Record) -> str | None:
    """The URL of the oEmbed answer that a page names."""
    named = record["source"]["html_meta"]["oembed"]
    in_json = [each for each in named if "json" in (each["type"] or "")]
    return next((each["url"] for each in in_json or named), None)


async def add_oembed(session: Session, record: Record, url: str) -> str | None:
    """Gives the provider's picture, whether or not the record took it. Raises PageError."""
    response = await fetch_data(session, url)
    body = response.body.removeprefix(BOM_UTF8).lstrip()
    given = _xml_object(body) if b"<" in body[:4] else json_object(body)
    written = (given.get("type") == "photo" and given.get("url")) or given.get("thumbnail_url")
    picture = url_from(written, response.url)
    _fill(record, given, picture)
    record["embed"] = _embed(given, response.url) or record["embed"]
    return picture


def _xml_object(body: bytes) -> dict[str, Any]:
    try:
        root = ElementTree.fromstring(body)
    except (ElementTree.ParseError, ValueError, LookupError):
        raise PageError("not valid XML") from None
    if root.tag.rpartition("}")[2] != "oembed":
        raise PageError("not oEmbed")
    return {child.tag.rpartition("}")[2]: child.text for child in root}


def _fill(record: Record, given: dict[str, Any], picture: str | None) -> None:
    """What a provider declares outranks what was only worked out from the page's content."""
    result: Any = record["result"]
    origin = record["origin"]
    title, author = text_in(given, "title"), text_in(given, "author_name")
    offered = {
        "title": title,
        "headline": title,
        "summary": text_in(given, "description") or _post_text(given),
        "image": picture,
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


def _post_text(given: dict[str, Any]) -> str | None:
    """What a rich answer quotes, without the byline after it. Links alone are no post."""
    markup = given.get("html")
    if given.get("type") != "rich" or not isinstance(markup, str):
        return None
    fragment = turbohtml.parse_fragment(markup[:_LONGEST_MARKUP])
    for unseen in fragment.select("script, style, iframe, noscript, template, svg"):
        unseen.extract()
    quote = fragment.select_one("blockquote") or fragment
    paragraphs = quote.select("p")
    parts = paragraphs or [quote]
    text = tidy(" ".join(map(text_of, parts)))
    linked = sum(len(text_of(link)) for part in parts for link in part.select("a"))
    is_post = len(text) > (linked + len(parts) if paragraphs else 2 * linked)
    return text[:_LONGEST_SUMMARY] if is_post and text != text_in(given, "title") else None


def _says_nothing(record: Record, provider: object) -> bool:
    """Whether the title is only a stand-in, such as "Loading", or the site's own name."""
    site = site_named_by(record["url"], record["source"])
    title = (record["result"]["title"] or "").replace(str(provider or ""), "")
    own = site.without_name(title) if title else ""
    return bool(_STAND_IN.fullmatch(own)) or site.is_named(own)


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
