"""Take the site's name off a title."""

from collections.abc import Iterable
from functools import lru_cache

from meta_crawler.extract.values.text import squash
from meta_crawler.patterns import pattern

_SEPARATOR = pattern(
    r"( (?:(?:[-–—·•»«›‹>~/*+]|::|//|--|>>) |[|｜] ?)|\| ?|｜ ?"
    r"|_(?<=[^\x00-ɏ].)(?=[^\x00-ɏ])|-(?<=[^\x00-ɏ].)(?=[^\x00-ɏ]))"
)
_SECTION_BREAK = pattern(r"[|｜]| :: | » ")
_SUBDOMAINS = frozenset({"www", "m", "co", "com", "org"})
_SHORTEST_PARTIAL_NAME = 4


def segments(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]


class Site:
    """The names that a site goes by: those it declares, and its host's."""

    def __init__(self, names: Iterable[str], host: str | None) -> None:
        declared = {part for name in names for part in (name, segments(name)[0])}
        labels = host.split(".") if host else []
        own = [label for label in labels[:-1] if label not in _SUBDOMAINS]
        hosts = [*own, *(label + labels[-1] for label in own), "".join(labels)]
        self._declared = set(map(_plain, declared))
        self._names = {*self._declared, *map(_plain_host, hosts)} - {""}
        # Spaces and marks make a name longer than its plain form, but not this much longer.
        self._longest = 2 * max(map(len, self._names), default=0) + 8

    def is_named(self, text: str) -> bool:
        """Whether a text is the site's name and nothing more."""
        return len(text) <= self._longest and _plain(text) in self._names

    def is_declared_as(self, text: str) -> bool:
        """Whether a tag gives this as the site's name. A host may be named after a person."""
        return _plain(text) in self._declared

    def is_mentioned(self, text: str) -> bool:
        """Whether a text is mostly the site's name, is its start or end, or spells it out."""
        plain = _plain(text)
        for name in self._names:
            if name in plain:
                is_most = len(name) >= _SHORTEST_PARTIAL_NAME and len(plain) <= 2 * len(name) + 8
                if is_most or name == plain:
                    return True
            elif len(plain) >= _SHORTEST_PARTIAL_NAME and (
                name.startswith(plain) or name.endswith(plain)
            ):
                return True
        return "".join([word[0] for word in text.lower().split()]) in self._names

    def without_name(self, title: str) -> str:
        """A dash may be the headline's own, so it ends one only before the site's name."""
        return _without_name(self, title)


@lru_cache(maxsize=8)
def _without_name(site: Site, title: str) -> str:
    parts = _SEPARATOR.split(title)
    if len(parts) == 1 and ": " not in title:
        return title
    is_prefixed = len(parts) == 3 and "|" in parts[1] and len(parts[0]) < len(parts[2])
    is_prefixed = is_prefixed and site.is_mentioned(parts[0]) and not site.is_mentioned(parts[2])
    if is_prefixed or (len(parts) > 1 and site.is_named(parts[0])):
        parts = parts[2:]
    for index in range(2, len(parts), 2):
        is_last = index == len(parts) - 1
        if site.is_named(parts[index]) or (is_last and site.is_mentioned(parts[index])):
            parts = parts[: index - 1]
            break
    rest = "".join(parts)
    head, colon, tail = rest.partition(": ")
    if colon and site.is_named(head):
        rest = tail
    sections = _SECTION_BREAK.split(rest)
    longest = max(sections, key=len)
    return (sections[0] if 2 * len(sections[0]) >= len(longest) else longest).strip() or title


@lru_cache(maxsize=64)
def site_called(names: tuple[str, ...], host: str | None) -> Site:
    return Site(names, host)


_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "é": "e", "è": "e", "á": "a", "í": "i", "ó": "o"}


@lru_cache(maxsize=64)
def _plain(name: str) -> str:
    """A name as a host would spell it."""
    plain = squash(name)
    if not plain.isascii():
        for letter, spelling in _SPELT_OUT.items():
            plain = plain.replace(letter, spelling)
    return _plain_host(plain)


def _plain_host(label: str) -> str:
    return label.replace("-", "").removeprefix("www").removeprefix("the")
