"""What an HTTP answer means, and how much is waited for: the same for one page and a crawl."""

import re
from collections.abc import Sequence

from meta_crawler import errors
from meta_crawler.net.dates import retry_after
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import page_key, resolve, without_fragment
from meta_crawler.patterns import pattern
from meta_crawler.version import VERSION

USER_AGENT = f"meta_crawler/{VERSION}"
ACCEPT = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.5"
TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 10
# A slower meta refresh leaves time to read the page, so the page counts.
MAX_REFRESH_SECONDS = 2

BODY_CUT_SHORT = "the connection closed before the end of the body"
HEAD_CUT_SHORT = "the connection closed amid the headers"
HEAD_TOO_LARGE = "the answer's headers are too large"
NOT_HTTP = "the answer is not HTTP"

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
XHTML_TYPE = "application/xhtml+xml"
_HTML_TYPES = frozenset({"text/html", XHTML_TYPE})
# A browser shows any of these as a page if its root is XHTML's.
XML_TYPES = frozenset({XHTML_TYPE, "application/xml", "text/xml"})
_XHTML_ROOT = pattern(rb"""<html\s[^<>]*xmlns=["']http://www\.w3\.org/1999/xhtml""")
_NO_TYPE = frozenset({"", "*/*", "unknown/unknown", "application/unknown"})
_WHOLE_PAGE = pattern(rb"<(?:!doctype html|html|head|title|body)[\s>]", re.I)
_HTML_START = pattern(rb"<(?:!doctype html|html|head|title|meta|body|div|h1|p|a)[\s>]", re.I)
SNIFFED_BYTES = 1024
# The HTML standard's "shared declarative refresh steps".
_REFRESH = pattern(
    r"""\s*(?=[\d.])(?P<delay>\d{0,9})[\d.]*(?:$|(?=[;,\s])\s*[;,]?\s*(?:url\s*=\s*)?"""
    r"""(?:'(?P<single>[^']*)|"(?P<double>[^"]*)|(?P<bare>.*)))""",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


def may_be_page(status: int, headers: Headers) -> bool:
    """Whether the body is worth downloading."""
    kind = headers.media_type
    return 200 <= status < 300 and (kind in _HTML_TYPES or kind in _NO_TYPE or kind in XML_TYPES)


def is_html(headers: Headers, body: bytes | bytearray) -> bool:
    kind = headers.media_type
    if kind in _HTML_TYPES:
        return True
    sign = _HTML_START if kind in _NO_TYPE else _XHTML_ROOT if kind in XML_TYPES else None
    return bool(sign and sign.search(body, 0, SNIFFED_BYTES))


def is_whole_page(body: bytes) -> bool:
    """Not so a piece of markup, or whatever else a careless server calls HTML."""
    return bool(_WHOLE_PAGE.search(body, 0, SNIFFED_BYTES))


def is_no_page(status: int, headers: Headers, body: bytearray) -> bool:
    """The `stop_when` of a request for a page."""
    if not body:
        return not may_be_page(status, headers)
    return len(body) >= SNIFFED_BYTES and not is_html(headers, body)


def is_page(status: int, headers: Headers, body: bytes) -> bool:
    return 200 <= status < 300 and is_html(headers, body)


def status_error(status: int, headers: Headers) -> errors.HttpStatusError:
    return errors.HttpStatusError(f"HTTP {status}", status, retry_after(headers))


def why_no_page(status: int, headers: Headers) -> errors.PageError:
    if not 200 <= status < 300:
        return status_error(status, headers)
    return errors.NotHtmlError(f"not HTML ({headers.media_type or 'no type'})", status)


def require_page(status: int, headers: Headers, body: bytes) -> None:
    if not is_page(status, headers, body):
        raise why_no_page(status, headers)


def redirect_target(url: str, status: int, headers: Headers) -> str | None:
    """What to request after a redirect. Raises RedirectError."""
    location = redirect_location(url, status, headers)
    return location and without_fragment(location)


def redirect_location(url: str, status: int, headers: Headers) -> str | None:
    """Where an answer's status and Location lead, with any fragment. Raises RedirectError."""
    if status not in _REDIRECTS or not (named := set(filter(None, headers.raw("location")))):
        return None
    if len(named) > 1:
        raise errors.RedirectError("redirects to two different URLs", status)
    if target := resolve(_escaped(named.pop()), url):
        return target
    raise errors.RedirectError("redirects to something that is not an http(s) URL", status)


def header_refresh_target(url: str, status: int, headers: Headers) -> str | None:
    """Where a prompt Refresh header leads. It redirects pages alone, not what a page loads."""
    if "refresh" not in headers or not 200 <= status < 300:
        return None
    refresh = parse_refresh(_escaped(headers.raw("refresh")[0]))
    target = refresh and resolve(refresh[1], url)
    return refresh_target(url, (refresh[0], target)) if refresh and target else None


def parse_refresh(value: str) -> tuple[float, str] | None:
    """The delay, and the URL as written, which is empty for a reload."""
    if not (found := _REFRESH.match(value)):
        return None
    reference = found["single"] or found["double"] or found["bare"] or ""
    return float(found["delay"] or 0), reference.strip()


def _escaped(reference: bytes) -> str:
    """Bytes in a path or query go back as they came. A host name can only be text."""
    try:
        return reference.decode()
    except UnicodeDecodeError:
        return re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % byte[0][0], reference).decode()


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


def not_found(host: str) -> errors.DnsError:
    return errors.DnsError(f"DNS lookup of {host} failed")
