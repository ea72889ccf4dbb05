"""How large and how tangled a page may be. Each limit is far above real pages."""

import time
from typing import cast

from turbohtml import Document, IncrementalParser

from meta_crawler.errors import PageTooLargeError

MAX_PAGE_BYTES = 10 * 1024 * 1024
MAX_TAGS = 250_000
# Each tag may cost the parser a step for each element that is open.
MAX_TAGS_TIMES_BURIED = 1_000_000_000
# How many values of one kind (keywords, icons, notes...) a record keeps.
MAX_VALUES = 1000
# How deeply structured data may nest, and how much of it may go to the slow JSON repairer.
MAX_DEPTH = 64
MAX_REPAIRED_LENGTH = 20_000

# A page below either of these is within the limits, however it nests.
ALWAYS_READABLE_BYTES = 200_000
_ALWAYS_READABLE_TAGS = 30_000
# Elements this deep are buried. Just past it the parser, like a browser, nests them no further.
_BURIED_DEPTH = 500
_TRIAL_CHUNK = 256
# In CPU seconds: when to look at a slow parse, and when to give up one that nothing explains.
_TRIAL_SECONDS = (0.3, 10)


def enforce_limits(markup: bytes) -> None:
    """Raise PageTooLargeError for a page that would take too much time or memory."""
    if len(markup) > MAX_PAGE_BYTES:
        raise PageTooLargeError(f"the page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
    if len(markup) <= ALWAYS_READABLE_BYTES:
        return
    # Replacing so many leaves none in most pages, and is twice as quick as counting.
    if b"<" not in markup.replace(b"<", b" ", _ALWAYS_READABLE_TAGS):
        return
    tags = markup.count(b"<")
    if tags > MAX_TAGS:
        raise PageTooLargeError(f"the page is too complex: it has more than {MAX_TAGS:,} tags")
    if _is_tangled(markup, tags):
        raise PageTooLargeError("the page is too complex: too many of its tags are never closed")


def _is_tangled(markup: bytes, tags: int) -> bool:
    """Misnested tags take quadratic time, and only a parse fed in pieces can be given up.

    What is buried in the start of a page is buried in the whole. So the clock only says when to
    look, and a busy machine comes to the same answer.
    """
    # Only the tags matter, and without its zero bytes UTF-16 spells them as ASCII does.
    # A template would hide what it holds from the count.
    skeleton = markup.replace(b"\0", b"").lower().replace(b"template", b"object")
    for seconds in _TRIAL_SECONDS:
        tree, is_whole = _parse_for(seconds, skeleton)
        if tags * _count_buried(tree) > MAX_TAGS_TIMES_BURIED:
            return True
        if is_whole:
            return False
    return True


def _parse_for(seconds: float, markup: bytes) -> tuple[Document, bool]:
    deadline = time.thread_time() + seconds
    parser = IncrementalParser(encoding="windows-1252", positions=False)
    for start in range(0, len(markup), _TRIAL_CHUNK):
        parser.feed(markup[start : start + _TRIAL_CHUNK])
        if time.thread_time() > deadline:
            return parser.close(), False
    return parser.close(), True


def _count_buried(tree: Document) -> int:
    return int(cast(float, tree.xpath(f"count({'/*' * (_BURIED_DEPTH - 1)}/descendant::*)")))
