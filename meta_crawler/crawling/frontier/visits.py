"""A URL to fetch, with how the crawl came to it. Queues hold these, which are small and plain."""

from typing import Literal, NamedTuple, Self

from meta_crawler.net.urls import page_key, site_key
from meta_crawler.records.types import FoundBy

Kind = Literal["page", "robots", "sitemap", "image", "probe", "render", "resource"]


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
    # How many links in a row on the way here looked like each kind of trap.
    pager_streak: int = 0
    growth_streak: int = 0
    repeat_streak: int = 0
    date_streak: int = 0

    @classmethod
    def starting_at(cls, url: str) -> Self:
        return cls(url, url, site_key(url))

    @property
    def identity(self) -> str:
        """The same before and after redirects."""
        return page_key(self.redirects[0] if self.redirects else self.url)

    def leading_to(self, url: str) -> "Visit":
        return Visit(url, self.start_url, self.home, self.depth + 1, self.url, "link")

    def side_request(self, kind: Kind, url: str) -> "Visit":
        """A fetch that serves this visit and gives no record."""
        return Visit(url, self.start_url, self.home, kind=kind)
