"""Each pipeline runs one of the steps that `from_string` runs."""

from typing import ClassVar, cast

from itemadapter import ItemAdapter

from meta_crawler.crawling.context import Component
from meta_crawler.extract import steps
from meta_crawler.items import MetaItem
from meta_crawler.records.types import Record


class StepPipeline(Component):
    step: ClassVar[steps.Step]

    def process_item(self, item: MetaItem) -> MetaItem:
        if item.document:
            type(self).step(item.document, _as_record(item))
        return item


class OpenGraphPipeline(StepPipeline):
    step = steps.read_open_graph


class TwitterCardPipeline(StepPipeline):
    step = steps.read_twitter_card


class HtmlMetaPipeline(StepPipeline):
    step = steps.read_html_meta


class SchemaOrgPipeline(StepPipeline):
    step = steps.read_schema_org


class ContentPipeline(Component):
    def process_item(self, item: MetaItem) -> MetaItem:
        if item.document:
            steps.read_content(item.document, _as_record(item), self.crawl.options)
        return item


class MergePipeline(StepPipeline):
    step = steps.merge_sources


class RequestedFieldsPipeline(Component):
    """The last to need the parsed page, so it lets go of it."""

    def process_item(self, item: MetaItem) -> MetaItem:
        document, item.document = item.document, None
        if document:
            steps.copy_requested(document, _as_record(item), self.crawl.options)
        return item


def _as_record(item: MetaItem) -> Record:
    return cast(Record, ItemAdapter(item))
