"""Read a record that an earlier release wrote. Keys are only ever added, so it lacks some."""

from typing import Any, cast

from meta_crawler.records.types import SCHEMA_VERSION, Record, blank_record

# For each schema, what it reads from the same page otherwise than the one before did, as paths in
# the record. Across that upgrade, a difference there is no change in the site.
REREAD_IN: dict[int, tuple[str, ...]] = {
    2: (
        *("content_type", "text", "embed", "result.icon", "result.video", "result.audio"),
        *("html_meta.icon", "html_meta.video", "html_meta.audio", "twitter_card.video"),
        *("twitter_card.audio", "schema_org.video", "schema_org.audio"),
        *("open_graph.image", "twitter_card.image", "html_meta.image", "schema_org.image"),
        *("html_meta.robots", "html_meta.site_name", "html_meta.published"),
        *("open_graph.author", "open_graph.authors", "twitter_card.authors"),
        *("html_meta.author", "html_meta.authors", "html_meta.modified"),
        *("open_graph.published", "open_graph.modified"),
        *("twitter_card.card", "schema_org"),
    ),
}


def migrated(stored: dict[str, Any]) -> Record:
    """With every key of today, the new ones unknown. `schema` still says what was written."""
    if stored["schema"] < SCHEMA_VERSION:
        _add_missing(stored, cast(dict[str, Any], blank_record()), levels=2)
    return cast(Record, stored)


def _add_missing(stored: dict[str, Any], blank: dict[str, Any], levels: int) -> None:
    for key, unknown in blank.items():
        known = stored.setdefault(key, unknown)
        if levels and known is not unknown and isinstance(unknown, dict) and type(known) is dict:
            _add_missing(known, unknown, levels - 1)
