"""Spool each URL that the crawl meets and each answer, and keep those that are left to check."""

from datetime import datetime
from typing import Any, NamedTuple

from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.discovery.scope import names_a_file
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.extract.indexing import is_noindex
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import (
    MAX_URL_LENGTH,
    origin_of,
    page_key,
    site_key,
    without_fragment,
)
from meta_crawler.records.error_codes import ErrorCode
from meta_crawler.records.page import Page
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.record_rows import trusted_canonical_id
from meta_crawler.records.site_file.spool import RunRows, Spool, UrlKind, stored_time

_MOST_REMEMBERED = 200_000
_LARGEST_SIZE = 2**63 - 1


class Candidate(NamedTuple):
    """A URL that may need a request of its own once the crawl has run out of pages."""

    visit: Visit
    # The identity of the visit that met it.
    met_by: str
    # The crawl takes http, https and www for one page, but each may answer otherwise.
    is_spelling: bool


class UrlLog:
    def __init__(self, crawl: CrawlContext, spool: Spool) -> None:
        self.spool = spool
        self.crawled_at = stored_time(datetime.fromisoformat(crawl.crawled_at))
        self.candidates: dict[int, Candidate] = {}
        self.answered: set[int] = set()
        self.cut_by: set[str] = set()
        self._crawl = crawl
        self._met: dict[tuple[str, str, bool], int] = {}
        # How the first page of each site was spelled.
        self._origins: dict[str, str] = {}

    def rows(self, visit: Visit) -> RunRows:
        return RunRows(self.spool, self.crawled_at, visit.start_url)

    def meet(self, url: str, source: Visit, *, is_followed: bool = True) -> int:
        """Gives the id of `url`. `is_followed` is false for an asset, which no crawl follows."""
        if (number := self._met.get((url, source.home, is_followed))) is None:
            if len(self._met) > _MOST_REMEMBERED:
                self._met.clear()
            address = without_fragment(url)
            number = self._met[url, source.home, is_followed] = url_id(address)
            if number not in self.answered:
                self._add_unchecked(number, address, source, is_followed)
        return number

    def _add_unchecked(self, number: int, url: str, source: Visit, is_followed: bool) -> None:
        internal = self._crawl.scope.holds(url, source)
        is_page = internal and is_followed and not names_a_file(url)
        code, reason = self._reason_not_to_ask(url, internal, is_page)
        page_url = self._crawl.scope.parameters.strip(url, source) if is_page else url
        key = page_key(page_url)
        self.rows(source).add_url(
            url, "unchecked", internal=internal, key=key, error=reason, error_code=code
        )
        if reason:
            return
        if is_page:
            if self._crawl.options.depth is not None and not self._crawl.frontier.has_met(page_url):
                self.cut_by.add("depth")
            if self._origins.get(site_key(url)) in (None, origin_of(url)):
                return
        visit = source.side_request("check" if internal else "external", url)
        if source.kind in ("check", "external") and not is_followed:
            visit = visit._replace(redirects=(*source.redirects, source.url))
        if not (is_page and number in self.candidates):
            self.candidates[number] = Candidate(visit, source.identity, is_spelling=is_page)

    def _reason_not_to_ask(
        self, url: str, internal: bool, is_page: bool
    ) -> tuple[ErrorCode, str] | tuple[None, None]:
        if not (internal or self._crawl.options.check_external):
            return "other_site", "on another site"
        if len(url) > MAX_URL_LENGTH:
            return "excluded", f"longer than {MAX_URL_LENGTH} characters"
        if not (self._crawl.scope.phrases if is_page else self._crawl.scope.blacklist).allow(url):
            if is_page:
                self.cut_by.add("phrases")
            return "excluded", "excluded by blacklist or required"
        return None, None

    def answer(self, visit: Visit, kind: UrlKind, **facts: Any) -> None:
        internal = self._crawl.scope.holds(visit.url, visit)
        number = self.rows(visit).add_url(visit.url, kind, internal=internal, **facts)
        self.answered.add(number)
        self.candidates.pop(number, None)

    def hop(self, visit: Visit, target: str, status: int) -> None:
        """A status of 200 means that the page itself sent the browser on."""
        target_id = self.meet(target, visit, is_followed=visit.handling.is_page)
        self.answer(visit, "redirect", status=status, target_id=target_id, refresh=status < 300)

    def file(self, visit: Visit, status: int, headers: Headers) -> None:
        size = None if "content-encoding" in headers else headers.content_length
        self.answer(
            visit,
            "file",
            status=status,
            content_type=headers.media_type or None,
            bytes=size and min(size, _LARGEST_SIZE),
            noindex=is_noindex(headers),
        )

    def page(self, visit: Visit, page: Page) -> None:
        self._origins.setdefault(site_key(visit.url), origin_of(visit.url))
        self.answer(
            visit,
            "page",
            status=page.record["status"],
            content_type=page.content_type,
            bytes=page.size,
            noindex=page.noindex,
            canonical_id=trusted_canonical_id(page.canonicals),
        )
        for canonical in page.canonicals:
            self.meet(canonical.url, visit)
