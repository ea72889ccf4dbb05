"""Ids are hashes of what they name, so that they are the same in every crawl and every file."""

import struct
from hashlib import sha256

_first_64_bits = struct.Struct(">q").unpack_from


def content_id(content: bytes) -> int:
    """Processors have instructions for SHA-256, which makes it the quickest of hashlib's."""
    number: int = _first_64_bits(sha256(content).digest())[0]
    return number


def url_id(url: str) -> int:
    """`url` has no fragment."""
    return content_id(url.encode())
