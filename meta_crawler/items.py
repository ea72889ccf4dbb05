"""What the spider yields."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, cast

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError
from meta_crawler.extract.document import Document
from meta_crawler.records.page import Page
from meta_crawler.records.types import Record, new_record


class MetaItem(dict[str, Any]):
    """A record. Beside its keys, where no feed looks, it carries its visit and its parsed page."""

    __slots__ = ("document", "is_read", "value", "visit")

    def __init__(
        self,
        visit: Visit,
        crawled_at: str,
        status: int | None,
        document: Document | None = None,
        error: PageError | None = None,
    ) -> None:
        super().__init__(
            new_record(visit.url, status),
            error=error and str(error),
            error_code=error and error.code,
        )
        visit.describe_in(cast(Record, self), crawled_at)
        self.visit = visit
        self.document = document
        # For a site file: what is kept of the document.
        self.value: Page | None = None
        self.is_read = error is None


def is_record(item: object) -> bool:
    return isinstance(item, Mapping) and "schema" in item and "source" in item


# A user's component may put a copy in an item's place, and a copy has only the keys. This holds the
# original, from the spider to the feeds. In the pipelines it is None for an item of another kind.
current_page: ContextVar[MetaItem | None] = ContextVar("current_page", default=None)
