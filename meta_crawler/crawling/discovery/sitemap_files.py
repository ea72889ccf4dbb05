"""Read a sitemap: XML or plain text, gzipped or not."""

import gzip
import io
import re
import zlib
from typing import NamedTuple

from lxml import etree

from meta_crawler.errors import PageError
from meta_crawler.net import responses

# The limit of sitemaps.org.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024

# Hand-made sitemaps leave these in URLs, and the XML parser would drop what follows them.
_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL
)


class Listed(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def read_sitemap(body: bytes) -> Listed:
    """The URLs as written. Raises PageError for a file that is too large or cannot be unpacked."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_SITEMAP_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise PageError("its gzip data is damaged") from None
        if len(body) > MAX_SITEMAP_BYTES:
            raise responses.too_large(MAX_SITEMAP_BYTES, 200)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http") or not body:
        return Listed(body.decode(errors="replace").split(), [])
    if b"&" in body:
        body = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
    listed = Listed([], [])
    entries = etree.iterparse(
        io.BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False
    )
    try:
        for _, entry in entries:
            if location := (entry.findtext("{*}loc") or "").strip():
                (listed.pages if entry.tag.endswith("url") else listed.sitemaps).append(location)
            entry.clear()
    except etree.XMLSyntaxError:
        raise PageError("it is not XML") from None
    return listed
