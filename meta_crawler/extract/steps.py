"""The steps that fill a record. `from_string` and the crawl's pipelines both run these."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

from meta_crawler.extract import content, html_meta, open_graph, schema_org, twitter_card
from meta_crawler.extract.document import Document
from meta_crawler.extract.merge import merge
from meta_crawler.extract.selectors import select_fields
from meta_crawler.extract.values import Cleaner
from meta_crawler.record import Record, SourceName

Step = Callable[[Document, Record], None]


def read_open_graph(document: Document, record: Record) -> None:
    with _reading(document, record, "open_graph") as cleaner:
        _store(record, "open_graph", open_graph.read(document, cleaner))


def read_twitter_card(document: Document, record: Record) -> None:
    with _reading(document, record, "twitter_card") as cleaner:
        _store(record, "twitter_card", twitter_card.read(document, cleaner))


def read_html_meta(document: Document, record: Record) -> None:
    with _reading(document, record, "html_meta") as cleaner:
        _store(record, "html_meta", html_meta.read(document, cleaner))


def read_schema_org(document: Document, record: Record) -> None:
    with _reading(document, record, "schema_org") as cleaner:
        _store(record, "schema_org", schema_org.read(document, cleaner))


def read_content(document: Document, record: Record) -> None:
    """Run it after the other sources: it derives only what they leave out."""
    with _reading(document, record, "content"):
        _store(record, "content", content.read(document, record["source"]))


def merge_sources(document: Document, record: Record) -> None:
    with _reading(document, record, None):
        merge(record)


def copy_requested(
    document: Document, record: Record, meta_types: Sequence[str], select: Mapping[str, str]
) -> None:
    """Fill `meta` and `selected`."""
    with _reading(document, record, None):
        for wanted in meta_types:
            pattern = wanted.lower()
            if "*" in pattern:
                matching = (name for name in document.meta if fnmatchcase(name, pattern))
                record["meta"].update({name: _one_or_all(document.meta[name]) for name in matching})
            else:
                record["meta"][wanted] = _one_or_all(document.meta.get(pattern, []))
        if select:
            matches = select_fields(document, select)
            record["selected"] = {name: _one_or_all(found) for name, found in matches.items()}


STEPS: tuple[Step, ...] = (
    read_open_graph,
    read_twitter_card,
    read_html_meta,
    read_schema_org,
    read_content,
    merge_sources,
)


def read_page(
    document: Document, record: Record, meta_types: Sequence[str], select: Mapping[str, str]
) -> None:
    for step in STEPS:
        step(document, record)
    copy_requested(document, record, meta_types, select)


@contextmanager
def _reading(document: Document, record: Record, source: SourceName | None) -> Iterator[Cleaner]:
    """Gather a step's notes. Its failure is one more note, and never costs the page."""
    cleaner = Cleaner(document, source)
    try:
        yield cleaner
    except Exception as error:
        cleaner.note("extractor_failed", None, ascii(error))
    record["notes"].extend(cleaner.notes)


def _store(record: Record, source: SourceName, found: Any) -> None:
    record["source"][source].update(found)


def _one_or_all(values: list[str]) -> str | list[str] | None:
    return list(values) if len(values) > 1 else next(iter(values), None)
