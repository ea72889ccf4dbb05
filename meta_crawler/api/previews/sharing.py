"""Do a piece of work once for all who ask for it."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Hashable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from meta_crawler.net.session import Session
from meta_crawler.net.urls import origin_of

T = TypeVar("T")

_MOST_REMEMBERED = 4096
_REMEMBERED_SECONDS = 600


@dataclass
class _Work(Generic[T]):
    task: asyncio.Task[T]
    waiters: int = 0


class Shared(Generic[T]):
    """Those who ask at once each get their own copy. The last of them to cancel ends the work."""

    def __init__(self) -> None:
        self._running: dict[Hashable, _Work[T]] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._running

    async def get(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        work = self._running.get(key)
        if not work or work.task.done():
            work = self._running[key] = _Work(asyncio.create_task(start()))
        work.waiters += 1
        try:
            result = await asyncio.shield(work.task)
        finally:
            work.waiters -= 1
            if not work.waiters:
                work.task.cancel()
                if self._running.get(key) is work:
                    del self._running[key]
        return deepcopy(result) if work.waiters else result

    async def cancel_all(self) -> None:
        tasks = [work.task for work in self._running.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class SharedResource(Generic[T]):
    """What `read` makes of a URL that a site's pages share. Failures are not remembered."""

    def __init__(self, read: Callable[[Session, str], Coroutine[Any, Any, T]]) -> None:
        self._read = read
        self._reading: Shared[T] = Shared()
        self._results: dict[Hashable, tuple[float, T]] = {}

    async def get(self, session: Session, url: str) -> T:
        """The result is not to be changed. Raises PageError."""
        # The answer depends on the link's site, through its login and the addresses it may reach.
        key = (origin_of(session.start.url), url)
        if (known := self._results.get(key)) and known[0] > time.monotonic():
            return known[1]
        try:
            # The session that began the work may have a later deadline than one that joins it.
            async with asyncio.timeout(session.seconds_left() if key in self._reading else None):
                return await self._reading.get(key, lambda: self._remembered(key, session, url))
        except TimeoutError:
            raise session.timed_out() from None

    async def _remembered(self, key: Hashable, session: Session, url: str) -> T:
        """Part of the shared work, so that nobody finds it ended and its result not yet kept."""
        result = await self._read(session, url)
        if len(self._results) >= _MOST_REMEMBERED:
            del self._results[next(iter(self._results))]
        self._results[key] = (time.monotonic() + _REMEMBERED_SECONDS, result)
        return result
