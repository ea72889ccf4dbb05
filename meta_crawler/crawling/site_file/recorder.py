"""Gather all that a crawl learns, and make a site file of it in the end."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, cast

import orjson
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.extensions.feedexport import FeedSlot, ItemFilter
from scrapy.utils.serialize import ScrapyJSONEncoder

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component
from meta_crawler.crawling.discovery.sitemap_files import Listed
from meta_crawler.crawling.extensions.sitemaps import Sitemaps
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file import FORMAT
from meta_crawler.crawling.site_file.checks import Checker
from meta_crawler.crawling.site_file.second_look import SecondLook
from meta_crawler.crawling.site_file.url_log import UrlLog
from meta_crawler.errors import OutputError, PageError
from meta_crawler.items import current_page, is_record
from meta_crawler.records.site_file.page_rows import PageRows
from meta_crawler.records.site_file.spool import Spool, is_spool, unwritable
from meta_crawler.records.site_file.writer import write_site_file
from meta_crawler.records.types import Record

if TYPE_CHECKING:
    from meta_crawler.crawling.site_file.storage import SiteFileStorage

# For the sets and decimals that a user's own pipeline may add.
_AS_JSON = ScrapyJSONEncoder().default


class SiteRecorder(Component):
    """Several site files of one crawl are copies of the one that it makes."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spool_wanted_in = self.crawl.job.spool
        self._beside: SiteFileStorage | None = None
        self._temporary: TemporaryDirectory[str] | None = None
        self._rows = PageRows()
        self._filters: list[ItemFilter] = []
        self._site_file: Path | None = None
        self._is_cut_short = False
        self._known_urls = self.crawl.job.known_urls
        crawler.signals.connect(self._note_feeds, signals.feed_slots_initialized)
        crawler.signals.connect(self._note_page, signals.item_scraped)
        crawler.signals.connect(self._note_page, signals.item_dropped)
        crawler.signals.connect(self._note_hop, crawl_signals.redirect_met)
        crawler.signals.connect(self._note_action, crawl_signals.action_refused)
        crawler.signals.connect(self._note_sitemap, crawl_signals.sitemap_read)
        crawler.signals.connect(self._check_the_rest, signals.spider_idle)
        crawler.signals.connect(self._note_end, signals.spider_closed)
        crawler.signals.connect(self._clean_up, signals.engine_stopped)

    def _note_feeds(self, slots: list[FeedSlot]) -> None:
        from meta_crawler.crawling.site_file.storage import SiteFileStorage

        self._filters = [slot.filter for slot in slots if slot.format == FORMAT]
        storages = (slot.storage for slot in slots)
        self._beside = next((each for each in storages if isinstance(each, SiteFileStorage)), None)

    @cached_property
    def log(self) -> UrlLog:
        folder = self._spool_wanted_in or (self._beside and self._beside.scratch_folder())
        if not folder:
            self._temporary = TemporaryDirectory(prefix="meta-crawler-")
            folder = Path(self._temporary.name)
        return UrlLog(self.crawl, Spool(folder.resolve()))

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.crawler, self.log)

    def _note_page(self, item: Any, signal: object) -> None:
        """Spool a page that has been through the pipelines. `item` is what they made of it."""
        # A folder's pages are spooled as they are read.
        if self.crawl.job.folder or not (page := current_page.get()):
            return
        visit, record, log = page.visit, cast(Record, page), self.log
        is_kept = signal is signals.item_scraped and is_record(item)
        is_kept = is_kept and all(wanted.accepts(item) for wanted in self._filters)
        try:
            as_json = orjson.dumps(dict(item), default=_AS_JSON) if is_kept else None
        except TypeError as error:
            self.crawl.fail(OutputError(f"cannot write the record of {visit.url}: {error!r}"))
            return
        self._checker.take_over(visit)
        if page.value:
            rows = log.rows(visit)
            log.page(visit, self._rows.add(rows, visit.url, visit.home, page.value, as_json))
        else:
            log.failure(visit, record, as_json)
        if log.spool.error:
            self.crawl.fail(unwritable(log.spool.error))

    def _note_hop(self, visit: Visit, target: str, status: int) -> None:
        if visit.handling.is_page:
            self.log.hop(visit, target, status)

    def _note_action(self, source: Visit, url: str, reason: str) -> None:
        self.log.rows(source).add_url(
            url,
            "unchecked",
            internal=self.crawl.scope.holds(url, source),
            error=f"not requested, as {reason}",
            error_code="action",
        )

    def _note_sitemap(self, sitemap: Visit, listed: Listed, error: PageError | None) -> None:
        self.log.sitemap(sitemap, listed, error)

    def _check_the_rest(self) -> None:
        if self.crawl.job.folder:
            return
        self._meet_known_urls()
        while self.crawl.job.check_files:
            if self._checker.keeps_busy():
                raise DontCloseSpider
            if not (self._second_look and self._second_look.add_candidates()):
                return

    @cached_property
    def _second_look(self) -> SecondLook | None:
        """A worker sees only its part of the site, and so has none."""
        expected = self._beside and self._beside.expectations
        if not expected or self.crawl.options.redis:
            return None
        return SecondLook(self.crawl, self.log, expected, self.crawler.get_extension(Sitemaps))

    def earlier_pages(self) -> list[str]:
        """The URLs of the pages in the site file that this crawl adds to."""
        expected = self._beside and self._beside.expectations
        return [url for url, _, _ in expected.pages] if expected else []

    def _meet_known_urls(self) -> None:
        """Those that the crawl has not come to, once it has run out of links and sitemaps."""
        crawl, sitemaps = self.crawl, self.crawler.get_extension(Sitemaps)
        if crawl.frontier.queue.is_full() or (sitemaps and not sitemaps.is_done):
            return
        urls, self._known_urls = self._known_urls, ()
        for url in urls:
            if not crawl.frontier.has_met(url):
                self.log.meet(url, crawl.start_for(url), is_followed=False)

    def _note_end(self, reason: str) -> None:
        self._is_cut_short = reason.startswith("closespider_")
        if self._spool_wanted_in:
            try:
                self._close_spool()
            except OSError as error:
                self.crawl.fail(unwritable(error))

    def write_site_file(self) -> Path | None:
        """The site file, which is made once, as the feeds close. None if the crawl has failed."""
        if self._site_file:
            return self._site_file
        outcome = self.crawl.outcome
        if not (outcome.is_whole or outcome.records):
            return None
        try:
            self._close_spool()
            path = self.log.spool.folder / "site.duckdb"
            write_site_file(self.log.spool, self.log.crawled_at, path)
        except OSError as error:
            self.crawl.fail(unwritable(error))
            return None
        self._site_file = path
        return path

    def _close_spool(self) -> None:
        crawl, log = self.crawl, self.log
        if is_spool(log.spool.folder):
            return
        if self._is_cut_short or crawl.frontier.queue.is_full():
            log.cut_by.add("limit")
        for unread in crawl.frontier.unread():
            code, reason = unread.reason
            log.answer(unread.link, "unchecked", error=reason, error_code=code)
            if unread.is_cut:
                log.cut_by.add("trap")
        log.close(has_read_sitemaps=bool(self.crawler.get_extension(Sitemaps)))

    def _clean_up(self) -> None:
        if self._temporary:
            self._temporary.cleanup()


def recorder_of(crawler: Crawler) -> SiteRecorder:
    recorder = crawler.get_extension(SiteRecorder)
    assert recorder
    return recorder
