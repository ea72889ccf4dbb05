"""Which items a feed is given: page records, each once."""

from collections.abc import Mapping
from typing import Any

from scrapy.extensions.feedexport import FeedSlot, ItemFilter

from meta_crawler.items import current_page
from meta_crawler.net.urls import page_key


class WrittenBefore:
    """The pages that a file has from this same crawl, before it was resumed."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._was_read: dict[str, bool] = {}

    def __bool__(self) -> bool:
        return bool(self._was_read)

    def add(self, record: Mapping[str, Any]) -> bool:
        """Whether the file needs the record. A page that failed before may have been read now."""
        is_start = record["found_by"] == "start"
        key = record["start_url"] if is_start else page_key(record["url"])
        is_read = not record["error"]
        was_read = self._was_read.get(key)
        if len(self._was_read) == self._limit if was_read is None else was_read or not is_read:
            return False
        self._was_read[key] = is_read
        return True


class RecordFilter(ItemFilter):
    """Goes in front of a feed's own filter. Other items go only where they are asked for."""

    def __init__(self, slot: FeedSlot, written: WrittenBefore | None) -> None:
        self._users_filter = slot.filter
        self._written = written
        self._takes_other_items = asks_for_other_items(slot.feed_options)

    def accepts(self, item: Any) -> bool:
        if not self._users_filter.accepts(item):
            return False
        if (page := current_page.get()) is None:
            return self._takes_other_items
        return not self._written or self._written.add(page)


def asks_for_other_items(feed_options: Mapping[str, Any]) -> bool:
    return bool(feed_options.get("item_classes") or feed_options.get("item_filter"))
