"""Spool each URL that the crawl meets and each answer, and keep those that are left to check."""

from datetime import datetime
from typing import Any, NamedTuple, Protocol

from meta_crawler.crawling.discovery.scope import Scope, names_a_file
from meta_crawler.crawling.discovery.sitemap_files import Listed
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.errors import PageError
from meta_crawler.extract.document import Document
from meta_crawler.extract.file_links import css_links, manifest_links
from meta_crawler.extract.indexing import is_noindex
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.extract.page import page_of
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import (
    MAX_URL_LENGTH,
    origin_of,
    page_key,
    site_key,
    without_fragment,
)
from meta_crawler.options.table import Options
from meta_crawler.records.error_codes import ErrorCode
from meta_crawler.records.site_file.ids import url_id
from meta_crawler.records.site_file.page_rows import Target, add_answer, add_file_links
from meta_crawler.records.site_file.record_rows import add_page, kind_of
from meta_crawler.records.site_file.spool import RunRows, Spool, UrlKind, stored_time
from meta_crawler.records.site_file.tables import FORMAT_VERSION
from meta_crawler.records.types import Record, new_record

_MOST_REMEMBERED = 200_000
_CSS = "text/css"
_LARGEST_SIZE = 2**63 - 1


class Candidate(NamedTuple):
    """A URL that may need a request of its own once the crawl has run out of pages."""

    visit: Visit
    # The identity of the visit that met it.
    met_by: str
    # The crawl takes http, https and www for one page, but each may answer otherwise.
    is_spelling: bool


class _MetPages(Protocol):
    def has_met(self, url: str) -> bool: ...


class LoggedCrawl(Protocol):
    """A crawl of a site, or the walk through a folder."""

    options: Options
    scope: Scope
    outcome: Outcome
    crawled_at: str

    @property
    def frontier(self) -> _MetPages: ...


class UrlLog:
    def __init__(self, crawl: LoggedCrawl, spool: Spool) -> None:
        self.spool = spool
        self.crawled_at = stored_time(datetime.fromisoformat(crawl.crawled_at))
        self.candidates: dict[int, Candidate] = {}
        self.answered: set[int] = set()
        # The URLs that failed or redirect only for now, with the id of a redirect's target. A 429
        # is neither: it asks to be left alone.
        self.doubtful: dict[int, tuple[Visit, int | None]] = {}
        self.cut_by: set[str] = set()
        self._crawl = crawl
        self._met: dict[tuple[str, str, bool], int] = {}
        # How the first page of each site was spelled.
        self._origins: dict[str, str] = {}
        self._manifests: set[str] = set()

    @property
    def sites_read(self) -> set[str]:
        return set(self._origins)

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
            if "depth" not in self.cut_by and self._is_beyond_depth(page_url, source):
                self.cut_by.add("depth")
            if self._origins.get(site_key(url)) in (None, origin_of(url)):
                return
        visit = source.side_request("check" if internal else "external", url)
        if source.kind in ("check", "external") and not is_followed:
            visit = visit._replace(redirects=(*source.redirects, source.url))
        if not (is_page and number in self.candidates):
            self.candidates[number] = Candidate(visit, source.identity, is_spelling=is_page)

    def _is_beyond_depth(self, url: str, source: Visit) -> bool:
        """Whether only `depth` keeps the crawl from the page."""
        depth = self._crawl.options.depth
        if depth is None or source.depth < depth or self._crawl.frontier.has_met(url):
            return False
        # A folder's audit should not wait for this import.
        from meta_crawler.net.actions.signs import action_in

        return not action_in(url, logged_in=False)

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
        status = facts.get("status")
        if (kind == "failed" and status != 429) or (
            kind == "redirect" and status in (302, 303, 307)
        ):
            self.doubtful[url_id(visit.url)] = visit, facts.get("target_id")
        internal = self._crawl.scope.holds(visit.url, visit)
        self._note_answered(self.rows(visit).add_url(visit.url, kind, internal=internal, **facts))

    def _note_answered(self, number: int) -> None:
        self.answered.add(number)
        self.candidates.pop(number, None)

    def hop(self, visit: Visit, target: str, status: int) -> None:
        """A status of 200 means that the page itself sent the browser on."""
        target_id = self.meet(target, visit, is_followed=visit.handling.is_page)
        if visit.url in self._manifests:
            self._manifests.add(without_fragment(target))
        self.answer(
            visit,
            "redirect",
            status=status,
            target_id=target_id,
            refresh=status < 300,
            sets_fragment="#" in target,
        )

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

    def page(self, visit: Visit, targets: list[Target]) -> None:
        """Note a page whose rows are spooled, and the URLs that it names."""
        self._origins.setdefault(site_key(visit.url), origin_of(visit.url))
        self._note_answered(url_id(visit.url))
        self.meet_all(targets, visit)

    def meet_all(self, targets: list[Target], source: Visit) -> None:
        for url, is_followed, is_manifest in targets:
            self.meet(url, source, is_followed=is_followed)
            if is_manifest:
                self._manifests.add(url)

    def has_links(self, url: str, status: int, headers: Headers) -> bool:
        """Whether a check is to read this answer's body, as a style sheet or a manifest."""
        is_small = (headers.content_length or 0) <= MAX_PAGE_BYTES
        return status == 200 and is_small and (headers.media_type == _CSS or url in self._manifests)

    def failure(self, visit: Visit, record: Record, as_json: bytes | None) -> None:
        """A page that could not be read. Without `as_json` it gets no row as a page."""
        status, error, code = record["status"], record["error"], record["error_code"]
        self.answer(visit, kind_of(record), status=status, error=error, error_code=code)
        if as_json:
            add_page(self.rows(visit), without_fragment(visit.url), record, as_json.decode(), [])

    def failed(self, visit: Visit, error: PageError) -> None:
        self.answer(visit, "failed", status=error.status, error=str(error), error_code=error.code)

    def checked(self, visit: Visit, status: int, headers: Headers, body: bytes) -> None:
        """The answer, other than an HTTP redirect, to a check on the site. Raises PageError."""
        if not 200 <= status < 300:
            self.failed(visit, responses.status_error(status, headers))
            return
        if responses.is_html(headers, body):
            try:
                document = Document(body, visit.url, headers)
            except PageError as error:
                error.status = status
                raise
            if target := responses.refresh_target(visit.url, document.refresh()):
                self.hop(visit, target, status)
                return
            if responses.is_whole_page(body):
                page = page_of(document, new_record(visit.url, status))
                self.page(visit, add_answer(self.rows(visit), visit.url, page))
                return
        self.file(visit, status, headers)
        if body and self.has_links(visit.url, status, headers):
            read = css_links if headers.media_type == _CSS else manifest_links
            links = read(body.decode("utf-8-sig", errors="replace"))
            # These count as hops, so that an endless chain of imports ends as redirects do.
            self.meet_all(add_file_links(self.rows(visit), visit.url, links, visit.url), visit)

    def sitemap(self, sitemap: Visit, listed: Listed, error: PageError | None) -> None:
        rows, meet = self.rows(sitemap), self.meet
        rows.add(
            "crawl_sitemaps",
            url=sitemap.url,
            named_by=sitemap.referrer,
            status=error.status if error else 200,
            error=error and str(error),
            error_code=error and error.code,
            slips=listed.slips,
            url_ids=[meet(url, sitemap) for url in listed.pages],
        )
        for page, named in listed.versions:
            rows.add(
                "crawl_sitemap_versions",
                page_id=meet(page, sitemap),
                languages=[code for code, _ in named],
                url_ids=[meet(url, sitemap) for _, url in named],
            )

    def take_due(self, *, is_full: bool) -> dict[int, Candidate]:
        """The candidates to ask for now. `is_full` says whether the crawl has reached its limit."""
        candidates, self.candidates = self.candidates, {}
        has_met = self._crawl.frontier.has_met
        return {
            number: each
            for number, each in candidates.items()
            if len(each.visit.redirects) <= responses.MAX_REDIRECTS
            and not (each.is_spelling and (is_full or not has_met(each.visit.url)))
        }

    def close(self, *, has_read_sitemaps: bool) -> None:
        """Spool the crawl's own row, and close the spool. Raises OSError."""
        crawl = self._crawl
        row = {
            "crawled_at": self.crawled_at,
            "start_urls": list(dict.fromkeys(start.url for start in crawl.options.url)),
            "finished": crawl.outcome.is_whole,
            "has_links": True,
            "cut_by": sorted(self.cut_by),
            "check_external": crawl.options.check_external,
            "sitemaps_read": has_read_sitemaps
            and crawl.outcome.is_whole
            and "limit" not in self.cut_by,
            "format": FORMAT_VERSION,
            "warnings": crawl.outcome.warnings,
            "remarks": crawl.outcome.remarks,
        }
        self.spool.add("crawls", row)
        self.spool.close()
