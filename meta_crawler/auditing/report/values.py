"""A page's values with the source of each, and the fields whose coverage the overview shows."""

from typing import Any, NamedTuple, get_args

from meta_crawler.auditing.report.texts import clipped, readable
from meta_crawler.auditing.wording import shortened
from meta_crawler.records.types import FIELDS, Record, SourceName

# A field's name, and what is said about it by whom. The value that counts comes first.
ValueRow = tuple[str, list[tuple[str, str]]]

_SOURCE_NAMES = {
    "open_graph": "Open Graph",
    "twitter_card": "Twitter Card",
    "html_meta": "HTML",
    "schema_org": "schema.org",
    "content": "Page content",
}
# What only one source has, and the merged result does not.
_UNMERGED = {
    "Main heading": ("html_meta", "h1"),
    "Robots": ("html_meta", "robots"),
    "hreflang": ("html_meta", "hreflang"),
    "twitter:card": ("twitter_card", "card"),
}
_SHOWN_IF_EMPTY = {"Title", "Summary", "Image", "Language", "Canonical", *_UNMERGED}
_LONGEST_LIST = 4000


class Measure(NamedTuple):
    """A page has it if any of these (source, field) pairs has a value."""

    group: str
    label: str
    places: list[tuple[str, str]]

    @property
    def filter(self) -> str:
        return f"lacks:{self.label.lower().replace(' ', '-')}"


def _declared(field: str) -> list[tuple[str, str]]:
    return [(source, field) for source in get_args(SourceName) if source != "content"]


MEASURES = (
    Measure("Search", "Title", [("html_meta", "titles")]),
    Measure("Search", "Description", [("html_meta", "descriptions")]),
    Measure("Search", "Canonical URL", [("html_meta", "canonical")]),
    Measure("Search", "Main heading", [("html_meta", "h1")]),
    Measure("Search", "Language", [("html_meta", "language")]),
    Measure("Search", "Favicon", [("html_meta", "favicon")]),
    Measure("Sharing", "og:title", [("open_graph", "title")]),
    Measure("Sharing", "og:description", [("open_graph", "summary")]),
    Measure("Sharing", "og:image", [("open_graph", "image")]),
    Measure("Sharing", "og:url", [("open_graph", "canonical")]),
    Measure("Sharing", "og:type", [("open_graph", "type")]),
    Measure("Sharing", "twitter:card", [("twitter_card", "card")]),
    Measure("Optional", "Site name", _declared("site_name")),
    Measure("Optional", "Author", _declared("author")),
    Measure("Optional", "Date published", _declared("published")),
    Measure("Optional", "Keywords", _declared("keywords")),
    Measure("Optional", "Feed", _declared("feed")),
    Measure(
        "Optional", "Structured data", [("schema_org", f) for f in ("json_ld", "microdata", "rdfa")]
    ),
)


def lacked_by(record: Record) -> list[Measure]:
    sources: Any = record["source"]
    return [
        measure
        for measure in MEASURES
        if not any(sources[source][field] for source, field in measure.places)
    ]


def value_rows(record: Record) -> list[ValueRow]:
    sources: Any = record["source"]
    rows = [_merged_row(record, field) for field in FIELDS]
    for name, (source, field) in _UNMERGED.items():
        value = sources[source][field]
        rows.append((name, [(_SOURCE_NAMES[source], _as_text(value))] if value else []))
    return [(name, said) for name, said in rows if said or name in _SHOWN_IF_EMPTY]


def _merged_row(record: Any, field: str) -> ValueRow:
    merged, said = record["result"][field], []
    if merged:
        said.append((_SOURCE_NAMES.get(record["origin"][field], ""), _as_text(merged)))
        for source, name in _SOURCE_NAMES.items():
            value = record["source"][source].get(field)
            # Open Graph has a `video` and an `audio` of its own, in other shapes.
            if value and value != merged and type(value) is type(merged):
                said.append((name, _as_text(value)))
    return field.replace("_", " ").capitalize(), said


def _as_text(value: str | list[Any]) -> str:
    if isinstance(value, str):
        return shortened(readable(value))
    if isinstance(value[0], str):
        return shortened(", ".join(value))
    lines = (f"{link['language']} {readable(link['url'])}" for link in value)
    return clipped("\n".join(lines), _LONGEST_LIST)
