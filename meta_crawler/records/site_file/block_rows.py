"""What the site file keeps of a page's blocks: a hash of each, and a sample of their text.

All is done on the whole text at once, since a large site has many millions of words.
"""

import string
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from typing import Any

from xxhash import xxh32_intdigest

from meta_crawler.records.page import NO_BLOCK, BlockKind, Blocks, WrittenLink
from meta_crawler.records.site_file.ids import content_id, row_id

SAMPLED_CHUNKS = 128
ALL_HASHES = 2**32

_BETWEEN_BLOCKS = b"\x1e"
_SPACES = string.whitespace.encode()
_MARKS = string.punctuation.encode()
# A space for what parts words, which the first byte of a Chinese or Japanese character does too.
_WORD_EDGES = bytes(
    byte if byte == _BETWEEN_BLOCKS[0] else b"w "[byte in _SPACES or 0xE3 <= byte <= 0xE9]
    for byte in range(256)
)
# Text is cut into chunks where it has one of these, so an edit changes only the chunk that it is
# in. In UTF-8 they end the letter n of several scripts, and come every few words in any.
_CUTS = bytes.maketrans(b"n7\x86\x99\xa0\xa8\xbd" + _BETWEEN_BLOCKS, b"\0" * 8)
# Texts that have nothing to do with each other share shorter ones.
_SHORTEST_CHUNK = 6
_WORDLESS = frozenset({BlockKind.PICTURE, BlockKind.FEATURE})


def content_row(
    blocks: Blocks, links: Sequence[WrittenLink], form_ids: Sequence[int]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A row of `contents`, and the columns that go in the page's row. `form_ids` are the links'."""
    text = "\x1e".join(blocks.texts).encode(errors="replace")
    if text.count(_BETWEEN_BLOCKS) >= len(blocks.texts):
        text = "\x1e".join(each.replace("\x1e", "") for each in blocks.texts).encode(
            errors="replace"
        )
    letters = text.translate(None, _SPACES).split(_BETWEEN_BLOCKS)
    edges = (b" " + text.translate(_WORD_EDGES, _MARKS)).replace(_BETWEEN_BLOCKS, b"\x1e ")
    all_ids = list(map(xxh32_intdigest, letters, blocks.kinds))
    # Most blocks only hold others.
    ids, kinds = list(compress(all_ids, letters)), list(compress(blocks.kinds, letters))
    words = list(map(bytes.count, compress(edges.split(_BETWEEN_BLOCKS), letters), repeat(b" w")))
    shown = list(filter(None, letters))
    while kinds[len(shown) - 1 : len(shown)] and kinds[len(shown) - 1] in _WORDLESS:
        shown.pop()
    words[len(shown) :] = [0] * (len(ids) - len(shown))

    placed: dict[tuple[int, int], None] = {}
    for form_id, link, place in zip(form_ids, links, blocks.of_links, strict=False):
        if place == NO_BLOCK:
            continue
        if letters[place]:
            placed[form_id, all_ids[place]] = None
        else:
            # A link without text is told from others by where it leads.
            path = link[0].partition("?")[0].lstrip("./")
            ids.append(xxh32_intdigest(path.encode(errors="replace")))
            kinds.append(BlockKind.FILING)
            words.append(0)
            placed[form_id, ids[-1]] = None
    link_ids, link_blocks = zip(*placed, strict=True) if placed else ((), ())

    is_prose = list(map(BlockKind.PROSE.__eq__, kinds))
    sample = _sample(list(compress(shown, is_prose)), list(compress(ids, is_prose)))
    row = (ids, kinds, words, link_ids, link_blocks, *sample)
    number = row_id((ids, kinds, hex(sum(link_ids))))
    whole = b"".join(shown)
    columns = {
        "content_id": number,
        "words": sum(words),
        "content_hash": content_id(whole) if whole else None,
    }
    return (number, *row), columns


def _sample(texts: list[bytes], ids: list[int]) -> tuple[list[int], list[int], int]:
    """The least hashes of the texts' chunks, the block of each, and the bound that they are below.

    Two pages' samples have in common about the same share as their whole texts.
    """
    cut = list(map(bytes.translate, map(bytes.lower, texts), repeat(_CUTS)))
    chunks = b"\0".join(cut).split(b"\0")
    bound = min(ALL_HASHES, ALL_HASHES * 3 * SAMPLED_CHUNKS // (2 * len(chunks)))
    kept = {
        number: place
        for place, number in enumerate(map(xxh32_intdigest, chunks))
        if number < bound and len(chunks[place]) >= _SHORTEST_CHUNK
    }
    last_chunks = list(accumulate((each.count(0) + 1 for each in cut), initial=-1))[1:]
    hashes = sorted(kept)
    return hashes, [ids[bisect_left(last_chunks, kept[number])] for number in hashes], bound
