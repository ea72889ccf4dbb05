"""Go through a folder as a crawl goes through a site: links, sitemaps, orphans, and then files."""

import os
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

import orjson

from meta_crawler.crawling.discovery.scope import Scope
from meta_crawler.crawling.discovery.sitemap_files import MAX_SITEMAP_BYTES
from meta_crawler.crawling.discovery.sitemap_queue import SitemapQueue, listed_in
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.job import Job
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.crawling.site_file.url_log import UrlLog
from meta_crawler.errors import PageError
from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.folders.base_path import within_base
from meta_crawler.folders.queue import FolderQueue
from meta_crawler.folders.reader import PageReader, Readers, Reading, Task
from meta_crawler.net import responses
from meta_crawler.net.addresses import is_loopback
from meta_crawler.net.robots import MAX_ROBOTS_BYTES, RobotsFile
from meta_crawler.net.static_host import Answer, StaticHost
from meta_crawler.net.urls import host_of, origin_of, page_key, resolve, without_fragment
from meta_crawler.options.table import Options
from meta_crawler.records.site_file.page_rows import add_file_links
from meta_crawler.records.site_file.spool import Spool
from meta_crawler.records.types import FoundBy, new_record

_ERROR_PAGE = re.compile(r"[/\\](?:40[0134]|410|50[023x]|_?not-found)(?:[/\\]index)?\.html?$", re.I)
_OUTSIDE = "outside the folder"
# A file that is served under more paths than this may have endless ones, by its relative links.
_MOST_PATHS_A_FILE = 20

# A visit that has its record, whether the page was read, and the record's JSON if it is wanted.
Recorded = tuple[Visit, bool, bytes | None]


class FolderWalk:
    """Spools what a site file holds of the folder. robots.txt is recorded, but not obeyed."""

    def __init__(
        self, host: StaticHost, options: Options, outcome: Outcome, crawled_at: str, spool: Spool
    ) -> None:
        self.options, self.outcome, self.crawled_at = options, outcome, crawled_at
        self.scope = Scope(options)
        self.frontier = FolderQueue(options.limit)
        self.expected = 0
        self._host = host
        self._log = UrlLog(self, spool)
        self._sitemaps = SitemapQueue(self.scope, outcome, self._log.sitemap)
        self._start = Visit.starting_at(host.url)
        self._paths_read: Counter[str | None] = Counter()
        self._failures: list[Recorded] = []

    def run(self, job: Job, *, for_feeds: bool, may_fork: bool) -> Generator[Recorded, None, None]:
        """Each page as it is spooled. Raises OSError if the spool cannot be written."""
        options = self.options
        is_whole_site = options.depth is None
        reads_sitemaps = is_whole_site and options.sitemap
        files = self._host.files.html_files() if options.depth != 0 else {}
        whole = job.whole_records or for_feeds
        reader = PageReader(self._host, options, self.crawled_at, whole=whole, returns=for_feeds)
        sizes = list(files.values())[: options.limit]
        self.expected = len(sizes)
        with closing(Readers(reader, sizes, may_fork=may_fork)) as readers:
            self._add_sitemaps(self._read_robots())
            for url in dict.fromkeys(start.url for start in options.url):
                self.frontier.meet(url)
                self._queue(Visit.starting_at(url))
            yield from self._read_pages(readers)
            while reads_sitemaps and self._sitemaps and not self.frontier.is_full():
                self._read_sitemaps()
                yield from self._read_pages(readers)
            if is_whole_site and not self.frontier.is_full():
                unread = self._unread(sorted(files))
                for file in filter(_is_a_page_of_its_own, unread):
                    self._follow(self._host.url_of(file), self._start, "folder")
                yield from self._read_pages(readers)
                for file in filter(_ERROR_PAGE.search, unread):
                    self._read_error_page(self._host.url_of(file))
        for url in job.known_urls if not self.frontier.is_full() else ():
            if not self.frontier.has_met(url):
                self._log.meet(url, self._start, is_followed=False)
        while job.check_files and (due := self._log.take_due(is_full=self.frontier.is_full())):
            for candidate in due.values():
                self._check(candidate.visit)
        for rule, url, end in self._host.faulty_rules():
            self._log.rows(self._start).add(
                "crawl_host_rules",
                url=url,
                key=page_key(url),
                path=rule.file,
                line=rule.line,
                rule=f"{rule.written} {rule.target}".strip(),
                problem=rule.problem,
                ends_in=end,
            )
        if self.frontier.is_full():
            self._log.cut_by.add("limit")
        self._log.close(has_read_sitemaps=reads_sitemaps)

    def _follow(self, url: str, source: Visit, found_by: FoundBy = "link") -> None:
        """Queue the page at `url`, if it is one for this audit and is new."""
        if (page := self.scope.page_url(url, source)) and self.frontier.meet(page):
            visit = source.leading_to(page)
            if found_by != "link":
                referrer = source.url if found_by == "sitemap" else None
                visit = visit._replace(depth=1, found_by=found_by, referrer=referrer)
            self._queue(visit)

    def _queue(self, visit: Visit) -> None:
        """The host is asked at once, so that the order does not depend on the number of cores."""
        try:
            if not (answer := self._answer(visit)):
                if visit.found_by == "start":
                    self.frontier.add(visit, PageError(_OUTSIDE))
                return
            status, headers = answer.status, answer.headers
            target = responses.redirect_location(visit.url, status, headers)
            if answer.same_as:
                self._respell(visit, answer.same_as)
            elif target := target or responses.header_refresh_target(visit.url, status, headers):
                self._redirect(visit, target, status)
            elif not 200 <= status < 300:
                raise responses.status_error(status, headers)
            elif _is_html(answer):
                self.frontier.add(visit, answer)
            else:
                self._log.file(visit, status, headers)
                self.outcome.skip("not HTML")
        except PageError as error:
            self.frontier.add(visit, error)

    def _respell(self, visit: Visit, url: str) -> None:
        """Read the page under its own URL, and know the visit's as another spelling of that."""
        self._log.answer(visit, "unchecked", key=page_key(url), error="another spelling")
        if self.frontier.meet(url):
            self._queue(visit._replace(url=url))

    def _redirect(self, visit: Visit, target: str, status: int) -> None:
        self._log.hop(visit, target, status)
        target, passed = without_fragment(target), (*visit.redirects, visit.url)
        try:
            responses.check_redirect(passed, target, status)
        except PageError as error:
            self.frontier.add(visit, error)
            return
        is_start = visit.found_by == "start"
        if not self.scope.holds(target, visit):
            self.outcome.skip("redirected off the site")
        elif not (is_start or self.scope.phrases.allow(target)):
            self.outcome.skip("redirected to an excluded URL")
        elif self.frontier.meet(target) or is_start or page_key(target) in map(page_key, passed):
            self._queue(visit._replace(url=target, redirects=passed))

    def _answer(self, visit: Visit) -> Answer | None:
        """None, which is logged, for a URL that the folder does not answer."""
        if not (answer := self._host.answer(visit.url)):
            self.outcome.skip(_OUTSIDE)
            if meant := within_base(self._host, visit.url):
                reason = f"the folder has {meant}"
                self._log.answer(visit, "unchecked", error=reason, error_code="outside_base")
            else:
                self._log.answer(visit, "unchecked", error=_OUTSIDE, error_code="outside_folder")
        elif answer.file and answer.status == 404:
            self.outcome.remark(f"Not served, since it leads out of the folder: {answer.file}")
        return answer

    def _read_pages(self, readers: Readers) -> Iterator[Recorded]:
        for (visit, answer), reading in readers.read(self._take):
            if reading.refresh_target:
                self._paths_read[answer.file] += 1
                self.frontier.give_back()
                self._redirect(visit, reading.refresh_target, answer.status)
            elif reading.error:
                self._paths_read[answer.file] += 1
                self._fail(visit, reading.error)
            else:
                self._note_page(visit, answer, reading)
                yield visit, True, reading.record
            yield from self._take_failures()
        yield from self._take_failures()

    def _take(self) -> Task | None:
        while taken := self.frontier.take():
            visit, answer = taken
            if isinstance(answer, Answer):
                return visit, answer
            self._fail(visit, answer)
        return None

    def _take_failures(self) -> list[Recorded]:
        failures, self._failures = self._failures, []
        return failures

    def _note_page(self, visit: Visit, answer: Answer, reading: Reading) -> None:
        for table, line in reading.rows:
            self._log.spool.write(table, line)
        self._sitemaps.add_linked(visit, reading.sitemaps)
        self._paths_read[answer.file] += "?" not in visit.url or not self._paths_read[answer.file]
        if self.options.trap_guard and self._paths_read[answer.file] > _MOST_PATHS_A_FILE:
            self._log.cut_by.add("trap")
            self.outcome.remark(f"Cut a trap: {answer.file} is served under ever more paths.")
        elif self.options.depth is None or visit.depth < self.options.depth:
            for target in reading.targets:
                if target.is_followed and not self.frontier.has_met(target.url):
                    self._follow(target.url, visit)
        self._log.page(visit, reading.targets)

    def _fail(self, visit: Visit, error: PageError) -> None:
        if visit.found_by == "start":
            self.outcome.start_error = self.outcome.start_error or error.at(visit.url)
        record = new_record(visit.url, error.status)
        record.update({"error": str(error), "error_code": error.code})
        visit.describe_in(record, self.crawled_at)
        as_json = orjson.dumps(record)
        self._log.failure(visit, record, as_json)
        self._failures.append((visit, False, as_json))

    def _read_robots(self) -> list[str]:
        """The sitemaps that it names."""
        origin = origin_of(self._host.url)
        status, body = 404, b""
        with suppress(PageError):
            if answer := self._host.follow(f"{origin}/robots.txt")[1]:
                status, body = answer.status, answer.start(MAX_ROBOTS_BYTES)
        text = body.decode(errors="replace") if status == 200 else None
        self._log.rows(self._start).add("crawl_robots", origin=origin, status=status, text=text)
        return RobotsFile(body).sitemaps if body else []

    def _add_sitemaps(self, named: list[str]) -> None:
        """The folder's own is read under a base path too, and if robots.txt looks on localhost."""
        host = self._host
        self._sitemaps.add_site(self._start, named)
        own = f"{host.url}sitemap.xml"
        if host.file_at(own) and all(is_loopback(host_of(resolve(it, own) or own)) for it in named):
            self._sitemaps.add_site(self._start, [], guess=own)

    def _read_sitemaps(self) -> None:
        sitemaps = self._sitemaps
        while sitemaps:
            sitemap = sitemaps.take()
            try:
                url, answer = self._host.follow(sitemap.url)
                if not answer and sitemap.referrer:
                    self.outcome.skip(_OUTSIDE)
                    continue
                status, body = (
                    (answer.status, answer.body(MAX_SITEMAP_BYTES)) if answer else (404, b"")
                )
                pages = sitemaps.read(sitemap, listed_in(url, status, body))
            except PageError as error:
                pages = sitemaps.failed(sitemap, error, is_just_missing=error.status == 404)
            for url in pages:
                self._follow(url, sitemap, "sitemap")

    def _unread(self, files: list[str]) -> list[str]:
        read = self._paths_read.keys() - {None}
        read |= {os.path.realpath(file) for file in read.difference(files) if file}
        return [file for file in files if file not in read]

    def _read_error_page(self, url: str) -> None:
        """Its links are checked, though it is no page of the site."""
        with suppress(PageError):
            url, answer = self._host.follow(url)
            if not (answer and self.scope.phrases.allow(url)):
                return
            page = Document(answer.body(MAX_PAGE_BYTES), url, answer.headers)
            rows, links = self._log.rows(self._start), page.page_links.written()
            rows.add_url(
                url, "unchecked", internal=True, error="an error page", error_code="excluded"
            )
            targets = add_file_links(rows, url, links, page.base_url or url, page.encoding)
            self._log.meet_all(targets, self._start)

    def _check(self, visit: Visit) -> None:
        try:
            if not (answer := self._answer(visit)):
                return
            if target := responses.redirect_location(visit.url, answer.status, answer.headers):
                self._log.hop(visit, target, answer.status)
            else:
                has_links = self._log.has_links(visit.url, answer.status, answer.headers)
                body = answer.body(MAX_PAGE_BYTES) if has_links or _is_html(answer) else b""
                self._log.checked(visit, answer.status, answer.headers, body)
        except PageError as error:
            self._log.failed(visit, error)


def _is_html(answer: Answer) -> bool:
    headers = answer.headers
    return responses.is_html(headers, b"") or (
        responses.may_be_page(answer.status, headers)
        and responses.is_html(headers, answer.start(responses.SNIFFED_BYTES))
    )


def _is_a_page_of_its_own(file: str) -> bool:
    """False for a host's error page, a part that a script loads, and a site owner's token."""
    if _ERROR_PAGE.search(file):
        return False
    try:
        with open(file, "rb") as opened:  # noqa: PTH123
            return responses.is_whole_page(opened.read(responses.SNIFFED_BYTES))
    except OSError:
        # Reading it will report that.
        return True
