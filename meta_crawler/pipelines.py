"""Each pipeline runs one of the steps that `from_string` runs. Other kinds of item pass through."""

from typing import Any, ClassVar, cast

from meta_crawler.crawling.context import Component
from meta_crawler.extract import steps
from meta_crawler.extract.document import Document
from meta_crawler.items import MetaItem, current_page, is_record
from meta_crawler.records.types import Record


class TrackPagePipeline(Component):
    """It comes first, so that any pipeline after it may return a copy of the item."""

    def process_item(self, item: Any) -> Any:
        current_page.set(item if isinstance(item, MetaItem) else None)
        return item


class StepPipeline(Component):
    step: ClassVar[steps.Step]

    def process_item(self, item: Any) -> Any:
        page = current_page.get()
        if page is not None and page.document and (item is page or is_record(item)):
            self.fill(page.document, cast(Record, item))
        return item

    def fill(self, document: Document, record: Record) -> None:
        type(self).step(document, record)


class OpenGraphPipeline(StepPipeline):
    step = steps.read_open_graph


class TwitterCardPipeline(StepPipeline):
    step = steps.read_twitter_card


class HtmlMetaPipeline(StepPipeline):
    step = steps.read_html_meta


class SchemaOrgPipeline(StepPipeline):
    step = steps.read_schema_org


class ContentPipeline(StepPipeline):
    def fill(self, document: Document, record: Record) -> None:
        steps.read_content(document, record, self.crawl.options)


class MergePipeline(StepPipeline):
    step = steps.merge_sources


class RequestedFieldsPipeline(StepPipeline):
    def fill(self, document: Document, record: Record) -> None:
        steps.copy_requested(document, record, self.crawl.options)


class ReleaseTreePipeline(Component):
    """Lets go of the parsed page, since the pipelines after it may keep the item waiting."""

    def process_item(self, item: Any) -> Any:
        if page := current_page.get():
            page.document = None
        return item
