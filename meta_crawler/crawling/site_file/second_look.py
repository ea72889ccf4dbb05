"""Ask, at the end of a crawl that adds to a site file, for what is not as it was before.

So a passing failure is no news, and a page that nothing leads to is known to be gone, moved or
only unlinked. These requests are checks, and give no record.
"""

from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.extensions.sitemaps import Sitemaps
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.url_log import Candidate, UrlLog
from meta_crawler.net.cache_busters import without_cache_busters
from meta_crawler.net.urls import origin_of, site_key
from meta_crawler.records.site_file.expectations import Expectations

# A redirect that picks one of two targets gives the same one this often once in 64 times.
_TRIES_OF_A_REDIRECT = 6
_MOST_REDIRECTS_TRIED_AGAIN = 50


class SecondLook:
    def __init__(
        self, crawl: CrawlContext, log: UrlLog, expected: Expectations, sitemaps: Sitemaps | None
    ) -> None:
        self._sitemaps = sitemaps
        self._crawl = crawl
        self._log = log
        self._expected = expected
        self._rounds = 0
        # The temporary redirects that lead somewhere new, each with that target.
        self._new_targets: dict[int, int | None] = {}

    def add_candidates(self) -> bool:
        """Give the log the next round's URLs to check. False if there are none."""
        if self._sitemaps and not (self._sitemaps.is_done or self._crawl.frontier.queue.is_full()):
            return False
        self._rounds += 1
        if self._rounds == 1:
            self._meet_unlinked_pages()
        elif self._rounds == 2:
            self._ask_for_surprises()
        else:
            self._ask_for_redirects()
        return bool(self._log.candidates) or (self._rounds == 1 and self.add_candidates())

    def _meet_unlinked_pages(self) -> None:
        """Not those that the crawl would have left out even if they were linked."""
        crawl, log = self._crawl, self._log
        if crawl.frontier.queue.is_full() or any(each.is_cut for each in crawl.frontier.unread()):
            return
        most_clicks = crawl.options.depth
        failed = {visit.url for visit, target in log.doubtful.values() if target is None}
        # The start URL's own site may now redirect to another domain.
        sites = log.sites_read | {site_key(start.url) for start in crawl.options.url}
        sites -= {site_key(f"{origin}/") for origin in crawl.origins_down}
        for url, start_url, depth in self._expected.pages:
            if (
                site_key(url) in sites
                and not (crawl.frontier.has_met(url) or start_url in failed)
                and (most_clicks is None or (depth is not None and depth <= most_clicks))
                and crawl.scope.phrases.allow(url)
                and without_cache_busters(url) == url
            ):
                log.meet(url, Visit(start_url, start_url, site_key(url)), is_followed=False)

    def _ask_for_surprises(self) -> None:
        working, targets = self._expected.working, self._expected.targets
        for number, (visit, target) in self._log.doubtful.items():
            if target is None:
                if number in working and origin_of(visit.url) not in self._crawl.origins_down:
                    self._ask_again(number, visit)
            elif targets.get(number, target) != target:
                self._new_targets[number] = target
                self._ask_again(number, visit)

    def _ask_for_redirects(self) -> None:
        """Until each has shown that it picks its target by chance, or has had enough tries."""
        log, unsettled = self._log, {}
        for number, target in self._new_targets.items():
            if log.doubtful[number][1] in (target, None):
                unsettled[number] = target
            else:
                log.spool.add("random_redirects", {"crawled_at": log.crawled_at, "id": number})
        self._new_targets = dict(list(unsettled.items())[:_MOST_REDIRECTS_TRIED_AGAIN])
        for number in self._new_targets if self._rounds <= _TRIES_OF_A_REDIRECT + 1 else ():
            self._ask_again(number, log.doubtful[number][0])

    def _ask_again(self, number: int, visit: Visit) -> None:
        check = visit.side_request("check", visit.url) if visit.handling.is_page else visit
        self._log.candidates[number] = Candidate(check, visit.identity, is_spelling=False)
