"""The one HTTP client. `Client` holds the policy; its two kinds differ only in how they wait."""

import selectors
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from functools import partial
from itertools import filterfalse
from typing import Any, NoReturn, Self, TypeVar

import pycurl

from meta_crawler.net import addresses, responses
from meta_crawler.net.messages import HttpRequest, HttpResponse
from meta_crawler.net.transfer import DISCARD_SECONDS, Http2Error, MalformedAnswerError, Transfer
from meta_crawler.net.urls import host_of, origin_of

T = TypeVar("T")

_DNS_SECONDS = 60
_MOST_HOSTS_KEPT = 4096
_EVENTS = {
    pycurl.POLL_IN: selectors.EVENT_READ,
    pycurl.POLL_OUT: selectors.EVENT_WRITE,
    pycurl.POLL_INOUT: selectors.EVENT_READ | selectors.EVENT_WRITE,
}


class Client(ABC):
    """Keeps connections and DNS answers, but no cookies.

    Names are looked up here rather than by libcurl, so that an address is checked before anything
    connects to it, and so that nothing waits for a resolver past its deadline.
    """

    def __init__(self) -> None:
        self._known: dict[str, tuple[float, list[str]]] = {}
        self._without_http2: set[str] = set()

    async def send(self, request: HttpRequest) -> HttpResponse:
        """Raises PageError."""
        deadline = time.monotonic() + request.timeout
        host, found = host_of(request.url), []
        is_fenced = addresses.are_private_networks_shut_out()
        if request.public_only or is_fenced or not request.proxy:
            found = await self.look_up(host, request.timeout)
            if request.public_only:
                addresses.require_public(host, found)
            elif is_fenced:
                addresses.require_public(host, filterfalse(addresses.is_loopback, found))
            if not found and not request.proxy:
                raise responses.not_found(host)
            if not found and not request.trusts_name:
                raise addresses.unknown_address(host)
        try:
            return await self._exchange(request, found, deadline)
        except MalformedAnswerError:
            if request.method != "GET" or request.body or request.proxy:
                raise
        return await self._send_again(request, found, deadline - time.monotonic())

    async def _exchange(
        self, request: HttpRequest, found: list[str], deadline: float
    ) -> HttpResponse:
        """Over HTTP/2 where the host offers it, until that has failed there."""
        origin = origin_of(request.url)
        tries_http2 = origin not in self._without_http2
        transfer = Transfer(request, found, deadline - time.monotonic(), tries_http2)
        try:
            return transfer.response(await self._perform(transfer))
        except Http2Error:
            self._without_http2.add(origin)
            # The server may have acted on the request.
            if not tries_http2 or request.method not in ("GET", "HEAD"):
                raise
        finally:
            transfer.close()
        return await self._exchange(request, found, deadline)

    async def look_up(self, host: str, timeout: float) -> list[str]:
        """The host's addresses, or none. Raises TimedOutError."""
        if addresses.is_address(host):
            return [host]
        expiry, found = self._known.get(host, (0, []))
        if expiry < time.monotonic():
            try:
                found = await self._in_thread(addresses.look_up, (host,), timeout)
            except TimeoutError:
                raise responses.timed_out(timeout) from None
            if len(self._known) > _MOST_HOSTS_KEPT:
                self._known.clear()
            if found:
                self._known[host] = (time.monotonic() + _DNS_SECONDS, found)
        return found

    async def _send_again(
        self, request: HttpRequest, found: list[str], seconds: float
    ) -> HttpResponse:
        from meta_crawler.net.malformed import fetch

        abandoned = threading.Event()
        try:
            return await self._in_thread(fetch, (request, found, seconds, abandoned), None)
        finally:
            abandoned.set()

    @abstractmethod
    async def _perform(self, transfer: Transfer) -> pycurl.error | None: ...

    @abstractmethod
    async def _in_thread(
        self, call: Callable[..., T], arguments: tuple[Any, ...], timeout: float | None
    ) -> T:
        """On a daemon thread, which is left behind if it is late. Raises TimeoutError."""


class BlockingClient(Client):
    """Its coroutines never suspend, so `run` needs no event loop, and disturbs none."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = selectors.DefaultSelector()
        self._multi = pycurl.CurlMulti()
        self._multi.setopt(pycurl.M_SOCKETFUNCTION, self._watch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._multi.close()
        self._selector.close()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            work.send(None)
        except StopIteration as end:
            result: T = end.value
            return result
        raise RuntimeError("a blocking client cannot wait for an event loop")

    async def _perform(self, transfer: Transfer) -> pycurl.error | None:
        multi, ends = self._multi, []
        transfer.on_enough = lambda: ends.append(time.monotonic() + DISCARD_SECONDS)
        multi.add_handle(transfer.curl)
        try:
            while self._step() and not (ends and ends[0] < time.monotonic()):
                pass
            failed = multi.info_read()[2]
        finally:
            multi.remove_handle(transfer.curl)
        return pycurl.error(*failed[0][1:]) if failed else None

    def _step(self) -> bool:
        """Wait for a socket or libcurl's timer, and say whether the transfer goes on."""
        due = self._multi.timeout() / 1000
        ready = self._selector.select(due if 0 <= due < DISCARD_SECONDS else DISCARD_SECONDS)
        socket = ready[0][0].fd if ready else pycurl.SOCKET_TIMEOUT
        return bool(self._multi.socket_action(socket, 0)[1])

    def _watch(self, wanted: int, socket: int, *_: object) -> None:
        """`CurlMulti.select` would do, but it is blind in a process with over 1,024 open files."""
        if socket in self._selector.get_map():
            self._selector.unregister(socket)
        if wanted in _EVENTS:
            self._selector.register(socket, _EVENTS[wanted])

    async def _in_thread(
        self, call: Callable[..., T], arguments: tuple[Any, ...], timeout: float | None
    ) -> T:
        outcomes: list[Callable[[], T]] = []
        start_thread(call, arguments, outcomes.append).join(timeout)
        if not outcomes:
            raise TimeoutError
        return outcomes[0]()


def start_thread(
    call: Callable[..., T],
    arguments: tuple[Any, ...],
    deliver: Callable[[Callable[[], T]], object],
) -> threading.Thread:
    """`deliver` is given a function that returns what `call` returned, or raises what it raised."""

    def work() -> None:
        try:
            result = call(*arguments)
        except Exception as error:
            deliver(partial(_raise, error))
        else:
            deliver(lambda: result)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _raise(error: Exception) -> NoReturn:
    raise error
