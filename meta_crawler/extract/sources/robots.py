"""The robots directives that bind search engines: those for all, for Googlebot and for Bingbot."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache

from meta_crawler.extract.document import Document
from meta_crawler.extract.values.dates import read_date
from meta_crawler.extract.values.text import distinct, tidy
from meta_crawler.net.headers import Headers
from meta_crawler.patterns import pattern
from meta_crawler.records.indexing import HIDING_DIRECTIVES

_ROBOTS = ("robots", "googlebot", "bingbot")
GOOGLEBOT = ("robots", "googlebot")
_DIRECTIVE = pattern(r"unavailable_after\s*:\s*(?:\w{3,9},)?[^,]*|[\w-]+(?:\s*:\s*-?[\w]+)?")
# In a header, "otherbot:" addresses what follows it to that robot alone.
_ADDRESSEE = pattern(r"(?:^|,)\s*+(?!max-|unavailable_after)([a-z][\w.-]*+|\*)\s*+:")


def directives(document: Document) -> list[str]:
    return directives_for(_ROBOTS, document.meta, document.headers)


def directives_for_all(document: Document) -> list[str]:
    return directives_for(("robots",), document.meta, document.headers)


def header_directives(headers: Headers) -> list[str]:
    return directives_for(_ROBOTS, {}, headers)


def noindex_of(document: Document) -> str | None:
    """The directive that hides the page from Google, which runs no script after a noindex."""
    as_sent = document.sent_meta and hiding_directive(document.sent_meta, document.headers)
    return as_sent or hiding_directive(document.meta, document.headers)


def hiding_directive(meta: Mapping[str, list[str]], headers: Headers) -> str | None:
    found = directives_for(GOOGLEBOT, meta, headers)
    return next((each for each in found if each in HIDING_DIRECTIVES or _has_expired(each)), None)


def _has_expired(directive: str) -> bool:
    name, _, written = directive.partition(":")
    last_day = name == "unavailable_after" and read_date(written.upper(), "en")
    return bool(last_day and last_day[:10] < datetime.now(UTC).date().isoformat())


def directives_for(
    robots: tuple[str, ...], meta: Mapping[str, list[str]], headers: Headers
) -> list[str]:
    written = [value for name in robots for value in meta.get(name, ())]
    for header in headers.all("x-robots-tag"):
        for_all, *rest = _ADDRESSEE.split(header.lower())
        addressed = zip(rest[::2], rest[1::2], strict=True)
        written += [for_all, *(text for robot, text in addressed if robot in (*robots, "*"))]
    return list(_parsed(",".join(written))) if written else []


@lru_cache(maxsize=16)
def _parsed(written: str) -> list[str]:
    """Most pages say the same."""
    return distinct(
        ":".join(map(str.strip, directive.split(":", 1)))
        for directive in _DIRECTIVE.findall(tidy(written.lower()))
    )
