"""Which sitemaps to read, and what to make of each. The caller fetches them."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from meta_crawler.crawling.discovery.scope import Scope
from meta_crawler.crawling.discovery.sitemap_files import Listed, read_sitemap
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.errors import HttpStatusError, PageError
from meta_crawler.net.addresses import is_loopback
from meta_crawler.net.start_urls import has_web_scheme
from meta_crawler.net.urls import host_of, origin_of, resolve

if TYPE_CHECKING:
    from meta_crawler.crawling.discovery.sitemap_memory import SitemapMemory

MAX_NESTING = 5
_MOST_LINKED = 100
_GONE = (404, 410)


def listed_in(url: str, status: int, body: bytes) -> Listed:
    """What a sitemap's answer lists. Raises PageError."""
    if not 200 <= status < 300:
        raise HttpStatusError(f"HTTP {status}", status)
    return read_sitemap(body).resolved(url)


class SitemapQueue:
    """A sitemap's `depth` counts indexes, and one without a `referrer` is only a guess."""

    def __init__(
        self,
        scope: Scope,
        outcome: Outcome,
        on_read: Callable[[Visit, Listed, PageError | None], None],
        memory: "SitemapMemory | None" = None,
    ) -> None:
        self._scope, self._outcome, self._on_read, self._memory = scope, outcome, on_read, memory
        self._known_files: set[str] = set()
        self._linked: set[str] = set()
        # How robots.txt writes those that it names by a relative URL.
        self._relative: dict[str, str] = {}
        self._files: deque[Visit] = deque()

    def __bool__(self) -> bool:
        return bool(self._files)

    def take(self) -> Visit:
        return self._files.popleft()

    def add_site(self, page: Visit, named: list[str], guess: str = "/sitemap.xml") -> None:
        """Queue the sitemaps that its site's robots.txt has `named`, or else a guess."""
        origin = origin_of(page.url)
        referrer = f"{origin}/robots.txt" if named else None
        for written in named or [guess]:
            if url := resolve(written, f"{origin}/"):
                if named and not has_web_scheme(written):
                    self._relative[url] = written
                self._queue(page.side_request("sitemap", url)._replace(referrer=referrer))

    def add_linked(self, page: Visit, urls: Iterable[str]) -> None:
        for url in urls:
            if len(self._linked) < _MOST_LINKED and self._may_read(url, page):
                self._linked.add(url)
                self._queue(page.side_request("sitemap", url)._replace(referrer=page.url))

    def read(self, sitemap: Visit, listed: Listed) -> list[str]:
        """The pages to take from a sitemap that answered."""
        damage = PageError(listed.fault, 200) if listed.fault else None
        self._on_read(sitemap, self._with_our_slips(listed, sitemap), damage)
        if fault := listed.fault or self._fault_in_entries(sitemap, listed):
            earlier = self.earlier(sitemap, 200)
            self._warn(sitemap, fault, earlier)
            return self._follow(listed, sitemap) + self._follow(earlier, sitemap)
        if self._memory:
            self._memory.keep(sitemap.url, listed)
        return self._follow(listed, sitemap)

    def failed(self, sitemap: Visit, error: PageError, *, is_just_missing: bool) -> list[str]:
        """The pages that it listed when it last worked. A missing guess is no fault."""
        nothing, earlier = Listed([], []), self.earlier(sitemap, error.status)
        if earlier or sitemap.referrer or not is_just_missing:
            self._warn(sitemap, error, earlier)
            # Something is there, so it is broken although nothing names it.
            nothing = nothing if sitemap.referrer else nothing.with_slip(str(error))
        self._on_read(sitemap, nothing, error)
        return self._follow(earlier, sitemap)

    def earlier(self, sitemap: Visit, status: int | None) -> Listed | None:
        return self._memory.recall(sitemap.url) if self._memory and status not in _GONE else None

    def _follow(self, listed: Listed | None, sitemap: Visit) -> list[str]:
        if not listed:
            return []
        for url in listed.sitemaps if sitemap.depth < MAX_NESTING else ():
            if self._may_read(url, sitemap):
                self._queue(sitemap.leading_to(url)._replace(kind="sitemap"))
        versions = dict.fromkeys(url for _, named in listed.versions for _, url in named)
        return [*listed.pages, *versions]

    def _with_our_slips(self, listed: Listed, sitemap: Visit) -> Listed:
        """With those that the file alone does not show."""
        if written := self._relative.get(sitemap.url):
            listed = listed.with_slip(f"robots.txt names it by a relative URL: {written}")
        local = (url for url in listed.pages + listed.sitemaps if is_loopback(host_of(url)))
        if url := next((url for url in local if not self._scope.holds(url, sitemap)), None):
            listed = listed.with_slip(f"it lists a URL on localhost: {url[:200]}")
        return listed

    def _fault_in_entries(self, sitemap: Visit, listed: Listed) -> str | None:
        if listed.sitemaps and sitemap.depth >= MAX_NESTING:
            return f"indexes are nested more than {MAX_NESTING} deep"
        entries = listed.pages + listed.sitemaps
        is_ours = any(self._scope.holds(url, sitemap) for url in listed.pages) or any(
            self._may_read(url, sitemap) for url in listed.sitemaps
        )
        if entries and not is_ours:
            return f"all its entries are on another host, such as {entries[0][:200]}"
        return None

    def _may_read(self, url: str, index: Visit) -> bool:
        return self._scope.holds(url, index) or host_of(url) == host_of(index.url)

    def _warn(self, sitemap: Visit, cause: object, earlier: Listed | None) -> None:
        instead = " (what it listed when it last worked is crawled)" if earlier else ""
        self._outcome.warn(f"cannot use the sitemap {sitemap.url}: {cause}{instead}")

    def _queue(self, sitemap: Visit) -> None:
        if sitemap.url not in self._known_files and self._scope.blacklist.allow(sitemap.url):
            self._known_files.add(sitemap.url)
            self._files.append(sitemap)
