"""An image's size, from the first bytes of its answer."""

import io
import struct

from meta_crawler.net.headers import Headers

# A photo's dimensions may follow a large thumbnail and colour profile.
MOST_HEADER_BYTES = 512 * 1024
# Without a Content-Length an image is read to learn its size, but only to just past any limit.
_MOST_BYTES_READ = 9 * 1024 * 1024


def is_measured(status: int, headers: Headers, body: bytearray) -> bool:
    """The `stop_when` of a request for an image's bytes and dimensions."""
    if not 200 <= status < 300 or len(body) > _MOST_BYTES_READ:
        return True
    if not stated_size(headers):
        return False
    return len(body) > MOST_HEADER_BYTES or bool(dimensions(body))


def stated_size(headers: Headers) -> int | None:
    return None if "content-encoding" in headers else headers.content_length


def dimensions(start: bytes | bytearray) -> tuple[int, int] | None:
    from xml.etree.ElementTree import ParseError

    import imagesize

    try:
        width, height = imagesize.get(io.BytesIO(start))
    except (ValueError, struct.error, ParseError):
        return None
    return (int(width), int(height)) if width > 0 and height > 0 else None
