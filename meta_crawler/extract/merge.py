"""Choose each field of the result from the sources."""

from typing import Any

from meta_crawler.record import Record, SourceName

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


def merge(record: Record) -> None:
    sources: Any = record["source"]
    result: Any = record["result"]
    origin = record["origin"]
    for field, order in PRIORITY.items():
        for name in order:
            if value := sources[name][field]:
                result[field], origin[field] = value, name
                break
