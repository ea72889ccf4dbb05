"""Scrapy's runner of item pipelines, but none may spoil the records or fail to close unnoticed."""

from typing import cast

from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from meta_crawler.crawling.context import CrawlContext, crawl_of
from meta_crawler.errors import OptionError, OutputError


class ItemProcessor(ItemPipelineManager):
    @property
    def _crawl(self) -> CrawlContext:
        return crawl_of(cast(Crawler, self.crawler))

    async def open_spider_async(self) -> None:
        if any(getattr(it, "images_result_field", None) == "images" for it in self.middlewares):
            clash = "ImagesPipeline would overwrite each record's own key images"
            advice = "set IMAGES_RESULT_FIELD to another, such as stored_images"
            self._crawl.fail(OptionError(f"{clash}: {advice}"))
        await super().open_spider_async()

    async def close_spider_async(self) -> None:
        try:
            await super().close_spider_async()
        except Exception as error:
            # Scrapy only logs this, yet it may be the commit of everything that was read.
            failure = OutputError(f"a pipeline could not close, with {error!r}: see the log")
            self._crawl.outcome.note_error(failure)
            raise
