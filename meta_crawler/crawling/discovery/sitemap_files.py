"""Read a sitemap: XML, RSS, Atom or plain text, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from meta_crawler.errors import PageError
from meta_crawler.net import responses
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import resolve

# The limit of sitemaps.org.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024

_CUT_OFF = "it is cut off before its end"
_ROOT = re.compile(rb"<((?:\w++:)?(?:urlset|sitemapindex|rss|RDF|feed))(?=[\s>/])[^<>]*+>")
_ENCODING = re.compile(rb"<\?xml\s[^<>]*+>")
_HTML = re.compile(rb"<(?:!doctype html|html|head|title|body|h1|p|br|div)\b", re.IGNORECASE)
_URL_LINE = re.compile(r"^[ \t]*(https?://.*\S)", re.IGNORECASE | re.MULTILINE)
# Hand-made sitemaps leave these in URLs, and the XML parser would drop what follows them.
_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:]]>|\Z)|<!--.*?(?:-->|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL
)


_PROLOG = re.compile(rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+", re.DOTALL)
# Google also takes its own earlier names for it.
_NAMESPACE = re.compile(
    rb"""xmlns(?::\w+)?\s*=\s*["']https?://www\.(?:sitemaps\.org|google\.com)/schemas/sitemap/0\."""
)
_LONGEST_EXAMPLE = 200

# A page, and the hreflang code and URL of each of its language versions.
Versions = tuple[str, list[tuple[str, str]]]


class Listed(NamedTuple):
    """With a `fault`, the URLs are only those that came before it.

    `slips` are what a search engine would refuse, although the URLs could be read.
    """

    pages: list[str]
    sitemaps: list[str]
    fault: str | None = None
    slips: tuple[str, ...] = ()
    versions: Sequence[Versions] = ()

    def with_slip(self, slip: str) -> "Listed":
        return self._replace(slips=(*self.slips, slip))

    def resolved(self, base: str) -> "Listed":
        """With whole URLs only. `base` is where the sitemap was found."""
        written = [*self.pages, *self.sitemaps]
        written += [href for _, named in self.versions for _, href in named]
        urls = {href: url for href in set(written) if (url := resolve(href, base))}
        listed = self._replace(
            pages=[urls[href] for href in self.pages if href in urls],
            sitemaps=[urls[href] for href in self.sitemaps if href in urls],
            versions=[
                (urls[page], [(code, urls[href]) for code, href in named if href in urls])
                for page, named in self.versions
                if page in urls
            ],
        )
        if odd := next((h for h in written if h not in urls or not has_web_scheme(h)), None):
            return listed.with_slip(f"it lists a relative or invalid URL: {odd[:_LONGEST_EXAMPLE]}")
        return listed


def read_sitemap(body: bytes) -> Listed:
    """The URLs as written. Raises PageError for a file that is too large, or is no sitemap."""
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
        if not _PROLOG.fullmatch(body, 0, root.start()):
            listed = listed.with_slip("it has other text before its XML")
        if root[1].endswith((b"urlset", b"sitemapindex")) and not _NAMESPACE.search(root[0]):
            listed = listed.with_slip(
                'it lacks xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
            )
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
    versions: list[Versions] = []
    listed = Listed([], [], None if is_whole else _CUT_OFF, versions=versions)
    if not is_whole:
        # The parser would take half a URL for a whole one.
        xml = xml[: xml.rfind(b">") + 1]
    if b"&" in xml and (mended := _BARE_AMPERSAND.sub(lambda at: at[1] or b"&amp;", xml)) != xml:
        xml, listed = mended, listed.with_slip("it has a bare &, which XML needs written as &amp;")
    has_versions = b"hreflang" in xml
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    # Slow to load, and many a folder has no sitemap.
    from lxml import etree

    entries = etree.iterparse(io.BytesIO(xml), tag=tags, recover=True, resolve_entities=False)
    try:
        for _, entry in entries:
            if location := _location(entry):
                is_sitemap = entry.tag.endswith("sitemap")
                (listed.sitemaps if is_sitemap else listed.pages).append(location)
                if has_versions and entry.tag.endswith("url") and (named := _versions(entry)):
                    versions.append((location, named))
            entry.clear()
    except etree.XMLSyntaxError:
        return listed._replace(fault="its XML is damaged")
    if is_whole and (errors := entries.error_log.filter_from_errors()):
        return listed.with_slip(f"its XML is malformed: {errors[0].message[:_LONGEST_EXAMPLE]}")
    return listed


def _versions(entry: Any) -> list[tuple[str, str]]:
    return [
        (code.strip(), href.strip())
        for link in entry.iterchildren("{*}link")
        if link.get("rel") == "alternate"
        if (code := link.get("hreflang")) and (href := link.get("href"))
    ]


def _location(entry: Any) -> str:
    """A sitemap's loc, an RSS item's link, or an Atom entry's link to its own page."""
    for child in entry.iterchildren("{*}loc", "{*}link"):
        if location := (child.text or "").strip():
            return location
        if entry.tag.endswith("entry") and child.get("rel", "alternate") == "alternate":
            return str(child.get("href", "")).strip()
    return ""
