"""What an HTTP answer means, and how much is waited for: the same for one page and a crawl."""

import re
import socket
import ssl
from collections.abc import Iterator, Mapping, Sequence

from meta_crawler import errors
from meta_crawler.net.urls import host_of, page_key, resolve, without_fragment
from meta_crawler.version import VERSION

USER_AGENT = f"meta_crawler/{VERSION}"
ACCEPT = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.5"
TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 10
# A slower meta refresh leaves time to read the page, so the page counts.
MAX_REFRESH_SECONDS = 2

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
_NO_TYPE = frozenset({"", "*/*", "unknown/unknown", "application/unknown"})
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|title|meta|body|div|h1|p|a)[\s>]", re.I)
SNIFFED_BYTES = 1024
# The HTML standard's "shared declarative refresh steps".
_REFRESH = re.compile(
    r"""\s*(?=[\d.])(?P<delay>\d{0,9})[\d.]*(?:$|(?=[;,\s])\s*[;,]?\s*(?:url\s*=\s*)?"""
    r"""(?:'(?P<single>[^']*)|"(?P<double>[^"]*)|(?P<bare>.*)))""",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


def media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].partition(",")[0].strip().lower()


def may_be_page(status: int, headers: Mapping[str, str]) -> bool:
    """Whether the body is worth downloading."""
    kind = media_type(headers)
    return 200 <= status < 300 and (kind in _HTML_TYPES or kind in _NO_TYPE)


def is_html(headers: Mapping[str, str], body: bytes | bytearray) -> bool:
    kind = media_type(headers)
    return kind in _HTML_TYPES or (
        kind in _NO_TYPE and bool(_HTML_START.search(body, 0, SNIFFED_BYTES))
    )


def require_page(status: int, headers: Mapping[str, str], body: bytes) -> None:
    if not 200 <= status < 300:
        raise errors.HttpStatusError(f"HTTP {status}", status)
    if not is_html(headers, body):
        raise errors.NotHtmlError(f"not HTML ({media_type(headers) or 'no type'})", status)


def redirect_target(url: str, status: int, headers: Mapping[str, str]) -> str | None:
    if status not in _REDIRECTS or "location" not in headers:
        return None
    if target := resolve(headers["location"], url):
        return without_fragment(target)
    raise errors.RedirectError("redirects to something that is not an http(s) URL", status)


def parse_refresh(value: str) -> tuple[float, str] | None:
    """The delay, and the URL as written, which is empty for a reload."""
    if not (found := _REFRESH.match(value)):
        return None
    reference = found["single"] or found["double"] or found["bare"] or ""
    return float(found["delay"] or 0), reference.strip()


def refresh_target(url: str, refresh: tuple[float, str] | None) -> str | None:
    if refresh and refresh[0] <= MAX_REFRESH_SECONDS and page_key(refresh[1]) != page_key(url):
        return without_fragment(refresh[1])
    return None


def check_redirect(passed: Sequence[str], target: str, status: int) -> None:
    """A URL may come round once, as it does when a site sets a cookie on the way."""
    if passed.count(target) > 1:
        raise redirect_loop(status)
    if len(passed) > MAX_REDIRECTS:
        raise errors.RedirectError(f"more than {MAX_REDIRECTS} redirects", status)


def redirect_loop(status: int) -> errors.RedirectError:
    return errors.RedirectError("redirect loop", status)


def too_large(limit: int, status: int) -> errors.PageTooLargeError:
    return errors.PageTooLargeError(f"the response is larger than {limit / 2**20:g} MiB", status)


def timed_out(seconds: float) -> errors.TimedOutError:
    return errors.TimedOutError(f"timed out after {seconds:g} s")


def network_error(error: BaseException, url: str) -> errors.PageError:
    """Name the cause beneath an HTTP library's exception, whose own text may hold a password."""
    for cause in _causes(error):
        if isinstance(cause, errors.PageError):
            return cause
        if isinstance(cause, socket.gaierror | UnicodeError):
            return errors.DnsError(f"DNS lookup of {host_of(url)} failed")
        if isinstance(cause, ssl.SSLCertVerificationError) and hasattr(cause, "verify_message"):
            return errors.CertificateError(f"certificate not trusted: {cause.verify_message}")
        if isinstance(cause, ConnectionRefusedError):
            return errors.ConnectionFailedError("connection refused")
    *_, root = _causes(error)
    detail = getattr(root, "strerror", None) or type(root).__name__
    return errors.ConnectionFailedError(f"connection failed ({detail})")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
