"""Download at once what the pace middleware lets through, if Scrapy's queue would add nothing."""

import asyncio
import math
from contextlib import suppress
from functools import cached_property
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import BaseSettings

from meta_crawler.crawling.context import Abandoned, Component
from meta_crawler.crawling.users_code import has_users_code

_SIGNALS_OF_THE_QUEUE = (
    signals.request_reached_downloader,
    signals.response_downloaded,
    signals.request_left_downloader,
)


class DirectMiddleware(Component):
    """It stands aside for delays, and for any code of the user's, which may rely on the queue."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if _sets_a_pace(crawler.settings):
            raise NotConfigured
        self._is_folder = bool(crawler.settings["META_FOLDER"])
        self._under_way: set[asyncio.Task[Any]] = set()
        self._watch: asyncio.Task[None] | None = None
        crawler.signals.connect(self._stop_watching, signals.spider_closed)

    async def process_request(self, request: Request) -> Response | None:
        may_go = "turn" in request.meta or self._is_folder
        task = asyncio.current_task()
        if not (task and may_go) or self._is_queue_watched or self.is_closing:
            return None
        self._watch = self._watch or asyncio.create_task(self._cancel_on_closing())
        self._under_way.add(task)
        try:
            return await self.crawler.engine.downloader.handlers.download_request_async(request)
        except asyncio.CancelledError:
            raise Abandoned from None
        finally:
            self._under_way.remove(task)

    @cached_property
    def _is_queue_watched(self) -> bool:
        return has_users_code(self.crawler, *_SIGNALS_OF_THE_QUEUE)

    async def _cancel_on_closing(self) -> None:
        """Scrapy can cancel only the downloads that passed through its queue."""
        with suppress(Abandoned):
            await self.pause(math.inf)
        for task in self._under_way:
            task.cancel()

    def _stop_watching(self) -> None:
        if self._watch:
            self._watch.cancel()


def _sets_a_pace(settings: BaseSettings) -> bool:
    return bool(
        settings.getfloat("DOWNLOAD_DELAY")
        or settings.getbool("AUTOTHROTTLE_ENABLED")
        or settings.getdict("DOWNLOAD_SLOTS")
        or settings.getint("CONCURRENT_REQUESTS_PER_IP")
    )
