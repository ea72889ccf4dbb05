"""What the site file keeps of a page's blocks: a hash of each, and a sample of their text.

All is done on the whole text at once, since a large site has many millions of words.
"""

import re
import string
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from operator import is_
from typing import Any

from xxhash import xxh32_intdigest

from meta_crawler.records.page import NO_BLOCK, BlockKind, Blocks, WrittenLink
from meta_crawler.records.site_file.ids import content_id, row_id

SAMPLE_SIZE = 100
ALL_HASHES = 2**32

_BETWEEN_BLOCKS = b"\x1e"
_SPACES = string.whitespace.encode()
_MARKS = string.punctuation.encode()
# 1 in a word, and 0 for what parts words, which the first byte of a Chinese or Japanese character
# does too. The byte between blocks is even, like 0.
_IS_IN_WORD = bytes(
    byte if byte in _BETWEEN_BLOCKS else byte not in _SPACES and not 0xE3 <= byte <= 0xE9
    for byte in range(256)
)
# A shingle is the text that follows one of these bytes, so an edit changes only those near it. In
# UTF-8 they end letters of many scripts: the common ones every few words, the rare ones less often.
_MARKED = bytes.maketrans(b"nN7\x86\x99\xa0\xbd" + b"bv3\xa8\xb2", b"\0" * 7 + b"\1" * 5)
_RARE_SHINGLE, _COMMON_SHINGLE = re.compile(rb"\x01.{14}"), re.compile(rb"\x00.{14}")
_LONGEST_SHORT_TEXT = 2000
_WORDLESS = frozenset({BlockKind.PICTURE, BlockKind.FEATURE})


def content_row(
    blocks: Blocks, links: Sequence[WrittenLink], form_ids: Sequence[int]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A row of `contents`, and the columns that go in the page's row. `form_ids` are the links'."""
    text = _joined(blocks.texts)
    letters = text.translate(None, _SPACES).split(_BETWEEN_BLOCKS)
    all_ids = list(map(xxh32_intdigest, letters, blocks.kinds))
    # Most blocks only hold others.
    ids, kinds = list(compress(all_ids, letters)), list(compress(blocks.kinds, letters))
    words = list(map(len, compress(_a_byte_a_word(text).split(_BETWEEN_BLOCKS), letters)))
    shown = list(filter(None, letters))
    while kinds[len(shown) - 1 : len(shown)] and kinds[len(shown) - 1] in _WORDLESS:
        shown.pop()
    words[len(shown) :] = [0] * (len(ids) - len(shown))

    of_links = list(map(all_ids.__getitem__, blocks.of_links))
    # A link in a block without text is told from others by where it leads.
    for number in [
        n for n, place in enumerate(blocks.of_links) if place >= 0 and not letters[place]
    ]:
        path = links[number][0].partition("?")[0].lstrip("./")
        ids.append(xxh32_intdigest(path.encode(errors="replace")))
        kinds.append(BlockKind.FILING)
        words.append(0)
        of_links[number] = ids[-1]
    is_placed = [place != NO_BLOCK for place in blocks.of_links]
    link_ids, link_blocks = list(compress(form_ids, is_placed)), list(compress(of_links, is_placed))

    is_prose = list(map(is_, kinds, repeat(BlockKind.PROSE)))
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


def _joined(texts: list[str]) -> bytes:
    text = "\x1e".join(texts)
    if text.count("\x1e") >= len(texts):
        text = "\x1e".join(each.replace("\x1e", "") for each in texts)
    return text.encode(errors="replace")


def _a_byte_a_word(text: bytes) -> bytes:
    """As one number, all at once: a byte of a word is kept only if the one before it is none."""
    flags = text.translate(_IS_IN_WORD, _MARKS)
    number, ones = int.from_bytes(flags), int.from_bytes(b"\1" * len(flags))
    return (number ^ (number & number >> 8 & ones)).to_bytes(len(flags)).translate(None, b"\0")


def _sample(texts: list[bytes], ids: list[int]) -> tuple[list[int], list[int], int]:
    """The least hashes of the texts' shingles, the block of each, and a bound above them all.

    Two pages' samples have in common about the same share as their whole texts. The rare shingles
    have the lower half of the hashes, so that a long text needs no others.
    """
    # A shingle holds no line end, and so stays in its block.
    text = b"\n".join(texts).translate(_MARKED)
    rare, half = list(_RARE_SHINGLE.finditer(text)), ALL_HASHES // 2
    is_long = len(text) > _LONGEST_SHORT_TEXT and len(rare) > SAMPLE_SIZE // 4
    last = rare if is_long else list(_COMMON_SHINGLE.finditer(text))
    offset = 0 if is_long else half
    bound = offset + min(half, half * SAMPLE_SIZE // (len(last) or 1))
    kept = _hashed(last, offset, bound) | ({} if is_long else _hashed(rare, 0, bound))
    hashes = sorted(kept)
    ends = list(accumulate(map((1).__add__, map(len, texts))))
    places = map(bisect_right, repeat(ends), map(re.Match.start, map(kept.__getitem__, hashes)))
    return hashes, list(map(ids.__getitem__, places)), bound


def _hashed(shingles: list[re.Match[bytes]], offset: int, bound: int) -> dict[int, re.Match[bytes]]:
    numbers, most = map(xxh32_intdigest, map(re.Match.group, shingles)), 2 * (bound - offset)
    pairs = zip(numbers, shingles, strict=True)
    return {offset + (number >> 1): shingle for number, shingle in pairs if number < most}
