"""How large and how tangled a page may be. Each limit is far above real pages."""

import time

from turbohtml import IncrementalParser

from meta_crawler.errors import PageTooLargeError

MAX_PAGE_BYTES = 10 * 1024 * 1024
MAX_TAGS = 250_000
MAX_PARSE_SECONDS = 0.5
# How many values of one kind (keywords, icons, notes...) a record keeps.
MAX_VALUES = 1000
# How deeply structured data may nest, and how much of it may go to the slow JSON repairer.
MAX_DEPTH = 64
MAX_REPAIRED_LENGTH = 20_000

# Below either of these, even the worst nesting parses in under a second.
ALWAYS_READABLE_BYTES = 200_000
_ALWAYS_QUICK_TAGS = 15_000
_TRIAL_CHUNK = 8192


def enforce_limits(markup: bytes) -> None:
    """Raise PageTooLargeError for a page that would take too much time or memory."""
    if len(markup) > MAX_PAGE_BYTES:
        raise PageTooLargeError(f"the page is larger than {MAX_PAGE_BYTES // 2**20} MiB")
    if len(markup) <= ALWAYS_READABLE_BYTES:
        return
    tags = markup.count(b"<")
    if tags > MAX_TAGS:
        raise PageTooLargeError(f"the page is too complex: it has more than {MAX_TAGS:,} tags")
    if tags > _ALWAYS_QUICK_TAGS:
        _try_parsing(markup)


def _try_parsing(markup: bytes) -> None:
    """Misnested tags take quadratic time, and only a parse fed in pieces can be given up."""
    deadline = time.thread_time() + MAX_PARSE_SECONDS
    # Only the tags matter, and without its zero bytes UTF-16 spells them as ASCII does.
    skeleton = markup.replace(b"\0", b"")
    parser = IncrementalParser(encoding="windows-1252", positions=False)
    for start in range(0, len(skeleton), _TRIAL_CHUNK):
        parser.feed(skeleton[start : start + _TRIAL_CHUNK])
        if time.thread_time() > deadline:
            raise PageTooLargeError(
                f"the page is too complex: its tags take over {MAX_PARSE_SECONDS} s to parse"
            )
