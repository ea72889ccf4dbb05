"""Check every feed before the first request, and say in the end what it got."""

from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, ItemFilter

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.feeds.storage import FileStorage
from meta_crawler.errors import OutputError


class Preflight(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._feeds = crawler.settings.getdict("FEEDS")
        self._storages: list[FileStorage] = []
        crawler.signals.connect(self._check_exporter, signals.spider_opened)
        crawler.signals.connect(self._prepare, signals.feed_slots_initialized)
        crawler.signals.connect(self._describe, signals.feed_slot_closed)
        crawler.signals.connect(self._release, signals.feed_exporter_closed)

    def _check_exporter(self) -> None:
        if not self._feeds:
            self.crawl.outcome.note_output("Nothing was saved: name a file with -o out.json")
        elif not self.crawler.get_extension(FeedExporter):
            self.crawl.fail(OutputError("the output's format or URI scheme is not supported"))

    def _prepare(self, slots: list[FeedSlot]) -> None:
        try:
            if len(slots) < len(self._feeds):
                raise OutputError("an output's name has an unknown %(placeholder)s")
            for slot in slots:
                if isinstance(slot.storage, FileStorage):
                    self._storages.append(slot.storage)
                    slot.storage.prepare()
                    slot.filter = _OnlyNew(slot)
        except OutputError as error:
            self.crawl.fail(error)

    def _describe(self, slot: FeedSlot) -> None:
        if isinstance(slot.storage, FileStorage) and (
            line := slot.storage.describe(slot.itemcount)
        ):
            self.crawl.outcome.note_output(line)

    def _release(self) -> None:
        for storage in self._storages:
            storage.release()


class _OnlyNew(ItemFilter):
    def __init__(self, slot: FeedSlot) -> None:
        self._users_filter = slot.filter
        self._storage: Any = slot.storage

    def accepts(self, item: Any) -> bool:
        return self._users_filter.accepts(item) and self._storage.takes(item)
