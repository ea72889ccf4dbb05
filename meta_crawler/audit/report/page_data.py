"""What the report knows about each page, packed for data.js to unpack."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple, get_args

from meta_crawler.audit.sections import Section
from meta_crawler.audit.wording import as_text
from meta_crawler.records.types import Fields, Record, SourceName

_FIELDS = tuple(Fields.__annotations__)
_SOURCES: tuple[str, ...] = get_args(SourceName)
# A shortened URL would be no use to a preview.
_URL_FIELDS = ("image", "favicon")


class Measure(NamedTuple):
    """A page has it if any of these (source, field) pairs has a value."""

    group: str
    label: str
    places: list[tuple[str, str]]


def _declared(field: str) -> list[tuple[str, str]]:
    return [(source, field) for source in _SOURCES if source != "content"]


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


class PageData:
    """Each text is stored once and named by its number, because pages repeat so much."""

    def __init__(self, pages: Iterable[tuple[str, Record]], sections: list[Section]) -> None:
        self._sections = sections
        self._texts: defaultdict[str | None, int] = defaultdict(count(1).__next__, {None: 0})
        self.counts = [0] * len(MEASURES)
        self._rows = [self._row(url, record) for url, record in pages]
        self.numbers = {row["url"]: number for number, row in enumerate(self._rows)}
        for place, section in enumerate(sections):
            for page, *texts, _, _ in section.entries():
                if page in self.numbers:
                    entry = [place, *map(self._text, texts)]
                    self._rows[self.numbers[page]]["entries"].append(entry)

    def packed(self) -> dict[str, Any]:
        return {
            "fields": _FIELDS,
            "sources": _SOURCES,
            "sections": [
                {"tone": s.tone, "badge": s.badge, "title": s.title, "fix": s.rule and s.rule.fix}
                for s in self._sections
            ],
            "texts": list(self._texts),
            "pages": self._rows,
        }

    def _text(self, value: Any) -> int:
        return self._texts[as_text(value)] if value else 0

    def _row(self, url: str, page: Record) -> dict[str, Any]:
        values: dict[str, Any] = {**page, **page["source"]}
        lacks = 0
        for place, measure in enumerate(MEASURES if page["error"] is None else ()):
            if any(values[source].get(field) for source, field in measure.places):
                self.counts[place] += 1
            else:
                lacks |= 1 << place
        return {
            "url": url,
            "status": page["status"],
            "error": self._text(page["error"]),
            "card": self._text(values["twitter_card"].get("card")),
            "lacks": lacks,
            "values": [self._field(field, values) for field in _FIELDS],
            "entries": [],
        }

    def _field(self, field: str, values: dict[str, Any]) -> list[int]:
        """The origin, the merged value, then each source's; empty ones at the end left off."""
        said = [values[part].get(field) for part in ("origin", "result", *_SOURCES)]
        while said and not said[-1]:
            said.pop()
        if field in _URL_FIELDS:
            return [self._texts[str(value)] if value else 0 for value in said]
        return [self._text(value) for value in said]
