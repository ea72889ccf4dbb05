"""What the spider yields."""

from typing import Any

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.extract.document import Document
from meta_crawler.records.types import new_record


class MetaItem(dict[str, Any]):
    """A record. Beside its keys, where no feed looks, it carries its visit and its parsed page."""

    __slots__ = ("document", "visit")

    def __init__(
        self,
        visit: Visit,
        crawled_at: str,
        status: int | None,
        document: Document | None = None,
        error: str | None = None,
    ) -> None:
        super().__init__(
            new_record(visit.url, status),
            error=error,
            start_url=visit.start_url,
            crawled_at=crawled_at,
            depth=visit.depth,
            referrer=visit.referrer,
            found_by=visit.found_by,
            redirects=list(visit.redirects),
        )
        self.visit = visit
        self.document = document
