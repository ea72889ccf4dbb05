"""Limit the requests in flight, in all and for each host."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

# How many rounds of the event loop a woken request needs before libcurl has sent it.
_STEPS_TO_SEND = 4


class Turns:
    """A request waits for its host first, so a slow host's queue does not hold up other hosts.

    The lowest `rank` goes first: a preview that has begun ends before later ones begin.
    """

    def __init__(self, in_all: int, per_host: int) -> None:
        self._all = _Places(in_all)
        self._per_host = per_host
        self._hosts: dict[str, _Places] = {}

    @asynccontextmanager
    async def turn(self, host: str, rank: int) -> AsyncIterator[None]:
        places = self._hosts.get(host) or self._hosts.setdefault(host, _Places(self._per_host))
        taken: list[_Places] = []
        try:
            for each in (places, self._all):
                await each.take(rank)
                taken.append(each)
            yield
        finally:
            for each in taken:
                each.hand_on()
            if places.free == self._per_host and self._hosts.get(host) is places:
                del self._hosts[host]
        # The next requests go out first, and so are on their way while this answer is parsed.
        for _ in range(_STEPS_TO_SEND if self._hosts else 0):
            await asyncio.sleep(0)


class _Places:
    """A semaphore that serves by rank."""

    def __init__(self, number: int) -> None:
        self.free = number
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    async def take(self, rank: int) -> None:
        if self.free:
            self.free -= 1
            return
        given = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (rank, next(self._arrivals), given))
        try:
            await given
        except asyncio.CancelledError:
            if not given.cancelled():
                self.hand_on()
            raise

    def hand_on(self) -> None:
        while self._waiting:
            *_, given = heapq.heappop(self._waiting)
            if not given.done():
                given.set_result(None)
                return
        self.free += 1
