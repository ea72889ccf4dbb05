"""The robots directives that bind search engines: those for all, for Googlebot and for Bingbot."""

import re

from meta_crawler.extract.document import Document
from meta_crawler.extract.values.text import distinct, tidy

_ROBOTS = ("robots", "googlebot", "bingbot")
_DIRECTIVE = re.compile(r"unavailable_after\s*:\s*(?:\w{3,9},)?[^,]*|[\w-]+(?:\s*:\s*-?[\w]+)?")
# In a header, "otherbot:" addresses what follows it to that robot alone.
_ADDRESSEE = re.compile(r"(?:^|,)\s*+(?!max-|unavailable_after)([a-z][\w.-]*+|\*)\s*+:")


def directives(document: Document) -> list[str]:
    written = [value for name in _ROBOTS for value in document.meta.get(name, ())]
    for header in document.headers.all("x-robots-tag"):
        for_all, *rest = _ADDRESSEE.split(header.lower())
        addressed = zip(rest[::2], rest[1::2], strict=True)
        written += [for_all, *(text for robot, text in addressed if robot in (*_ROBOTS, "*"))]
    if not written:
        return []
    return distinct(
        ":".join(map(str.strip, directive.split(":", 1)))
        for directive in _DIRECTIVE.findall(tidy(",".join(written).lower()))
    )
