"""Ids are hashes of what they name, so that they are the same in every crawl and every file."""

from collections.abc import Iterable

import orjson
from xxhash import xxh3_64_intdigest

Row = tuple[object, ...]


def content_id(content: bytes) -> int:
    """63 bits, to fit a BIGINT."""
    return xxh3_64_intdigest(content) >> 1


def url_id(url: str) -> int:
    """`url` has no fragment."""
    return content_id(url.encode())


def row_id(row: Row) -> int:
    return content_id(orjson.dumps(row))


def row_ids(rows: Iterable[Row], contexts: Iterable[int]) -> list[int]:
    """The same row has another id in another context."""
    return [number >> 1 for number in map(xxh3_64_intdigest, map(orjson.dumps, rows), contexts)]
