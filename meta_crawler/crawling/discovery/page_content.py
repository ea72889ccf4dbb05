"""What the trap guard keeps of a parsed page until the page is judged."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, Self

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources import robots
from meta_crawler.net.families import list_of
from meta_crawler.net.urls import page_key, without_pairs

_MEDIA = ("img", "source", "video", "audio", "iframe")
_MEDIA_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "data-srcset", "src", "srcset")
_BACKGROUND = re.compile(r"url\(([^)]{1,500})\)")
# The rest of a picture's query is likely a counter's or a cache buster.
_is_noise = re.compile(r"(?!id=\d+$|.*\.(?:jpe?g|png|gif|webp|avif))", re.IGNORECASE).match


class PageContent(NamedTuple):
    """`text` has a line for each run of text. The last two are for a hidden list's later pages."""

    is_noindex: bool
    names_another_canonical: bool
    text: str = ""
    headline: str = ""
    media: tuple[str, ...] = ()
    # The keys of its list's first page, and of the pages that it links to.
    first_page: str | None = None
    items: tuple[str, ...] = ()

    @classmethod
    def of(cls, document: Document, with_text: bool = True, referrer: str | None = None) -> Self:
        key = page_key(document.url or "")
        is_noindex = bool(robots.noindex_of(document))
        canonicals = document.links(frozenset({"canonical"}))
        canonical = document.resolve(canonicals[0].href) if canonicals else None
        is_copy = canonical is not None and _defers(key, page_key(canonical))
        if not with_text:
            return cls(is_noindex, is_copy)
        first_page = (
            list_of(key, page_key(referrer)) if referrer and (is_noindex or is_copy) else None
        )
        linked = map(document.resolve, document.page_links.followed() if first_page else ())
        return cls(
            is_noindex,
            is_copy,
            "\n".join([*document.tree.stripped_strings, *document.meta.get("description", ())]),
            " ".join([*document.titles[:1], *(text for _, text in document.h1[:1])]),
            tuple(
                without_pairs(url, _is_noise) for url in _media(document) if "data:" not in url[:6]
            ),
            first_page,
            tuple(page_key(url) for url in linked if url),
        )


def _media(document: Document) -> Iterator[str]:
    # A bare tag name is found without a pass over the tree.
    for tag in chain.from_iterable(map(document.tree.select, _MEDIA)):
        yield next(filter(None, map(tag.attr, _MEDIA_ATTRIBUTES)), "")
    for tag in document.tree.select('[style*="url("]'):
        yield from _BACKGROUND.findall(tag.attr("style") or "")


def _defers(key: str, canonical: str) -> bool:
    """Whether the page names another as canonical, and means it."""
    site, _, rest = key.partition("/")
    named_site, _, named = canonical.partition("/")
    if named.rstrip("/").lower() == rest.rstrip("/").lower():
        return False
    # By mistake, whole sites name their home page or a page of another host.
    return "?" in rest or (site == named_site and bool(named))
