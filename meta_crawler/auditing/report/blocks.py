"""The report's data, in compressed blocks that data.js unpacks when it needs them."""

import gzip
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

PAGES_PER_BLOCK = 200
# What the blocks may take of the report's 25 MB. The rest is for the document itself.
_MOST_BYTES = 24_000_000


def packed(value: Any) -> str:
    """Base64 has no "<", so no text from a page can close the element that holds it."""
    return b64encode(gzip.compress(orjson.dumps(value), compresslevel=6, mtime=0)).decode()


def first_within(most_bytes: int, versions: Iterable[Any]) -> str:
    """The first of these ever smaller versions that is small enough, or else the last."""
    for version in versions:
        if len(block := packed(version)) <= most_bytes:
            break
    return block


class PagedPart:
    """One part of the details of each listed page, kept as JSON until it is packed."""

    def __init__(self, name: str, pages: int) -> None:
        self.name = name
        self._items: list[orjson.Fragment | None] = [None] * pages

    def __setitem__(self, number: int, item: Any) -> None:
        # A copy, as orjson leaves spare room in what it returns.
        self._items[number] = orjson.Fragment(bytes(memoryview(orjson.dumps(item))))

    def blocks(self) -> Iterator[str]:
        for first in range(0, len(self._items), PAGES_PER_BLOCK):
            yield packed(self._items[first : first + PAGES_PER_BLOCK])


def add_while_room(blocks: dict[str, str], parts: Iterable[PagedPart]) -> bool:
    """Add each part in turn, for as many pages as there is room for. Says whether all had room."""
    room = _MOST_BYTES - sum(map(len, blocks.values()))
    for part in parts:
        for place, block in enumerate(part.blocks()):
            room -= len(block)
            if room < 0:
                return False
            blocks[f"{part.name}-{place}"] = block
    return True
