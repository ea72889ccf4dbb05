"""Ask again for an answer that libcurl refuses and browsers read, such as a header with no colon.

libcurl only makes the connection here. It blocks, so the clients run it in a thread.
"""

import io
import re
import selectors
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from threading import Event
from typing import Any, TypeAlias

import pycurl

from meta_crawler.errors import ConnectionFailedError, PageError, PageTooLargeError
from meta_crawler.net import responses
from meta_crawler.net.curl import error_for, header_lines, is_unannounced_close, new_handle
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpRequest, HttpResponse
from meta_crawler.net.reader import AnswerReader
from meta_crawler.net.urls import authority_of, origin_of

_MOST_HEAD_BYTES = 256 * 1024
_PIECE_BYTES = 16 * 1024
_POLL_SECONDS = 0.1
_STATUS_LINE = re.compile(rb".{0,4}?HTTP\S*[ \t]*(\d{3})?", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]+")


_Stream: TypeAlias = "io.BufferedReader[_Connection]"


def fetch(
    request: HttpRequest, found: Sequence[str], seconds: float, abandoned: Event
) -> HttpResponse:
    """For a GET without a proxy. Raises PageError."""
    with new_handle(request, found, seconds) as curl:
        connection = _Connection(curl, request, time.monotonic() + seconds, abandoned)
        connection.open()
        stream = io.BufferedReader(connection)
        reader = AnswerReader(request, *_head(stream))
        try:
            pieces = _body(stream, reader.status, reader.headers)
            while not reader.has_enough and (piece := next(pieces, None)):
                reader.feed(piece)
        except PageError as fault:
            return reader.response(fault)
        return reader.response()


class _Connection(io.RawIOBase):
    def __init__(
        self, curl: pycurl.Curl, request: HttpRequest, deadline: float, abandoned: Event
    ) -> None:
        self._curl, self._request = curl, request
        self._deadline, self._abandoned = deadline, abandoned

    def open(self) -> None:
        url, curl = self._request.url, self._curl
        curl.setopt(pycurl.CONNECT_ONLY, True)
        curl.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
        lines = [line for line in header_lines(self._request) if b": " in line]
        if not any(line.lower().startswith(b"host:") for line in lines):
            lines.insert(0, f"Host: {authority_of(url)}".encode())
        start = f"GET {url[len(origin_of(url)) :]} HTTP/1.1".encode()
        unsent = b"\r\n".join([start, *lines, b"Connection: close", b"\r\n"])
        try:
            curl.perform()
            while unsent:
                self._wait(to_write=True)
                with suppress(BlockingIOError):
                    unsent = unsent[curl.send(unsent) :]
        except pycurl.error as failure:
            raise error_for(failure, curl, self._request) from None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            self._check_time()
            try:
                return int(self._curl.recv_into(buffer))
            except BlockingIOError:
                self._wait(to_write=False)
            except pycurl.error as failure:
                if is_unannounced_close(failure):
                    return 0
                raise error_for(failure, self._curl, self._request) from None

    def _wait(self, to_write: bool) -> None:
        self._check_time()
        with selectors.DefaultSelector() as selector:
            event = selectors.EVENT_WRITE if to_write else selectors.EVENT_READ
            selector.register(self._curl.getinfo(pycurl.ACTIVESOCKET), event)
            selector.select(_POLL_SECONDS)

    def _check_time(self) -> None:
        if self._abandoned.is_set() or time.monotonic() > self._deadline:
            raise responses.timed_out(self._request.timeout)


def _head(stream: _Stream) -> tuple[int, Headers]:
    """The first head that is not an interim one."""
    lines = _head_lines(stream)
    while True:
        if not (status_line := _STATUS_LINE.match(next(filter(None, lines)))):
            raise ConnectionFailedError(responses.NOT_HTTP)
        head = re.sub(rb"\n[ \t]+", b" ", b"\n".join(iter(lines.__next__, b"")))
        parts = (line.partition(b":") for line in head.splitlines())
        if (status := int(status_line[1] or 200)) >= 200:
            return status, Headers((name, value.strip()) for name, colon, value in parts if colon)


def _head_lines(stream: _Stream) -> Iterator[bytes]:
    room = _MOST_HEAD_BYTES
    while line := stream.readline(room):
        room -= len(line)
        yield line.rstrip(b"\r\n").replace(b"\0", b" ")
    if room:
        raise ConnectionFailedError(responses.HEAD_CUT_SHORT)
    raise PageTooLargeError(responses.HEAD_TOO_LARGE)


def _body(stream: _Stream, status: int, headers: Headers) -> Iterator[bytes]:
    if status in (204, 304):
        return
    if "chunked" in headers.tokens("transfer-encoding"):
        while (size := _CHUNK_SIZE.match(stream.readline(_PIECE_BYTES))) and int(size[0], 16):
            yield from _exactly(stream, int(size[0], 16))
            stream.readline(_PIECE_BYTES)
        if not size:
            raise ConnectionFailedError(responses.BODY_CUT_SHORT)
    elif len(set(headers.tokens("content-length"))) > 1:
        raise ConnectionFailedError("the answer states two different lengths")
    elif headers.content_length is not None:
        yield from _exactly(stream, headers.content_length)
    else:
        yield from iter(lambda: stream.read1(_PIECE_BYTES), b"")


def _exactly(stream: _Stream, left: int) -> Iterator[bytes]:
    while left:
        if not (piece := stream.read1(min(left, _PIECE_BYTES))):
            raise ConnectionFailedError(responses.BODY_CUT_SHORT)
        left -= len(piece)
        yield piece
