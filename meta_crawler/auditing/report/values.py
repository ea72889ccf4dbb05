"""A page's values with the source of each, and the fields whose coverage the overview shows."""

from typing import Any, NamedTuple, get_args

from meta_crawler.auditing.report.texts import readable
from meta_crawler.auditing.report.written import Written, as_written, notes_on
from meta_crawler.auditing.wording import shortened
from meta_crawler.records.types import FIELDS, Record, SourceName
from meta_crawler.terminal.messages import clipped

# An origin, what it says as it is written, and what is wrong with that.
Said = tuple[str, str, str | None]
# A field's name, and what is said about it. The value that counts comes first.
ValueRow = tuple[str, list[Said]]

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
# The first record schema with `from_headers`.
_KNOWS_HEADERS = 3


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
        rows.append((name, _said_by(record, source, field, sources[source][field])))
    return [(name, said) for name, said in rows if said or name in _SHOWN_IF_EMPTY]


def _merged_row(record: Any, field: str) -> ValueRow:
    merged, origin = record["result"][field], record["origin"][field]
    said = _said_by(record, origin, field, merged) if merged else []
    others, noted = [], {note["source"] for note in record["notes"]}
    for source in FIELDS[field].sources:
        value = record["source"][source].get(field)
        if (value and value != merged) or (source in noted and source != origin):
            others += [
                each
                for each in _said_by(record, source, field, value)
                if each[2] or value != merged
            ]
    # A tag that is of no use is still what the page has, rather than our guess from its content.
    is_guess = origin == "content" and FIELDS[field].sources[0] != "content"
    return field.replace("_", " ").capitalize(), others + said if is_guess else said + others


def _said_by(record: Record, source: str, field: str, value: Any) -> list[Said]:
    """One entry, or two if some of the values are from HTTP headers."""
    name = _SOURCE_NAMES.get(source, "")
    by_origin: dict[str, list[Written]] = {}
    if field == "headline" and source != "content" and notes_on(record, source, "title"):
        # It is cut from the repaired title, which the page does not have.
        return []
    if source == "html_meta" and field == "robots" and record["schema"] < _KNOWS_HEADERS:
        name = "HTML or header"
    sources: Any = record["source"]
    in_headers = sources.get(source, {}).get("from_headers", {}).get(field, ())
    items: list[Any] = value if value and isinstance(value, list) else [value or None]
    for item in items:
        url = item["url"] if isinstance(item, dict) else item
        text = f"{item['language']} {url}" if isinstance(item, dict) else item
        if written := as_written(record, source, field, text):
            origin = "HTTP header" if url in in_headers else name
            by_origin.setdefault(origin, []).append(written)
    return [
        (origin, _as_text(field, some), next(filter(None, (each.flaw for each in some)), None))
        for origin, some in by_origin.items()
    ]


def _as_text(field: str, values: list[Written]) -> str:
    texts = [readable(each.text) for each in values]
    if field == "hreflang":
        return clipped("\n".join(texts), _LONGEST_LIST)
    return shortened(", ".join(texts))
