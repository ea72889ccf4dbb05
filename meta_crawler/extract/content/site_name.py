"""The site's name, where no tag gives it: what the page's title adds to its heading."""

import re

from meta_crawler.extract.values.text import squash
from meta_crawler.extract.values.titles import Site, segments
from meta_crawler.patterns import pattern

_WEAK_BREAK = pattern(r" ?: | \(|\)$")
# Such as "Page 2", "Part 3 of 4" or a date; but not "Channel 4".
_NUMBERING = pattern(
    r"[\W\d]*|(?:page|seite|página|pagina|strona|part|teil|vol|no|episode|folge)\.? \d.*|.*\d{4}",
    re.IGNORECASE,
)
_LONGEST_NAME = 60
_MOST_WORDS = 7


def find_site_name(title: str, headline: str | None, site: Site) -> str | None:
    """`headline` is the page's heading or social title, if it has one."""
    parts = [part for part in map(str.strip, segments(title)) if part]
    pieces = [piece for part in parts for piece in (part, *_WEAK_BREAK.split(part)) if piece]
    if named := next(filter(site.is_named, reversed(pieces)), None):
        return named
    own = squash(headline or "")
    others = [part for part in parts if _may_be_name(part) and squash(part) not in own]
    if len(parts) < 2 or not others:
        return None
    if mentioned := next(filter(site.is_mentioned, reversed(others)), None):
        return mentioned
    whole = squash(title)
    if own and whole.endswith(own):
        return others[0] if others[0] == parts[0] else None
    # A dash may be the headline's own, unless the heading ends before it.
    is_set_off = (own and own in whole) or title.endswith((f"| {parts[-1]}", f"｜{parts[-1]}"))
    is_subtitle = parts[-1][0].islower() and " " in parts[-1]
    is_longer = not own and len(parts[-1]) > 2 * len(parts[0]) + 10
    return (
        parts[-1]
        if is_set_off and others[-1] == parts[-1] and not (is_subtitle or is_longer)
        else None
    )


def _may_be_name(text: str) -> bool:
    is_short = len(text) <= _LONGEST_NAME and len(text.split()) <= _MOST_WORDS
    return is_short and not (text.endswith("?") or _NUMBERING.fullmatch(text))
