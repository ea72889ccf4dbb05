"""The queue that workers share."""

from contextlib import suppress
from typing import Any, Literal

import orjson

from meta_crawler import errors
from meta_crawler.crawling.context import CrawlContext
from meta_crawler.crawling.frontier.queues import VisitQueue
from meta_crawler.crawling.frontier.redis_link import RedisAnswer, RedisLink
from meta_crawler.crawling.frontier.shared_cookies import SharedCookies
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError, ServiceError
from meta_crawler.net.cookies import CookieJar
from meta_crawler.net.urls import origin_of

# What an idle worker does next: wait for pages, read sitemaps and end the crawl, or close.
Duty = Literal["wait", "lead", "save"]

_PAGE_ERRORS = {
    name: kind
    for name, kind in vars(errors).items()
    if isinstance(kind, type) and issubclass(kind, PageError)
}


class RedisQueue(VisitQueue):
    """A queue that leases its visits, and takes them back from a worker that goes away.

    If Redis fails, the crawl is failed, and from then on this queue is empty.
    """

    is_shared = True
    # Until a record is in its file, its visit goes back to the queue like one that is leased.
    saves_at_once = True

    def __init__(self, link: RedisLink, crawl: CrawlContext) -> None:
        super().__init__()
        self.crawl = crawl
        self._redis = link
        self._latest = RedisAnswer()
        self._cookies = SharedCookies()
        self._held = 0
        self._has_failed = False
        self._read_origins: set[str] = set()
        # These go with the next call, so a page's links are queued no later than it is finished.
        self._found: list[tuple[int, str, str]] = []
        self._read_pages: dict[str, str] = {}

    def add(self, visit: Visit) -> None:
        try:
            self._found.append((visit.depth, visit.identity, _packed(visit)))
        except TypeError:
            self._fail(self._redis.error("a page's request may hold only what JSON can"))

    def take(self) -> Visit | None:
        visit = self._visit(self._call("take", held=self._held))
        self._held += bool(visit)
        return visit

    def finish(self, visit: Visit, recorded: bool) -> None:
        self._held -= 1
        error = self.crawl.outcome.start_error if visit.found_by == "start" else None
        self._call(
            "finish",
            key=visit.identity,
            recorded=recorded,
            saved=self.saves_at_once,
            start_error=error and _packed((type(error).__name__, str(error), error.status)),
        )

    def claim(self, key: str, identity: str) -> str:
        return self._call("claim", key=key, identity=identity) or identity

    def defer(self, identity: str, holder: str) -> bool:
        return self._call("defer", identity=identity, holder=holder) is not False

    def waiting(self) -> int:
        return self._latest.waiting

    def is_full(self) -> bool:
        return self._latest.is_full

    def workers(self) -> int:
        return self._latest.workers

    def read_elsewhere(self, origin: str) -> Visit | None:
        return self._visit(self._call("read_page", origin=origin))

    def note_read(self, page: Visit) -> None:
        if (origin := origin_of(page.url)) not in self._read_origins:
            self._read_origins.add(origin)
            self._read_pages[origin] = _packed(page)

    def a_page_of_each_site(self) -> list[Visit]:
        return list(filter(None, map(self._visit, self._call("read_pages") or ())))

    def beat(self) -> None:
        self._call("beat")

    def duty(self) -> Duty:
        duty: Duty = self._call("idle") or "save"
        return duty

    def end_crawl(self) -> bool:
        """End the crawl, as its leader. False while there are pages or files to wait for."""
        self._call("end_crawl")
        return self._latest.is_over

    def start_error(self) -> PageError | None:
        """Why no worker could read a start URL, if none could."""
        if not (packed := self._call("start_error") or self._latest.verdict):
            return None
        name, message, status = orjson.loads(packed)
        return _PAGE_ERRORS.get(name, PageError)(message, status)

    def leave(self, saved: bool) -> None:
        """Give back what is unfinished. If Redis cannot hear it, the others notice the silence."""
        if not self._has_failed:
            with suppress(ServiceError):
                self._send("leave", saved=saved)

    def _call(self, action: str, **details: Any) -> Any:
        if not self._latest.is_over:
            try:
                self._latest = self._send(action, **details)
            except ServiceError as error:
                self._fail(error)
        return self._latest.answer

    def _send(self, action: str, **details: Any) -> RedisAnswer:
        found, read_pages, self._found, self._read_pages = self._found, self._read_pages, [], {}
        # Without links to follow, no page depends on what another has set.
        jar = self.crawl.cookies if self.crawl.options.depth != 0 else CookieJar()
        answer = self._redis.call(
            action,
            found=found,
            read_pages=read_pages,
            cookies=self._cookies.changes_in(jar),
            cookie_serial=self._latest.cookie_serial,
            **details,
        )
        self._cookies.merge(answer.cookies or {}, jar)
        return answer

    def _fail(self, error: ServiceError) -> None:
        self._has_failed, self._latest = True, RedisAnswer(is_over=True)
        self.crawl.fail(error)

    def _visit(self, packed: str | None) -> Visit | None:
        if not packed:
            return None
        try:
            visit = Visit(*orjson.loads(packed))
            return visit._replace(redirects=tuple(visit.redirects))
        except (TypeError, ValueError):
            self._fail(self._redis.error("it holds a visit that this version cannot read"))
            return None


def _packed(values: tuple[Any, ...]) -> str:
    return orjson.dumps(list(values)).decode()
