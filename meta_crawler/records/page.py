"""A page as one plain value: all that is read from it, and no tree."""

from dataclasses import dataclass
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
    # The text of each block element, less that of the blocks within it.
    blocks: list[str]
    # For each of `links`, its place in `blocks`, or NO_BLOCK.
    link_blocks: list[int]
    words: int
    content_hash: int | None


def role_of(element: str, rel: str | None) -> str:
    """What a link is to its page: an anchor, an asset or a hint."""
    if element in ("a", "area", "frame"):
        return "anchor"
    is_hint = element == "link" and ASSET_RELATIONS.isdisjoint((rel or "").lower().split())
    return "hint" if is_hint else "asset"
