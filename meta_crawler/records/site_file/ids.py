"""Ids are hashes of what they name, so that they are the same in every crawl and every file."""

import orjson
from xxhash import xxh3_64_intdigest

# The values of a row in one of the shared tables, in the order of its columns after `id`.
SharedRow = tuple[object, ...]


def content_id(content: bytes) -> int:
    """63 bits, to fit a BIGINT."""
    return xxh3_64_intdigest(content) >> 1


def url_id(url: str) -> int:
    """`url` has no fragment."""
    return content_id(url.encode())


def row_id(row: SharedRow) -> int:
    return content_id(orjson.dumps(row))
