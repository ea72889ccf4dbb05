"""Every step, with the one that reads the content. That is slow to load, and an audit skips it."""

from typing import Any

from meta_crawler.extract import steps
from meta_crawler.extract.content import reader as content
from meta_crawler.extract.document import Document
from meta_crawler.extract.steps import Requested
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.records.types import Record


def read_content(document: Document, record: Record, requested: Requested) -> None:
    """Run it after the other sources: it derives only what they leave out."""

    def read(page: Document, _: Cleaner) -> dict[str, Any]:
        found = content.read(page, record["source"], requested.text)
        record["text"] = found.pop("text", None)
        return found

    steps.store_source(document, record, "content", read)


def read_page(document: Document, record: Record, requested: Requested) -> None:
    steps.read_open_graph(document, record)
    steps.read_twitter_card(document, record)
    steps.read_html_meta(document, record)
    steps.read_schema_org(document, record)
    read_content(document, record, requested)
    steps.merge_sources(document, record)
    steps.copy_requested(document, record, requested)
