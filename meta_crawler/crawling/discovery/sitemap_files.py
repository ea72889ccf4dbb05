"""Read a sitemap: XML, RSS, Atom or plain text, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from typing import Any, NamedTuple

from lxml import etree

from meta_crawler.errors import PageError
from meta_crawler.net import responses

# The limit of sitemaps.org.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024

_CUT_OFF = "it is cut off before its end"
_ROOT = re.compile(rb"<((?:\w++:)?(?:urlset|sitemapindex|rss|RDF|feed))(?=[\s>/])[^<>]*+>")
_ENCODING = re.compile(rb"<\?xml\s[^<>]*+>")
_HTML = re.compile(rb"<(?:!doctype html|html|head|title|body|h1|p|br|div)\b", re.IGNORECASE)
_URL_LINE = re.compile(r"^[ \t]*(https?://.*\S)", re.IGNORECASE | re.MULTILINE)
# Hand-made sitemaps leave these in URLs, and the XML parser would drop what follows them.
_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL
)


class Listed(NamedTuple):
    """URLs as written. With a `fault`, they are only those that came before it."""

    pages: list[str]
    sitemaps: list[str]
    fault: str | None = None


def read_sitemap(body: bytes) -> Listed:
    """Raises PageError for a file that is too large, or is no sitemap."""
    fault = None
    if body.startswith(b"\x1f\x8b"):
        body, fault = _unpacked(body)
    is_wide = body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_wide:
        body = body.decode("utf-16", errors="replace").encode()
    body = body.removeprefix(codecs.BOM_UTF8).lstrip()
    if root := _ROOT.search(body):
        # Servers put blank lines and warnings in front, which XML does not allow.
        declared = None if is_wide else _ENCODING.search(body, 0, root.start())
        listed = _read_xml((declared[0] if declared else b"") + body[root.start() :], root)
        return listed._replace(fault=fault or listed.fault)
    if _HTML.search(body):
        raise PageError("it is an HTML page")
    if body.startswith(b"<"):
        raise PageError("it is not a sitemap, an RSS feed or an Atom feed")
    if not (urls := _URL_LINE.findall(body.decode(errors="replace").replace("\r", "\n"))):
        raise PageError(fault or ("it holds no URL" if body else "it is empty"))
    return Listed(urls[:-1] if fault else urls, [], fault)


def _unpacked(packed: bytes) -> tuple[bytes, str | None]:
    """As much as can be had, and what is wrong with the rest."""
    body, fault = bytearray(), None
    file = gzip.GzipFile(fileobj=io.BytesIO(packed))
    try:
        while len(body) <= MAX_SITEMAP_BYTES and (piece := file.read1(2**16)):
            body += piece
    except EOFError:
        fault = _CUT_OFF
    except (gzip.BadGzipFile, zlib.error) as error:
        # Caches append a line of plain text to a whole file.
        fault = None if str(error).startswith("Not a gzip") else "its gzip data is damaged"
    if len(body) > MAX_SITEMAP_BYTES:
        raise responses.too_large(MAX_SITEMAP_BYTES, 200)
    return bytes(body), fault


def _read_xml(xml: bytes, root: re.Match[bytes]) -> Listed:
    is_whole = root[0].endswith(b"/>") or b"</" + root[1] in xml
    listed = Listed([], [], None if is_whole else _CUT_OFF)
    if not is_whole:
        # The parser would take half a URL for a whole one.
        xml = xml[: xml.rfind(b">") + 1]
    if b"&" in xml:
        xml = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", xml)
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    entries = etree.iterparse(io.BytesIO(xml), tag=tags, recover=True, resolve_entities=False)
    try:
        for _, entry in entries:
            if location := _location(entry):
                is_sitemap = entry.tag.endswith("sitemap")
                (listed.sitemaps if is_sitemap else listed.pages).append(location)
            entry.clear()
    except etree.XMLSyntaxError:
        return listed._replace(fault="its XML is damaged")
    return listed


def _location(entry: Any) -> str:
    """A sitemap's loc, an RSS item's link, or an Atom entry's link to its own page."""
    for child in entry.iterchildren("{*}loc", "{*}link"):
        if location := (child.text or "").strip():
            return location
        if entry.tag.endswith("entry") and child.get("rel", "alternate") == "alternate":
            return str(child.get("href", "")).strip()
    return ""
