"""Hand a folder's records to Scrapy's pipelines and feed exports."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

import orjson

from meta_crawler.crawling.site_file.recorder import recorder_of
from meta_crawler.errors import MetaCrawlerError
from meta_crawler.folders.walk import FolderWalk
from meta_crawler.items import MetaItem
from meta_crawler.records.site_file.spool import unwritable
from meta_crawler.spiders.meta import MetaSpider


class FolderSpider(MetaSpider):
    """It makes no request. Its items have been through every step, and have no parsed page."""

    async def start(self) -> AsyncIterator[Any]:
        crawl, job = self.crawl, self.crawl.job
        assert job.folder
        host = job.folder
        if crawl.outcome.error:
            return
        try:
            recorder = recorder_of(self.crawler)
            spool = recorder.log.spool
            if crawl.options.depth is None:
                # So a page that has left the build is known to be gone.
                earlier = filter(crawl.scope.phrases.allow, recorder.earlier_pages())
                job = replace(job, known_urls=(*job.known_urls, *earlier))
            walk = FolderWalk(host, crawl.options, crawl.outcome, crawl.crawled_at, spool)
            pages = walk.run(job, for_feeds=True, may_fork=False)
            try:
                for visit, is_read, record in pages:
                    item = MetaItem(visit, crawl.crawled_at, None)
                    item.update(orjson.loads(record or b"{}"))
                    item.is_read = is_read
                    yield item
                    await asyncio.sleep(0)
            finally:
                pages.close()
        except MetaCrawlerError as error:
            crawl.fail(error)
        except OSError as error:
            crawl.fail(unwritable(error))
