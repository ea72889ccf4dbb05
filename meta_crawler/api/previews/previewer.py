"""`preview` and `Previewer`."""

import asyncio
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from typing import Self, Unpack

from meta_crawler.api.one_page import typed_url
from meta_crawler.api.previews.dripping import without_slow_body
from meta_crawler.api.previews.link import LinkReader, failed_record
from meta_crawler.api.previews.providers import GivenProviders, Providers
from meta_crawler.api.previews.sharing import Shared
from meta_crawler.api.previews.turns import Turns
from meta_crawler.errors import OptionError, PageError
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net.async_client import AsyncClient
from meta_crawler.net.messages import HttpResponse, StopWhen
from meta_crawler.net.session import Policy, Session
from meta_crawler.net.start_urls import StartUrl
from meta_crawler.net.urls import authority_of
from meta_crawler.options.table import Options, PageKeywords, read_values
from meta_crawler.records.types import Record
from meta_crawler.terminal.messages import printable

TIMEOUT_SECONDS = 10


class PreviewKeywords(PageKeywords, total=False):
    """The options that a preview shares with a crawl."""

    check_images: bool


class Previewer:
    """Previews many links on kept connections. Use it in `async with`, on one event loop.

    `concurrency` and `per_host` limit the requests in flight. `timeout` is in seconds, for all
    that one link causes, less the time for which those limits make it wait.
    """

    def __init__(
        self,
        headers: Mapping[str, str] | None = None,
        timeout: float = TIMEOUT_SECONDS,
        public_only: bool = True,
        *,
        proxy: str | None = None,
        concurrency: int = 100,
        per_host: int = 6,
        oembed_providers: GivenProviders | None = None,
        **options: Unpack[PreviewKeywords],
    ) -> None:
        for name, limit in {"concurrency": concurrency, "per_host": per_host}.items():
            if not (isinstance(limit, int) and limit > 0):
                raise OptionError(f"{name} must be a positive whole number, not {limit!r}")
        self._policy = Policy(timeout, public_only, MAX_PAGE_BYTES, headers, proxy)
        chosen = Options(**read_values(options, PreviewKeywords.__annotations__))
        self._reader = LinkReader(chosen, Providers(oembed_providers))
        self._needs_body = bool(chosen.text or chosen.select)
        self._client = AsyncClient(connections=2 * concurrency)
        self._turns = Turns(concurrency, per_host)
        self._ranks = count()
        self._previews: Shared[Record] = Shared()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Cancel the previews that are still running, and close the connections."""
        await self._previews.cancel_all()
        await self._client.close()

    async def preview(self, url: str) -> Record:
        """The record of whatever was pasted. A fault of the link is in its `error`."""
        try:
            start = typed_url(url)
        except OptionError as error:
            record = failed_record(None, PageError(str(error), code="invalid_url"))
            # Even a malformed link may hold a password.
            record["start_url"] = None if "@" in str(url) else printable(str(url))
            return record
        return await self._previews.get(start, lambda: self._read(start))

    async def preview_all(self, urls: Iterable[str]) -> list[Record]:
        """One record for each URL, in their order."""
        return await asyncio.gather(*map(self.preview, [urls] if isinstance(urls, str) else urls))

    async def _read(self, start: StartUrl) -> Record:
        session = _QueuedSession(
            self._client, self._policy, start, self._turns, next(self._ranks), self._needs_body
        )
        return await self._reader.read(session)


def preview(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
    public_only: bool = True,
    timeout: float = TIMEOUT_SECONDS,
    oembed_providers: GivenProviders | None = None,
    **options: Unpack[PreviewKeywords],
) -> Record:
    """The record of any link. It raises only OptionError: a link's own fault is in `error`."""

    async def read() -> Record:
        async with Previewer(
            headers, timeout, public_only, proxy=proxy, oembed_providers=oembed_providers, **options
        ) as previewer:
            return await previewer.preview(url)

    def on_a_loop_of_its_own() -> Record:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(read())

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(on_a_loop_of_its_own).result()
    return on_a_loop_of_its_own()


class _QueuedSession(Session):
    """Waits its turn for each request, with the clock stopped."""

    def __init__(
        self,
        client: AsyncClient,
        policy: Policy,
        start: StartUrl,
        turns: Turns,
        rank: int,
        needs_body: bool,
    ) -> None:
        super().__init__(client, policy, start)
        self._turns, self._rank, self._needs_body = turns, rank, needs_body
        self._waited_until = 0.0

    async def get(
        self, url: str, stop_when: StopWhen, keeps_partial: bool = False, byte_range: str = ""
    ) -> HttpResponse:
        self.seconds_left()
        began = time.monotonic()
        async with self._turns.turn(authority_of(url), self._rank):
            now = time.monotonic()
            self._deadline += now - max(began, self._waited_until)
            self._waited_until = now
            get = partial(super().get, url, keeps_partial=keeps_partial, byte_range=byte_range)
            if keeps_partial and not self._needs_body:
                return await without_slow_body(get, url, stop_when)
            return await get(stop_when)
