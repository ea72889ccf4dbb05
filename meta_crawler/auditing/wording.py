"""Fields and values as the author of a page knows them."""

from datetime import UTC, datetime
from functools import lru_cache
from itertools import takewhile
from os.path import commonprefix
from typing import Any

import orjson

_LONGEST_VALUE = 600
_CONTEXT = 60
_PREFIXES = {
    "open_graph": "og:",
    "twitter_card": "twitter:",
    "html_meta": "",
    "schema_org": "schema.org ",
    "meta": "meta ",
    "result": "merged ",
}
_TAGS = {
    "html_meta.title": "<title>",
    "html_meta.titles": "<title>",
    "html_meta.summary": "meta description",
    "html_meta.descriptions": "meta description",
    "html_meta.keywords": "meta keywords",
    "html_meta.author": "meta author",
    "html_meta.authors": "meta author",
    "html_meta.robots": "robots",
    "html_meta.language": "<html lang>",
    "html_meta.h1": "<h1>",
    "html_meta.canonicals": "canonical",
    "open_graph.summary": "og:description",
    "open_graph.canonical": "og:url",
    "open_graph.language": "og:locale",
    "open_graph.images.url": "og:image",
    "open_graph.images": "og:image",
    "open_graph.image_alt": "og:image:alt",
    "open_graph.image_width": "og:image:width",
    "open_graph.image_height": "og:image:height",
    "open_graph.videos": "og:video",
    "open_graph.author": "article:author",
    "open_graph.authors": "article:author",
    "open_graph.keywords": "article:tag",
    "open_graph.published": "article:published_time",
    "open_graph.modified": "article:modified_time",
    "twitter_card.summary": "twitter:description",
    "twitter_card.author": "twitter:creator",
    "twitter_card.image_alt": "twitter:image:alt",
    "schema_org.json_ld": "JSON-LD",
    "schema_org.microdata": "microdata",
    "schema_org.rdfa": "RDFa",
}
OPEN_GRAPH_TYPES = ("article", "book", "profile", "music", "video", "product")


@lru_cache(maxsize=1024)
def tag_of(field: str) -> str:
    """`og:url` for `open_graph.canonical`."""
    source, _, name = field.partition(".")
    if field in _TAGS or not name or source not in _PREFIXES:
        return _TAGS.get(field, field)
    if source in ("open_graph", "twitter_card"):
        name = name.replace("images.", "image.").replace(".", ":")
        if name.startswith(("og:", "twitter:")) or name.partition(":")[0] in OPEN_GRAPH_TYPES:
            return name
    if name.startswith("json_ld."):
        return name.replace("json_ld.", "JSON-LD ")
    return _PREFIXES[source] + name


def as_text(value: Any) -> str | None:
    """Any value of a record as one text, or None if it is empty."""
    if value is None:
        return None
    return (value if isinstance(value, str) else _spelt_out(value)) or None


def shortened(text: str, other: str = "") -> str:
    """At a readable length. If it is long, the part shown is where it differs from `other`."""
    if len(text) <= _LONGEST_VALUE and len(other) <= _LONGEST_VALUE:
        return text
    same = len(commonprefix([text, other]))  # noqa: RUF071
    start = same - _CONTEXT if same > _LONGEST_VALUE - _CONTEXT else 0
    end = start + _LONGEST_VALUE
    return f"{'…' if start else ''}{text[start:end]}{'…' if len(text) > end else ''}"


def _spelt_out(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spelt_out, value))
    if isinstance(value, dict) and "url" in value and "@type" not in value:
        return " ".join(str(value[key]) for key in ("language", "url") if key in value)
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def as_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def shared_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many words both lists begin with, and how many of the rest both end with."""
    start = _shared_length(old, new)
    return start, _shared_length(old[start:][::-1], new[start:][::-1])


def _shared_length(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))
