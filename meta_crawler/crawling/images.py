"""With `check_images`: fetch each distinct social image once, and only as far as needed."""

import asyncio
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.fetch import Fetch
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError, PrivateAddressError, RobotsError
from meta_crawler.items import current_page, is_record
from meta_crawler.net.images import is_measured
from meta_crawler.records.images import answered_image, failed_image, social_images, unchecked_image
from meta_crawler.records.types import CheckedImage


class ImagePipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.crawl.options.check_images:
            raise NotConfigured
        self._checks: dict[str, asyncio.Task[CheckedImage]] = {}

    async def process_item(self, item: Any) -> Any:
        if not ((page := current_page.get()) and is_record(item)):
            return item
        urls = social_images(item)
        for url in urls:
            if url not in self._checks:
                self._checks[url] = asyncio.create_task(
                    self._check(page.visit.side_request("image", url))
                )
        item["images"] = [await self._checks[url] for url in urls]
        return item

    async def _check(self, visit: Visit) -> CheckedImage:
        if not self.crawl.scope.blacklist.allow(visit.url):
            return unchecked_image(visit.url, "blacklisted")
        try:
            response = await self.fetch(Fetch(visit, stop_when=is_measured))
        except (RobotsError, PrivateAddressError, IgnoreRequest) as error:
            return unchecked_image(visit.url, str(error) or "not fetched")
        except PageError as error:
            return failed_image(visit.url, error)
        return answered_image(visit.url, response.status, headers_of(response), response.body)
