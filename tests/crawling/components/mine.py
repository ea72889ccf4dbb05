"""Components as a user would write them."""

import time
from dataclasses import dataclass

from scrapy import Request, Spider
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule

from meta_crawler.pipelines import MergePipeline
from meta_crawler.spiders.meta import MetaSpider


@dataclass
class Heading:
    text: str


class Copying:
    def process_item(self, item):
        return {**item, "x": 1} if isinstance(item, dict) else item


class EarlyCopying(Copying):
    pass


class Slow:
    def process_item(self, item):
        time.sleep(2)
        return item


class Uncommitted:
    def close_spider(self):
        raise OSError("the commit failed")


class OldStyleMerging(MergePipeline):
    def process_item(self, item, spider):
        return super().process_item(item) | {"spider": spider.name}


class ReadingStats:
    def __init__(self, crawler):
        self.stats = crawler.stats

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def process_item(self, item):
        counts = ("downloader/response_count", "response_received_count")
        return item | {"counts": list(map(self.stats.get_value, counts))}


class NamingFiles:
    def process_item(self, item):
        return {**item, "file_urls": [f"{item['start_url']}file"]}


class LikeImagesPipeline:
    images_result_field = "images"


class Downloading:
    @classmethod
    def from_crawler(cls, crawler):
        pipeline = cls()
        pipeline.crawler = crawler
        return pipeline

    async def process_item(self, item):
        if isinstance(item, dict) and item["depth"] == 0:
            answer = await self.crawler.engine.download_async(Request(f"{item['url']}moved.json"))
            item["fetched"] = answer.json()
        return item


class Adding:
    async def process_spider_output(self, response, result):
        async for output in result:
            if isinstance(output, Request):
                output.headers["X-Mine"] = "yes"
                yield output
            elif isinstance(output, Heading):
                yield output
            elif not output["url"].endswith(("/unwanted", "/gone")):
                yield dict(output)
        if response and response.url.endswith("/"):
            yield Request(response.urljoin("/unlinked"))
            yield response.follow("/with-meta", meta=response.meta)
            yield Request(response.urljoin("/heading"), callback=self.read_heading)

    def read_heading(self, response):
        yield Heading(response.css("h1::text").get())


class Other(Spider):
    name = "other"

    async def start(self):
        yield Request(self.url)

    def parse(self, response):
        yield {"title": response.css("title::text").get()}


class Swapping:
    def process_request(self, request):
        if request.url.endswith("/unwanted"):
            return Request(f"{request.url}-no-more")
        return None

    def process_response(self, request, response):
        return response.replace(status=200, body=response.body.replace(b"Home", b"Mended"))


class Derived(MetaSpider):
    name = "derived"
    rules = (Rule(LinkExtractor(allow="/a$"), callback="read_a", follow=True),)

    def read_a(self, response):
        print("read", response.url)
