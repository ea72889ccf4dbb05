"""Do a piece of work once for all who ask for it."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Hashable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_MOST_REMEMBERED = 4096


@dataclass
class _Work(Generic[T]):
    task: asyncio.Task[T]
    waiters: int = 0


class Shared(Generic[T]):
    """Those who ask at once each get their own copy. The last of them to cancel ends the work."""

    def __init__(self) -> None:
        self._running: dict[Hashable, _Work[T]] = {}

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


class Remembered(Shared[T]):
    """Also keeps each result for a while, not to be changed. What raises is not kept."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._seconds = seconds
        self._results: dict[Hashable, tuple[float, T]] = {}

    async def get(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if (known := self._results.get(key)) and known[0] > time.monotonic():
            return known[1]
        result = await super().get(key, start)
        if len(self._results) >= _MOST_REMEMBERED:
            del self._results[next(iter(self._results))]
        self._results[key] = (time.monotonic() + self._seconds, result)
        return result
