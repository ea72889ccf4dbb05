"""One request on one libcurl handle. The clients only drive it."""

from collections.abc import Callable, Sequence

import pycurl

from meta_crawler.errors import ConnectionFailedError
from meta_crawler.net import addresses, responses
from meta_crawler.net.curl import (
    TOO_LARGE,
    describe_request,
    error_for,
    is_unannounced_close,
    new_handle,
)
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpRequest, HttpResponse
from meta_crawler.net.reader import AnswerReader
from meta_crawler.net.urls import host_of

# To stop a download closes its connection. An unwanted body that is this small, and comes within
# this time, is cheaper to throw away than a new connection is to open.
_MOST_BYTES_DISCARDED = 32 * 1024
DISCARD_SECONDS = 0.05

_ABORT = 0
_PROTOCOLS = {b"HTTP/2": "h2"}
_FRAMING = frozenset({b"content-length", b"transfer-encoding"})
# How libcurl refuses a head. The first is not only FTP's, despite its name.
_STRICTNESS = (
    pycurl.E_FTP_WEIRD_SERVER_REPLY,
    pycurl.E_UNSUPPORTED_PROTOCOL,
    pycurl.E_BAD_CONTENT_ENCODING,
    TOO_LARGE,
)
# CURLE_HTTP2 and CURLE_HTTP2_STREAM.
_HTTP2_FAULTS = (16, 92)


class MalformedAnswerError(ConnectionFailedError):
    """libcurl cannot read an answer's head, although a browser might."""


class Http2Error(ConnectionFailedError):
    """An answer broke HTTP/2's rules, as one with a Connection header does, before its body."""


class Transfer:
    """`on_enough` is called if the answer is known, and only an unwanted body is still coming."""

    def __init__(
        self, request: HttpRequest, found: Sequence[str], seconds: float, tries_http2: bool
    ) -> None:
        self.on_enough: Callable[[], object] = lambda: None
        self._request = request
        self._status_line = b""
        self._pairs: list[tuple[bytes, bytes]] = []
        self._has_head = False
        self._reader: AnswerReader | None = None
        self._fault: Exception | None = None
        # A proxy's answer to CONNECT looks like the site's, until another follows it.
        self._is_tunnelled = bool(request.proxy) and request.url.startswith("https:")
        self.curl = curl = new_handle(request, found, seconds)
        describe_request(curl, request)
        if not tries_http2:
            curl.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_1_1)
        curl.setopt(pycurl.HEADERFUNCTION, self._on_header)
        curl.setopt(pycurl.WRITEFUNCTION, self._on_body)
        if request.public_only and not request.proxy:
            curl.setopt(pycurl.PREREQFUNCTION, self._on_connected)

    def response(self, failure: pycurl.error | None) -> HttpResponse:
        """What came of it, once libcurl is done. Raises PageError."""
        if (
            failure
            and self._reader
            and is_unannounced_close(failure)
            and self._ends_with_its_connection()
        ):
            failure = None
        fault = self._fault or (failure and error_for(failure, self.curl, self._request))
        if not self._reader:
            if failure and failure.args[0] in _HTTP2_FAULTS and not self._fault:
                raise Http2Error(str(fault))
            if failure and failure.args[0] in _STRICTNESS and not self._fault:
                raise MalformedAnswerError(str(fault))
            if fault or not self._has_head:
                raise fault or ConnectionFailedError(responses.HEAD_CUT_SHORT)
        response = (self._reader or self._begin_body()).response(fault)
        version = self._status_line.split()[0]
        response.protocol = _PROTOCOLS.get(version) or version.decode("latin-1")
        response.latency = self.curl.getinfo(pycurl.STARTTRANSFER_TIME)
        response.address = self.curl.getinfo(pycurl.PRIMARY_IP)
        return response

    def close(self) -> None:
        self.curl.close()
        # Each of these can lead back here, and the body should not wait for the garbage collector.
        del self.on_enough, self._fault, self._reader

    def _on_connected(self, address: str, *_: object) -> int:
        """A kept connection may have been opened for a request that was free to go anywhere."""
        try:
            addresses.require_public(host_of(self._request.url), [address])
        except Exception as error:
            self._fault = error
            return pycurl.PREREQFUNC_ABORT
        return pycurl.PREREQFUNC_OK

    def _on_header(self, line: bytes) -> int | None:
        if self._reader:
            return None
        if self._has_head or not self._status_line:
            self._status_line, self._pairs, self._has_head = line, [], False
            return None
        name, colon, value = line.partition(b":")
        if colon:
            self._pairs.append((name, value.strip()))
            if name.endswith((b" ", b"\t")) and name.strip().lower() in _FRAMING:
                self._fault = MalformedAnswerError("a space follows a header's name")
                return _ABORT
        elif self._status < 200:
            self._status_line = b""
        else:
            self._has_head = True
            if not self._is_tunnelled:
                return self._on_body(b"")
        return None

    def _on_body(self, data: bytes) -> int | None:
        had_enough = bool(self._reader and self._reader.has_enough)
        try:
            reader = self._reader or self._begin_body()
            if data:
                reader.feed(data)
        except Exception as error:
            self._fault = error
            return _ABORT
        if reader.has_enough:
            if max(reader.received, reader.headers.content_length or 0) > _MOST_BYTES_DISCARDED:
                return _ABORT
            if not had_enough:
                self.on_enough()
        return None

    def _ends_with_its_connection(self) -> bool:
        is_framed = any(name.lower() in _FRAMING for name, _ in self._pairs)
        return self._status_line.startswith(b"HTTP/1") and not is_framed

    def _begin_body(self) -> AnswerReader:
        self._reader = AnswerReader(self._request, self._status, Headers(self._pairs))
        return self._reader

    @property
    def _status(self) -> int:
        code = b"".join(self._status_line.split()[1:2])[:3]
        return int(code) if code.isdigit() else 200
