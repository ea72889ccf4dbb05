"""The HTTP client on an asyncio event loop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import pycurl

from meta_crawler.net.client import Client, T, start_thread
from meta_crawler.net.transfer import DISCARD_SECONDS, Transfer


class AsyncClient(Client):
    """Cancelling a `send` ends its request. Past `connections`, the longest idle is closed."""

    def __init__(self, connections: int = 128) -> None:
        super().__init__()
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, connections)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._multi.aclose()

    async def _perform(self, transfer: Transfer) -> pycurl.error | None:
        done = self._multi.add_handle(transfer.curl)
        transfer.on_enough = lambda: done.get_loop().call_later(
            DISCARD_SECONDS, _settle, done, None
        )
        try:
            await done
        except pycurl.error as failure:
            return failure.with_traceback(None)
        finally:
            # pycurl would remove it too, but only after the caller has closed the handle.
            if transfer.curl.multi():
                with suppress(RuntimeError):
                    self._multi.remove_handle(transfer.curl)
        return None

    async def _in_thread(
        self, call: Callable[..., T], arguments: tuple[Any, ...], timeout: float | None
    ) -> T:
        # The loop's own executor has few threads, and a slow resolver would hold them all.
        loop = asyncio.get_running_loop()
        done: asyncio.Future[Callable[[], T]] = loop.create_future()

        def deliver(outcome: Callable[[], T]) -> None:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(_settle, done, outcome)

        start_thread(call, arguments, deliver)
        async with asyncio.timeout(timeout):
            return (await done)()


def _settle(future: asyncio.Future[Any], result: object) -> None:
    if not future.done():
        future.set_result(result)
