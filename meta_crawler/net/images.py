"""An image's size, from the first bytes of its answer."""

import io
import struct

from meta_crawler.net.headers import Headers

# A photo's dimensions may follow a large thumbnail and colour profile.
MOST_HEADER_BYTES = 512 * 1024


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
