"""What Splash and Chromium share: the tabs, the deadline, and what a page starts with."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, TypeVar, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Abandoned, Component
from meta_crawler.crawling.fetch import fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.rendering.pages import Rendering, is_same_page
from meta_crawler.crawling.rendering.resources import Resources, complete_request
from meta_crawler.errors import MetaCrawlerError, PageError, ServiceError
from meta_crawler.extract.document import Document
from meta_crawler.net import responses

_T = TypeVar("_T")

_PAGES_AT_ONCE = 8
_SECONDS_TO_START = 60


@dataclass
class FetchedPage:
    """A page for a browser, which is given the markup and so does not ask the site again."""

    visit: Visit
    markup: bytes
    content_type: str
    # What the middlewares gave the page's own URL: user agent, login and proxy.
    request: Request
    cookies: dict[str, str]
    http_only: set[str]

    def header(self, name: str) -> str:
        return (self.request.headers.get(name) or b"").decode("latin-1")

    def departure(self, target: str, cookies: dict[str, str]) -> Rendering | None:
        """Where the page went. None for a reload, unless it set a cookie to get past a gate."""
        changed = dict(cookies.items() - self.cookies.items())
        is_reload = is_same_page(target, self.visit.url)
        if is_reload and (not changed or self.visit.url in self.visit.redirects):
            return None
        return Rendering(target, cookies=changed)


class Renderer(Component, ABC):
    """Answers each "render" side_request in place of a download."""

    # Added to a page's time, for a renderer that keeps the time itself.
    grace_seconds = 0.0

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        # How long one request, or a page that never comes to rest, is waited for.
        self.patience = self.timeout / 3
        self.resources = Resources(crawler, self.patience)
        self._tabs = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._started: asyncio.Task[None] | None = None
        crawler.signals.connect(self.close, signals.spider_closed)

    def check(self, request: Request) -> None:
        """Raise OptionError if the renderer cannot make requests as this one is made."""

    @abstractmethod
    async def start(self) -> None:
        """Raise a MetaCrawlerError that says what to do, unless the renderer works."""

    @abstractmethod
    async def render(self, fetched: FetchedPage) -> Rendering:
        """The rendered page. Raises PageError, or ServiceError if the renderer is at fault."""

    async def close(self) -> None:
        """Let go of what `start` opened."""

    async def process_request(self, request: Request) -> Response | None:
        kind = visit_of(request).kind
        try:
            self.check(request)
            # Every request comes by here, so a site is asked nothing if the renderer is missing.
            self._started = self._started or asyncio.create_task(self._start())
            await asyncio.shield(self._started)
            if kind == "render":
                async with self._tabs:
                    seconds = self.timeout + self.grace_seconds
                    rendering = await self._within(seconds, self.render(self._fetched(request)))
                # Not orjson, which refuses the half of a surrogate pair that scripts may leave.
                return Response(request.url, body=json.dumps(vars(rendering)).encode())
        except PageError:
            raise
        except MetaCrawlerError as error:
            # Ctrl-C reaches the browser too.
            if not self.is_closing:
                self.crawl.fail(error)
            raise Abandoned from None
        return await complete_request(request, self.crawler) if kind == "resource" else None

    async def _start(self) -> None:
        try:
            await self._within(_SECONDS_TO_START, self.start())
        except PageError:
            engine = self.crawl.options.render
            raise ServiceError(f"{engine} did not start in {_SECONDS_TO_START} s") from None

    async def _within(self, seconds: float, work: Coroutine[Any, Any, _T]) -> _T:
        """The work's result. Raises TimedOutError, or Abandoned once the crawl is closing."""
        task, clock = asyncio.create_task(work), asyncio.create_task(self.pause(seconds))
        done, _ = await asyncio.wait((task, clock), return_when=asyncio.FIRST_COMPLETED)
        task.cancel()
        clock.cancel()
        await asyncio.gather(task, clock, return_exceptions=True)
        if task in done:
            return task.result()
        clock.result()
        raise responses.timed_out(self.timeout)

    def _fetched(self, request: Request) -> FetchedPage:
        plain = cast(Document, fetch_of(request).to_render)
        markup, encoding = plain.markup, plain.encoding
        # Without a byte order mark and in an encoding that holds ASCII, markup can be prefixed.
        if encoding.startswith("UTF-"):
            markup = markup.decode(encoding, "replace").removeprefix("\ufeff").encode()
            encoding = "UTF-8"
        # A browser's interface takes text. Of two cookies with one name, the first counts.
        held = self.crawl.cookies.cookies_for(visit_of(request).url)[::-1]
        cookies = {
            each.name: each.value.encode("latin-1").decode(errors="replace") for each in held
        }
        http_only = {each.name for each in held if each.http_only}
        content_type = f"text/html;charset={encoding}"
        return FetchedPage(visit_of(request), markup, content_type, request, cookies, http_only)


def script_call(name: str, *arguments: object) -> str:
    """A call of the function in one of this package's .js files, safe inside a script element."""
    source = files("meta_crawler.crawling.rendering").joinpath(name).read_text("ascii")
    listed = json.dumps(arguments).replace("<", r"\u003c")
    return f"{source}.apply(null, {listed});"
