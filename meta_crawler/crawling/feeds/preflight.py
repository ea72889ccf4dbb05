"""Check every feed before the first request, and say in the end what it got."""

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.feeds.exporters import Utf8Exporter
from meta_crawler.crawling.feeds.filters import RecordFilter, asks_for_other_items
from meta_crawler.crawling.feeds.remote import RemoteStorage
from meta_crawler.crawling.feeds.storage import FileStorage
from meta_crawler.errors import OptionError, OutputError
from meta_crawler.terminal.messages import counted

_ONE_DOCUMENT = {"duckdb": "site file", "json": "JSON file", "csv": "CSV file"}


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
        if not (self._feeds or self.crawl.job.spool):
            self.crawl.outcome.note_output("Nothing was saved: name a file with -o out.json")
        elif self._feeds and not self.crawler.get_extension(FeedExporter):
            self.crawl.fail(OutputError("the output's format or URI scheme is not supported"))

    def _prepare(self, slots: list[FeedSlot]) -> None:
        try:
            if len(slots) < len(self._feeds):
                raise OutputError("an output's name has an unknown %(placeholder)s")
            for slot in slots:
                _check_encoding(slot)
                _check_adding(slot)
                written = None
                if isinstance(slot.storage, FileStorage):
                    self._storages.append(slot.storage)
                    slot.storage.prepare()
                    written = slot.storage.resumed
                slot.filter = RecordFilter(slot, written)
        except (OptionError, OutputError) as error:
            self.crawl.fail(error)

    def _describe(self, slot: FeedSlot) -> None:
        if isinstance(slot.storage, FileStorage) and (
            line := slot.storage.describe(slot.itemcount)
        ):
            self.crawl.outcome.note_output(line)

    def _release(self) -> None:
        for storage in self._storages:
            storage.release()
        others = self.crawl.outcome.total("other_items")
        if others and self._feeds and not any(map(asks_for_other_items, self._feeds.values())):
            self.crawl.outcome.warn(
                f"{counted(others, 'item')} of another kind than page records went to no feed: "
                "give them one, with the feed option item_classes"
            )


def _check_encoding(slot: FeedSlot) -> None:
    encoding = slot.feed_options["encoding"] or "utf-8"
    is_ours = issubclass(slot.exporters[slot.format], Utf8Exporter)
    if is_ours and not encoding.lower().replace("-", "").startswith("utf8"):
        raise OptionError(
            f"a {slot.format} feed is UTF-8, not {encoding} (FEED_EXPORT_ENCODING): "
            "for another encoding, name one of Scrapy's exporters in FEED_EXPORTERS"
        )


def _check_adding(slot: FeedSlot) -> None:
    """Refuse to add to a remote file, where a second document would follow the first."""
    is_added = isinstance(slot.storage, RemoteStorage) and slot.feed_options["mode"] == "append"
    has_new_name = any(mark in slot.uri_template for mark in ("%(time)s", "%(batch_time)s"))
    if not is_added or has_new_name or slot.format not in _ONE_DOCUMENT:
        return
    # A user's own storage may know how to join text.
    if slot.format == "duckdb" or slot.uri.startswith(("ftp:", "ftps:")):
        raise OptionError(
            f"a crawl cannot be added to a remote {_ONE_DOCUMENT[slot.format]}: "
            "put %(time)s in its name, or add to JSON Lines or to a local file"
        )
