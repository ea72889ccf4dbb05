"""The preview of a link that is no page: an image, a video, a sound or any other file."""

import mimetypes
import re
from urllib.parse import unquote

from meta_crawler.api.previews import pdf
from meta_crawler.extract.merge import merge
from meta_crawler.extract.values.text import tidy
from meta_crawler.net import images
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpResponse
from meta_crawler.net.responses import SNIFFED_BYTES
from meta_crawler.net.urls import host_of
from meta_crawler.records.types import CheckedImage, Record, new_record

# What servers say of a file whose type they do not know.
_VAGUE_TYPES = frozenset({"", "application/octet-stream", "binary/octet-stream"})
_MAY_BE_PDF = _VAGUE_TYPES | {
    *("application/pdf", "application/x-pdf", "application/download", "application/force-download")
}
_STREAMS = frozenset(
    {"application/vnd.apple.mpegurl", "application/x-mpegurl", "application/dash+xml"}
)
# RFC 6266. The email package reads these too, but raises on many that servers may send.
_ESCAPED_NAME = re.compile(r"""\bfilename\*\s*=\s*"?([\w-]*)'[\w-]*'([^;"]+)""", re.IGNORECASE)
_NAME = re.compile(r"""\bfilename\s*=\s*(?:"([^"]+)|([^;"]+))""", re.IGNORECASE)
_LONGEST_HEADER = 4096
_LONGEST_NAME = 255


def has_enough(headers: Headers, body: bytearray) -> bool:
    """Only an image or a PDF has anything to tell beyond its headers."""
    kind = headers.media_type
    if kind in _MAY_BE_PDF:
        if pdf.is_pdf(body):
            return pdf.has_enough(headers, body)
        if kind not in _VAGUE_TYPES:
            return len(body) >= SNIFFED_BYTES
    if kind.startswith("image/"):
        return len(body) > images.MOST_HEADER_BYTES or bool(body and images.dimensions(body))
    if kind not in _VAGUE_TYPES:
        return True
    if body.startswith(b"\xff\xd8\xff"):
        return len(body) > images.MOST_HEADER_BYTES or bool(images.dimensions(body))
    return len(body) >= SNIFFED_BYTES


def file_record(response: HttpResponse) -> Record:
    url, headers = response.url, response.headers
    name, kind = _name(response), headers.media_type
    size = images.dimensions(response.body) if response.body else None
    if kind in _MAY_BE_PDF and pdf.is_pdf(response.body):
        kind = "application/pdf"
    elif kind in _VAGUE_TYPES:
        kind = mimetypes.guess_type(f"/{name}")[0] or kind
    record = new_record(url, response.status)
    record["content_type"] = kind or None
    content = record["source"]["content"]
    content["title"] = content["headline"] = name or host_of(url)
    if kind.startswith("video/") or kind in _STREAMS:
        content["video"] = url
    elif kind.startswith("audio/") or kind == "application/ogg":
        content["audio"] = url
    elif kind.startswith("image/") or size:
        content["image"] = url
        width, height = size or (None, None)
        record["images"].append(
            CheckedImage(
                url=url,
                checked=True,
                status=response.status,
                error=None,
                type=kind or None,
                bytes=images.stated_size(headers),
                width=width,
                height=height,
            )
        )
    merge(record)
    return record


def _name(response: HttpResponse) -> str:
    """The name that a browser would save it under."""
    disposition = response.headers.get("content-disposition", "")[:_LONGEST_HEADER]
    if found := _ESCAPED_NAME.search(disposition):
        name = unquote(found[2], "latin-1" if found[1].lower() == "iso-8859-1" else "utf-8")
    else:
        name = unquote(found[1] or found[2]) if (found := _NAME.search(disposition)) else ""
    name = name.replace("\\", "/").rpartition("/")[2]
    path = response.url.partition("?")[0].split("/", 3)[3]
    return tidy((name or unquote(path.rstrip("/").rpartition("/")[2]))[:_LONGEST_NAME])
