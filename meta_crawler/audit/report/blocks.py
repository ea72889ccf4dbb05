"""The report's data, in compressed blocks that data.js unpacks when it needs them."""

import gzip
from base64 import b64encode
from collections.abc import Iterable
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
    """One part of the details of each listed page, packed a block at a time."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._blocks: list[str] = []
        self._unpacked: list[Any] = []

    def append(self, item: Any) -> None:
        self._unpacked.append(item)
        if len(self._unpacked) == PAGES_PER_BLOCK:
            self._blocks.append(packed(self._unpacked))
            self._unpacked = []

    def blocks(self) -> list[str]:
        return self._blocks + ([packed(self._unpacked)] if self._unpacked else [])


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
