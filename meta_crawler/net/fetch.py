"""Fetch one page over HTTP, within one deadline and on the addresses allowed."""

import socket
import threading
from contextlib import suppress
from typing import Any, NamedTuple, Self

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError

from meta_crawler.net import addresses, responses
from meta_crawler.net.start_urls import StartUrl
from meta_crawler.net.urls import host_of, may_share_login

_CHUNK = 64 * 1024


class Reply(NamedTuple):
    """`headers` has lower-case names. `body` is whole only for an HTML page."""

    status: int
    headers: dict[str, str]
    body: bytes


class Fetcher:
    """Requests one URL and those that it redirects to."""

    def __init__(self, start: StartUrl, public_only: bool, timeout: float, max_bytes: int) -> None:
        self._start, self._timeout, self._max_bytes = start, timeout, max_bytes
        self._public_only = public_only or not addresses.are_private(
            addresses.look_up(host_of(start.url))
        )
        self._sockets: list[socket.socket] = []
        self._expired = False
        self._deadline = threading.Timer(timeout, self._expire)
        self._session = open_session(_WatchedAdapter(self))

    def __enter__(self) -> Self:
        self._deadline.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._deadline.cancel()
        self._session.close()

    def get(self, url: str) -> Reply:
        """Raises PageError."""
        if self._public_only:
            addresses.require_public(host_of(url), addresses.look_up(host_of(url)))
        try:
            with self._session.get(
                url, stream=True, timeout=self._timeout, auth=self._sign, allow_redirects=False
            ) as response:
                reply = self._read(response)
        except (requests.RequestException, HTTPError, UnicodeError) as error:
            if not (self._expired or isinstance(error, requests.Timeout)):
                raise responses.network_error(error, url) from None
            self._expired = True
        # A body that ends where the connection does looks whole even when the deadline cut it.
        if self._expired:
            raise responses.timed_out(self._timeout)
        return reply

    def watch(self, host: str, connected: socket.socket, is_proxy: bool) -> None:
        self._sockets.append(connected)
        if self._expired:
            raise responses.timed_out(self._timeout)
        if self._public_only and not is_proxy:
            # DNS may have given this connection another answer than it gave the check.
            addresses.require_public(host, [connected.getpeername()[0]])

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._start.authorization and may_share_login(self._start.url, request.url or ""):
            request.headers["Authorization"] = self._start.authorization
        return request

    def _read(self, response: requests.Response) -> Reply:
        status = response.status_code
        headers = {
            name.lower(): value.encode("latin-1").decode(errors="replace")
            for name, value in response.headers.items()
        }
        body = bytearray()
        if responses.may_be_page(status, headers):
            for chunk in response.iter_content(_CHUNK):
                body += chunk
                if len(body) > self._max_bytes:
                    raise responses.too_large(self._max_bytes, status)
                if len(body) >= responses.SNIFFED_BYTES and not responses.is_html(headers, body):
                    break
        return Reply(status, headers, bytes(body))

    def _expire(self) -> None:
        self._expired = True
        for connected in self._sockets:
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)


def open_session(adapter: HTTPAdapter) -> requests.Session:
    session = _Session()
    session.headers.update({"User-Agent": responses.USER_AGENT, "Accept": responses.ACCEPT})
    session.mount("http://", adapter)
    session.mount("https://", adapter)
    return session


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hide redirects from requests, which would read their bodies without a limit."""


class _WatchedAdapter(HTTPAdapter):
    """Shows each new connection to the fetcher before anything is sent on it."""

    def __init__(self, fetcher: Fetcher) -> None:
        super().__init__()
        self._fetcher = fetcher

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        watch = self._fetcher.watch

        class Connection(type(pool).ConnectionCls):  # type: ignore[misc]
            def connect(self) -> None:
                super().connect()
                watch(self.host, self.sock, is_proxy=pool.proxy is not None)

        pool.ConnectionCls = Connection
        return pool
