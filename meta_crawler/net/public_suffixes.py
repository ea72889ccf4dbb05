"""The public suffix list: the domains, such as co.uk and github.io, that strangers share."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract


@lru_cache(maxsize=1024)
def is_public_suffix(domain: str) -> bool:
    return not _splitter()(domain).domain


@cache
def _splitter() -> "TLDExtract":
    """On the list that comes with the library, so it downloads and writes nothing."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
