"""Scrapy's runner of item pipelines, but none may spoil the records or fail to close unnoticed."""

from collections.abc import Callable
from functools import cached_property
from inspect import iscoroutinefunction
from typing import Any, cast

from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from meta_crawler.crawling.context import Component, CrawlContext, CrawlingSpider
from meta_crawler.errors import OptionError, OutputError


class ItemProcessor(ItemPipelineManager):
    @property
    def _crawl(self) -> CrawlContext:
        return cast(CrawlingSpider, cast(Crawler, self.crawler).spider).crawl

    async def open_spider_async(self) -> None:
        if any(getattr(it, "images_result_field", None) == "images" for it in self.middlewares):
            clash = "ImagesPipeline would overwrite each record's own key images"
            advice = "set IMAGES_RESULT_FIELD to another, such as stored_images"
            self._crawl.fail(OptionError(f"{clash}: {advice}"))
        await super().open_spider_async()

    async def process_item_async(self, item: Any) -> Any:
        if (steps := self._plain_steps) is None:
            return await super().process_item_async(item)
        for step in steps:
            item = step(item)
        return item

    @cached_property
    def _plain_steps(self) -> list[Callable[[Any], Any]] | None:
        """If all pipelines are this project's and none ever waits, they need only be called."""
        steps: list[Any] = [getattr(it, "process_item", None) for it in self.middlewares]
        return steps if all(map(_is_plain, steps)) else None

    async def close_spider_async(self) -> None:
        try:
            await super().close_spider_async()
        except Exception as error:
            # Scrapy only logs this, yet it may be the commit of everything that was read.
            failure = OutputError(f"a pipeline could not close, with {error!r}: see the log")
            self._crawl.outcome.note_error(failure)
            raise


def _is_plain(step: Any) -> bool:
    """A user's own may be in this package, or a subclass of one of ours."""
    is_ours = isinstance(getattr(step, "__self__", None), Component)
    return is_ours and step.__module__.startswith("meta_crawler.") and not iscoroutinefunction(step)
