"""The parts of a URL that differ on each visit, and do not change what it names."""

import re

# These are written for both Python and DuckDB. What the first group matches is kept.
PATTERNS = (
    # The query of a static file.
    r"(?i)(\.(?:css|m?js|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|webmanifest))\?[^#\s\"]*",
    # A parameter that is named for the purpose.
    r"(?i)([?&](?:_|cb|ver|rand|random|rnd|nocache|cache_?bust(?:er)?)=)[\w.-]+",
    # The time of the visit: in Unix seconds or milliseconds, in digits alone, or as in ISO 8601.
    r"([?=]|%3D)(?:(?:1[6-9]|2[0-4])\d{8}(?:\d{3})?(?:\.\d+)?|20\d{12}"
    r"|20\d\d-\d\d-\d\d(?:T|%20|\+)\d\d(?:(?::|%3A)\d\d){1,2}(?:\.\d+)?Z?)\b",
)
_COMPILED = tuple(map(re.compile, PATTERNS))


def without_cache_busters(text: str) -> str:
    """A URL, or a text with URLs in it, in a form for comparing and not for requesting."""
    for pattern in _COMPILED if "?" in text else ():
        text = pattern.sub(r"\1", text)
    return text
