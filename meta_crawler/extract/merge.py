"""Choose each field of the result from the sources."""

from typing import Any

from meta_crawler.extract.document import Document
from meta_crawler.extract.titles import Site
from meta_crawler.record import Record, SourceName, Sources

# The order that users are promised.
_DECLARED_FIRST: tuple[SourceName, ...] = (
    *("open_graph", "twitter_card", "html_meta", "schema_org", "content"),
)
PRIORITY: dict[str, tuple[SourceName, ...]] = {
    **dict.fromkeys(
        ("title", "summary", "image", "author", "language", "feed", "favicon", "keywords"),
        _DECLARED_FIRST,
    ),
    "headline": ("content", "schema_org", "open_graph", "twitter_card", "html_meta"),
    "authors": ("schema_org", "open_graph", "html_meta", "twitter_card", "content"),
    "published": ("open_graph", "schema_org", "html_meta", "content"),
    "modified": ("open_graph", "schema_org", "html_meta", "content"),
    "site_name": ("open_graph", "schema_org", "html_meta"),
    "canonical": ("html_meta", "open_graph", "twitter_card", "schema_org"),
    "type": ("open_graph", "schema_org"),
}


def first_value(sources: Sources, field: str) -> Any:
    by_name: Any = sources
    return next(filter(None, (by_name[name][field] for name in PRIORITY[field])), None)


def site_of(document: Document, sources: Sources) -> Site:
    return Site((sources[name]["site_name"] for name in PRIORITY["site_name"]), document.url)


def merge(document: Document, record: Record) -> None:
    sources: Any = record["source"]
    result: Any = record["result"]
    origin = record["origin"]
    site = site_of(document, sources)
    for name in _DECLARED_FIRST[:-1]:
        if title := sources[name]["title"]:
            sources[name]["headline"] = site.without_name(title)
    for field, order in PRIORITY.items():
        for name in order:
            if value := sources[name][field]:
                result[field], origin[field] = value, name
                break
