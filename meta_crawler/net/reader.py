"""Gather an answer as it arrives, within its request's limits."""

from meta_crawler.errors import ConnectionFailedError, PageError
from meta_crawler.net import responses
from meta_crawler.net.decoding import Decoder
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpRequest, HttpResponse

_TAIL_BYTES = 256


class AnswerReader:
    """Give it the head once, then each piece of the body until it `has_enough`."""

    def __init__(self, request: HttpRequest, status: int, headers: Headers) -> None:
        self._request = request
        self.status, self.headers = status, headers
        self.received = 0
        self._body = bytearray()
        encodings = headers.tokens("content-encoding")
        self._decoder = Decoder(encodings) if encodings else None
        self.has_enough = self._may_stop()

    def feed(self, data: bytes) -> None:
        """Raises PageError."""
        self.received += len(data)
        if self.has_enough:
            return
        limit = self._request.max_bytes
        self._body += self._decoder.decode(data, limit + 1) if self._decoder else data
        if max(len(self._body), self.received) > limit:
            del self._body[limit:]
            raise responses.too_large(limit, self.status)
        self.has_enough = bool(self._body) and self._may_stop()

    def response(self, fault: Exception | None = None) -> HttpResponse:
        """`fault` is what ended the transfer early. It is raised, unless nothing is missing."""
        if self.has_enough or (isinstance(fault, ConnectionFailedError) and self._shows_its_end()):
            fault = None
        elif self._decoder and not fault:
            fault = self._decoder.shortfall()
        response = HttpResponse(self._request.url, self.status, self.headers, bytes(self._body))
        if fault:
            if not (self._request.keeps_partial and isinstance(fault, PageError)):
                raise fault
            response.fault = fault
        return response

    def _shows_its_end(self) -> bool:
        """Whether the body is whole by its own account, whatever length was stated."""
        if self._decoder:
            return self._decoder.has_ended
        return self._body[-_TAIL_BYTES:].rstrip().lower().endswith(b"</html>")

    def _may_stop(self) -> bool:
        stop_when = self._request.stop_when
        return bool(stop_when and stop_when(self.status, self.headers, self._body))
