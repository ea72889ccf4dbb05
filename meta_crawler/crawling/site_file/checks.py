"""Ask once for each URL that the crawl met and did not read: files, assets and other sites."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from meta_crawler import errors
from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Abandoned, Component, headers_of
from meta_crawler.crawling.fetch import Fetch
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.site_file.url_log import Candidate, UrlLog
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import headers_suffice
from meta_crawler.net.urls import authority_of, without_fragment

# From another site these turn a robot away, and say nothing of what a visitor would get.
_WALL_STATUSES = frozenset({401, 403, 405, 406, 407, 408, 418, 429, 451, 503, 999})
_WALL_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_DEAD_SITE = (errors.DnsError, errors.ConnectionFailedError, errors.CertificateError)


class Checker(Component):
    """It works in rounds. Where a redirect leads is a candidate for the next."""

    def __init__(self, crawler: Crawler, log: UrlLog) -> None:
        super().__init__(crawler)
        self._log = log
        settings = crawler.settings
        self._slots = asyncio.Semaphore(settings.getint("CONCURRENT_REQUESTS") or 32)
        self._at_once = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._round: asyncio.Task[None] | None = None
        self._hosts_left_alone: dict[str, str] = {}
        self._cookie_setters: set[str] = set()
        # What another worker checks, by the page on which that worker met it.
        self._left_to: defaultdict[str, dict[int, Candidate]] = defaultdict(dict)
        self._read_here: set[str] = set()

    def take_over(self, page: Visit) -> None:
        """A page comes to a second worker only when the first was lost, with its checks."""
        if self.crawl.options.redis:
            self._read_here.add(page.identity)
            self._log.candidates |= self._left_to.pop(page.identity, {})

    def keeps_busy(self) -> bool:
        """Start a round if there is need of one."""
        if self._round:
            return True
        by_host: defaultdict[str, list[Visit]] = defaultdict(list)
        due = self._log.take_due(is_full=self.crawl.frontier.queue.is_full())
        for number, candidate in due.items():
            if self._is_ours(number, candidate):
                by_host[authority_of(candidate.visit.url)].append(candidate.visit)
        if by_host:
            self.crawl.outcome.count("checks_due", sum(map(len, by_host.values())))
            self._round = asyncio.create_task(self._check_all(list(by_host.values())))
        return bool(by_host)

    def _is_ours(self, number: int, candidate: Candidate) -> bool:
        """Whether it may be asked for, and no other worker checks it."""
        visit, frontier = candidate.visit, self.crawl.frontier
        if self.crawl.actions.against_visit(visit):
            return False
        if not self.crawl.options.redis or visit.redirects:
            return True
        holder = frontier.queue.claim(f"check {visit.url}", candidate.met_by)
        if holder == candidate.met_by or holder in self._read_here:
            return True
        self._left_to[holder][number] = candidate
        return False

    async def _check_all(self, by_host: list[list[Visit]]) -> None:
        lanes = []
        for visits in by_host:
            waiting = iter(visits)
            at_once = 1 if visits[0].kind == "external" else self._at_once
            lanes += [self._check_each(waiting) for _ in range(at_once)]
        for fault in await asyncio.gather(*lanes, return_exceptions=True):
            if isinstance(fault, errors.MetaCrawlerError):
                self.crawl.fail(fault)
            elif fault and not self.is_closing:
                self.crawl.fail(errors.MetaCrawlerError(f"a check was lost to {fault!r}"))
        self._round = None
        self.wake_engine()

    async def _check_each(self, visits: Iterator[Visit]) -> None:
        for visit in visits:
            await self._check(visit)
            self.crawl.outcome.count("checks")
            self.crawl.send_signal(crawl_signals.url_checked)

    async def _check(self, visit: Visit) -> None:
        if reason := self._hosts_left_alone.get(authority_of(visit.url)):
            self._give_up(visit, reason)
            return
        try:
            async with self._slots:
                response = await self.send(self._request(visit))
            self._note_answer(visit, response)
        except Abandoned:
            raise
        except IgnoreRequest as error:
            self._give_up(visit, str(error) or "ignored by a middleware")
        except errors.PageError as error:
            self._note_failure(visit, error)

    def _request(self, visit: Visit) -> Request:
        """A GET that mostly stops at the headers, since servers often answer HEAD wrongly."""

        def has_enough(status: int, headers: Headers, body: bytearray) -> bool:
            if self._log.has_links(visit.url, status, headers):
                return len(body) > MAX_PAGE_BYTES // 2
            return responses.is_no_page(status, headers, body)

        stop_when = headers_suffice if visit.kind == "external" else has_enough
        return Fetch(visit, stop_when=stop_when).request({"dont_redirect": True})

    def _note_answer(self, visit: Visit, response: Response) -> None:
        status, headers = response.status, headers_of(response)
        is_external = visit.kind == "external"
        if is_external and _is_wall(status, headers):
            if status == 429 or "retry-after" in headers:
                self._hosts_left_alone[authority_of(visit.url)] = f"HTTP {status}"
            self._give_up(visit, f"HTTP {status}", status)
        elif target := responses.redirect_location(visit.url, status, headers):
            passed = (*visit.redirects, visit.url)
            if "set-cookie" in headers:
                self._cookie_setters.add(visit.url)
            if without_fragment(target) in passed and not self._cookie_setters.isdisjoint(passed):
                self._give_up(visit, "it asks for cookies", status)
            else:
                self._log.hop(visit, target, status)
        elif is_external and responses.is_page(status, headers, response.body):
            self._log.answer(visit, "page", status=status, content_type=headers.media_type)
        else:
            self._log.checked(visit, status, headers, response.body)

    def _note_failure(self, visit: Visit, error: errors.PageError) -> None:
        cause = str(error)
        if visit.kind == "external" and not _is_dead_site(error):
            if isinstance(error, errors.TimedOutError):
                self._hosts_left_alone[authority_of(visit.url)] = cause
            self._give_up(visit, cause, error.status)
        elif error.code == "robots_forbidden":
            self._log.answer(visit, "blocked", error=cause, error_code=error.code)
        elif isinstance(error, errors.RobotsError):
            self._give_up(visit, cause)
        else:
            self._log.failed(visit, error)

    def _give_up(self, visit: Visit, cause: str, status: int | None = None) -> None:
        self.crawl.outcome.skip("could not be checked")
        error = f"could not be checked: {cause}"
        self._log.answer(visit, "unchecked", status=status, error=error, error_code="check_failed")


def _is_dead_site(error: errors.PageError) -> bool:
    return isinstance(error, _DEAD_SITE) and not isinstance(error, errors.IncompleteChainError)


def _is_wall(status: int, headers: Headers) -> bool:
    return status in _WALL_STATUSES or any(name in headers for name in _WALL_HEADERS)
