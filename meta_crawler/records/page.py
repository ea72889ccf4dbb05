"""A page as one plain value: all that is read from it, and no tree."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from meta_crawler.records.types import Record

# The href, text and rel as they stand in the page, and the kind of element. A plain tuple, as a
# site has millions.
WrittenLink = tuple[str, str | None, str | None, str]

ASSET_RELATIONS = frozenset(
    {"stylesheet", "icon", "apple-touch-icon", "mask-icon", "manifest", "preload", "modulepreload"}
)
NO_BLOCK = -1


class Canonical(NamedTuple):
    """`place` is head, body or header. `ignored` says why Google ignores it, if it does."""

    url: str
    href: str | None = None
    place: str | None = None
    ignored: str | None = None


class BlockKind(IntEnum):
    """The numbers are stored in site files."""

    PROSE = 0
    # A line such as "Posted on 3 May 2026".
    DATE = 1
    # Little else than links: in general, in a list or table, and to tags, authors and neighbours.
    LINKS = 2
    ENTRY = 3
    FILING = 4
    # Part of an excerpt or card that stands for another page.
    TEASER = 5
    # A menu, form or footer inside the main element.
    ASIDE = 6
    # These have no words. A feature is a player, a form, a telephone number or an email address.
    PICTURE = 7
    FEATURE = 8


class Blocks(NamedTuple):
    """The text of each block element, less that of the blocks within it. Wordless kinds are last.

    `of_links` has a block's place, or NO_BLOCK, for each of the anchors that the links begin with.
    """

    texts: list[str]
    kinds: list[BlockKind]
    of_links: list[int]


@dataclass(slots=True)
class Page:
    record: Record
    # What its links are relative to, and the encoding of their queries.
    base_url: str
    encoding: str
    content_type: str | None
    size: int
    # For Googlebot.
    noindex: bool
    canonicals: list[Canonical]
    hreflang_in_body: list[str]
    # Whether its Content-Security-Policy has upgrade-insecure-requests.
    upgrades_requests: bool
    # The delay and target of its meta refresh.
    refresh: tuple[float, str] | None
    links: list[WrittenLink]
    # What a fragment may name.
    ids: list[str]
    blocks: Blocks


def role_of(element: str, rel: str | None) -> str:
    """What a link is to its page: an anchor, an asset or a hint."""
    if element in ("a", "area", "frame"):
        return "anchor"
    is_hint = element == "link" and ASSET_RELATIONS.isdisjoint((rel or "").lower().split())
    return "hint" if is_hint else "asset"
