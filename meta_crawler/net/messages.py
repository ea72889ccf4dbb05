"""What the HTTP client is asked, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from meta_crawler.errors import PageError
from meta_crawler.net.headers import Headers

# Given the status, the headers and the body so far: may the download stop here? It is asked once
# with an empty body, and again after each piece.
StopWhen = Callable[[int, Headers, bytearray], bool]


def headers_suffice(status: int, headers: Headers, body: bytearray) -> bool:
    """The `stop_when` that asks for a URL without downloading its body."""
    return True


@dataclass(slots=True, kw_only=True)
class HttpRequest:
    """One exchange: redirects and cookies are the caller's. `url` is one that `resolve` gave."""

    url: str
    method: str = "GET"
    headers: Sequence[tuple[bytes, bytes]] = field(default=(), repr=False)
    body: bytes = b""
    # In seconds, from the DNS lookup to the last byte.
    timeout: float
    # Of the body, decompressed.
    max_bytes: int
    public_only: bool
    proxy: str | None = field(default=None, repr=False)
    # Whether, despite `public_only`, the proxy may be sent a name that does not resolve here.
    trusts_name: bool = False
    verify: bool = True
    stop_when: StopWhen | None = None
    # Whether a body that fails midway is given as far as it came, rather than raised.
    keeps_partial: bool = False


@dataclass(slots=True)
class HttpResponse:
    url: str
    status: int
    headers: Headers
    body: bytes
    # Seconds until the first byte.
    latency: float = 0
    protocol: str | None = None
    # The server's, or the proxy's.
    address: str | None = None
    # With `keeps_partial`, why the body is not whole.
    fault: PageError | None = None
