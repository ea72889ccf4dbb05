"""Ids are hashes of what they name, so that they are the same in every crawl and every file."""

from hashlib import blake2b


def content_id(content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)


def url_id(url: str) -> int:
    """`url` has no fragment."""
    return content_id(url.encode())
