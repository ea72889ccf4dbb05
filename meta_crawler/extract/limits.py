"""How large and how tangled a page may be. Each limit is far above real pages."""

import time
from typing import cast

from turbohtml import Document, IncrementalParser

from meta_crawler.errors import PageTooLargeError
from meta_crawler.patterns import pattern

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
# Where one of these is left open, the parser makes a copy of it in each block that follows.
# The look ahead passes over the commonest tags, which halves the time.
_FORMATTING = pattern(
    r"(?ai)<(/?+)(?!span|[adlp])"
    r"(?:[bisu]|big|code|em|font|nobr|small|strike|strong|tt)(?=[\s/>])"
)
_FEW_TAGS = 8000
# With more, even the parser's most copies leave fewer elements than bytes.
_FEWEST_BYTES_A_TAG = 20
_MOST_ELEMENTS_A_TAG = 2


def within_limits(markup: bytes) -> bytes:
    """The markup to parse, which lacks its bold and italics if they would multiply the page.

    Raises PageTooLargeError for a page that would still take too much time or memory.
    """
    tags = markup.count(b"<")
    if tags <= _FEW_TAGS and len(markup) <= MAX_PAGE_BYTES:
        return markup
    is_dense = tags > min(_ALWAYS_READABLE_TAGS, len(markup) // _FEWEST_BYTES_A_TAG)
    is_within = tags <= MAX_TAGS and len(markup) <= MAX_PAGE_BYTES
    if is_dense and is_within and _is_multiplied(text := markup.decode("latin-1")):
        # An empty element keeps the attributes, and every line in its place.
        markup = _FORMATTING.sub(r"<\1wbr", text).encode("latin-1")
    enforce_limits(markup)
    return markup


def enforce_limits(markup: bytes) -> None:
    """Raise PageTooLargeError for a page that would take too much time or memory."""
    if len(markup) > MAX_PAGE_BYTES:
        raise PageTooLargeError(f"the page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
    if len(markup) <= ALWAYS_READABLE_BYTES:
        return
    tags = markup.count(b"<")
    if tags < _ALWAYS_READABLE_TAGS:
        return
    if tags > MAX_TAGS:
        raise PageTooLargeError(f"the page is too complex: it has more than {MAX_TAGS:,} tags")
    if _is_tangled(markup, tags):
        raise PageTooLargeError("the page is too complex: too many of its tags are never closed")


def _is_multiplied(markup: str) -> bool:
    slashes = _FORMATTING.findall(markup)
    unclosed = len(slashes) - 2 * slashes.count("/")
    if unclosed <= _MOST_ELEMENTS_A_TAG:
        return False
    if unclosed > _BURIED_DEPTH:
        return True
    # Ever longer openings of the page show it before much has been copied.
    for share in (16, 4, 1):
        opening = markup[: len(markup) // share]
        tree, _ = _parse_for(_TRIAL_SECONDS[0], opening.encode("latin-1"))
        elements = cast(float, tree.xpath("count(//*)"))
        if elements > _MOST_ELEMENTS_A_TAG * opening.count("<") + _FEW_TAGS:
            return True
    return False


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
