"""A URL to fetch, with how the crawl came to it. Queues hold these, which are small and plain."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from meta_crawler.crawling.frontier.kinds import HANDLING, Handling, Kind
from meta_crawler.net.urls import page_key, site_key
from meta_crawler.records.types import FoundBy, Record


class Visit(NamedTuple):
    url: str
    start_url: str
    # The site to which the start URL led: its own, or a subdomain or parent.
    home: str
    depth: int = 0
    referrer: str | None = None
    found_by: FoundBy = "start"
    redirects: tuple[str, ...] = ()
    kind: Kind = "page"
    # What a user's component added to the request, as arguments for `Request.replace`.
    request_changes: Mapping[str, Any] | None = None
    # Of a link: the index of the spider's rule that found it, and its text.
    rule: int | None = None
    link_text: str = ""
    # For the trap guard: the families of the pages before it that gave nothing new, and its own.
    trail: Sequence[str] = ()

    @classmethod
    def starting_at(cls, url: str) -> Self:
        return cls(url, url, site_key(url))

    @property
    def handling(self) -> Handling:
        return HANDLING[self.kind]

    @property
    def identity(self) -> str:
        """A key for the visit that redirects do not change. Each start URL has its own."""
        if self.found_by == "start":
            return f"start {self.start_url}"
        return page_key(self.redirects[0] if self.redirects else self.url)

    def describe_in(self, record: Record, crawled_at: str) -> None:
        """Fill in the keys of its page's record that say how the crawl came to it."""
        record["start_url"], record["crawled_at"] = self.start_url, crawled_at
        record["depth"], record["referrer"] = self.depth, self.referrer
        record["found_by"], record["redirects"] = self.found_by, list(self.redirects)

    def leading_to(self, url: str, rule: int | None = None, text: str = "") -> "Visit":
        where = url, self.start_url, self.home, self.depth + 1, self.url
        return Visit(*where, "link", rule=rule, link_text=text)

    def side_request(self, kind: Kind, url: str) -> "Visit":
        """A fetch that serves this visit and gives no record."""
        return Visit(url, self.start_url, self.home, kind=kind)
