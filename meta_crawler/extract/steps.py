"""The steps that fill a record. The crawl's pipelines run these."""

from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, Protocol

from meta_crawler.extract.document import Document
from meta_crawler.extract.merge import merge
from meta_crawler.extract.selectors import select_fields
from meta_crawler.extract.sources import html_meta, open_graph, twitter_card
from meta_crawler.extract.sources.schema_org import reader as schema_org
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.records.types import Record, SourceName

Step = Callable[[Document, Record], None]
Reader = Callable[[Document, Cleaner], Any]


class Requested(Protocol):
    """The options that change a page's record."""

    @property
    def meta_types(self) -> Sequence[str]: ...
    @property
    def select(self) -> Mapping[str, str]: ...
    @property
    def text(self) -> str | None: ...
    @property
    def text_from(self) -> str | None: ...


def fill_record(
    document: Document, record: Record, requested: Requested, *, whole: bool = True
) -> None:
    """Run every step; or, unless `whole`, those that read what the page declares."""
    read_open_graph(document, record)
    read_twitter_card(document, record)
    read_html_meta(document, record)
    read_schema_org(document, record)
    if whole:
        read_content(document, record, requested)
        merge_sources(document, record)
    copy_requested(document, record, requested)


def read_open_graph(document: Document, record: Record) -> None:
    store_source(document, record, "open_graph", open_graph.read)


def read_twitter_card(document: Document, record: Record) -> None:
    store_source(document, record, "twitter_card", twitter_card.read)


def read_html_meta(document: Document, record: Record) -> None:
    store_source(document, record, "html_meta", html_meta.read)


def read_schema_org(document: Document, record: Record) -> None:
    store_source(document, record, "schema_org", schema_org.read)


def read_content(document: Document, record: Record, requested: Requested) -> None:
    """Run it after the other sources: it derives only what they leave out."""
    # Slow to load, and an audit does without it.
    from meta_crawler.extract.content import reader as content

    def read(page: Document, cleaner: Cleaner) -> dict[str, Any]:
        selector = requested.text_from
        parts = page.tree.select(f":is({selector}):not(:is({selector}) *)") if selector else []
        if selector and not parts:
            cleaner.note("selector_missed", "text", selector)
        text_format = requested.text or ("plain" if selector else None)
        found = content.read(page, record["source"], text_format, parts)
        record["text"] = found.pop("text", None) or None
        record["sections"] = found.pop("sections", [])
        return found

    store_source(document, record, "content", read)


def merge_sources(document: Document, record: Record) -> None:
    merge(record)


def copy_requested(document: Document, record: Record, requested: Requested) -> None:
    """Fill `meta` and `selected`."""
    for wanted in requested.meta_types:
        pattern = wanted.lower()
        if "*" in pattern:
            matching = (name for name in document.meta if fnmatchcase(name, pattern))
            record["meta"].update({name: _one_or_all(document.meta[name]) for name in matching})
        else:
            record["meta"][wanted] = _one_or_all(document.meta.get(pattern, []))
    if select := requested.select:
        try:
            matches = select_fields(document, select)
        except ValueError as error:
            # An XPath may be valid and still fail on a page, as an unknown function does.
            matches = {name: [] for name in select}
            failure = Cleaner(document, None)
            failure.note("extractor_failed", "selected", str(error))
            record["notes"].extend(failure.notes)
        record["selected"] = {name: _one_or_all(found) for name, found in matches.items()}


def store_source(document: Document, record: Record, source: SourceName, read: Reader) -> None:
    """Store one source with its notes. Its failure is one more note, and never costs the page."""
    cleaner = Cleaner(document, source)
    try:
        record["source"][source].update(read(document, cleaner))
    except Exception as error:
        cleaner.note("extractor_failed", None, ascii(error))
    record["notes"].extend(cleaner.notes)


def _one_or_all(values: list[str]) -> str | list[str] | None:
    return list(values) if len(values) > 1 else next(iter(values), None)
