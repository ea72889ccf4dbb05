"""A request in libcurl's terms, and libcurl's errors in ours."""

import errno
import math
import os
import re
from collections.abc import Sequence

import pycurl

from meta_crawler import errors
from meta_crawler.net import addresses, responses
from meta_crawler.net.certificates import bundle_path
from meta_crawler.net.decoding import ACCEPT_ENCODING
from meta_crawler.net.messages import HttpRequest
from meta_crawler.net.urls import authority_of, host_of, without_credentials

_BUFFER_BYTES = 256 * 1024
_LINE_BREAK = re.compile(rb"[\r\n\0]")
_METHOD = re.compile(r"[\w-]+", re.ASCII)
_TLS_EOF = re.compile("close_notify|unexpected eof")
_PROXY_LOGIN = b"proxy-authorization"
# What a request has unless it says otherwise. Without a value, libcurl leaves out its own.
_USUAL_HEADERS = {
    b"accept-encoding": b"Accept-Encoding: " + ACCEPT_ENCODING,
    b"content-type": b"Content-Type:",
    b"expect": b"Expect:",
}
_CAUSES = {
    pycurl.E_GOT_NOTHING: "the server closed the connection without an answer",
    pycurl.E_PARTIAL_FILE: responses.BODY_CUT_SHORT,
    pycurl.E_UNSUPPORTED_PROTOCOL: responses.NOT_HTTP,
    # libcurl's own text would show a malformed proxy's password.
    pycurl.E_COULDNT_RESOLVE_PROXY: "the proxy's address is malformed or does not resolve",
}
# CURLE_TOO_LARGE, which pycurl does not name.
TOO_LARGE = 100
# OpenSSL's X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY and _UNABLE_TO_VERIFY_LEAF_SIGNATURE.
_UNKNOWN_ISSUER = (20, 21)


def new_handle(request: HttpRequest, found: Sequence[str], seconds: float) -> pycurl.Curl:
    """A handle that can connect for `request`, to the addresses `found` or else to its proxy."""
    curl, url = pycurl.Curl(), request.url
    curl.setopt(pycurl.URL, url)
    curl.setopt(pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS)
    curl.setopt(pycurl.NOSIGNAL, True)
    curl.setopt(pycurl.TIMEOUT_MS, max(1, math.ceil(seconds * 1000)))
    # Empty, these keep libcurl from reading the environment by rules of its own.
    curl.setopt(pycurl.PROXY, os.fsencode(request.proxy or ""))
    curl.setopt(pycurl.NOPROXY, "")
    is_secure = url.startswith("https:")
    if not request.proxy and not addresses.is_address(host := host_of(url)):
        port = authority_of(url).partition(":")[2] or (443 if is_secure else 80)
        listed = ",".join(f"[{each}]" if ":" in each else each for each in found)
        curl.setopt(pycurl.RESOLVE, [f"+{host}:{port}:{listed}"])
    if is_secure:
        # To share one HTTP/2 connection, rather than open several at the same moment.
        curl.setopt(pycurl.PIPEWAIT, True)
        _trust(curl, request.verify)
    if request.proxy and request.proxy.startswith("https:"):
        curl.setopt(pycurl.PROXY_CAINFO, bundle_path())
    return curl


def describe_request(curl: pycurl.Curl, request: HttpRequest) -> None:
    curl.setopt(pycurl.PATH_AS_IS, True)
    curl.setopt(pycurl.BUFFERSIZE, _BUFFER_BYTES)
    curl.setopt(pycurl.HTTP_CONTENT_DECODING, False)
    curl.setopt(pycurl.HTTPHEADER, header_lines(request))
    if request.proxy:
        logins = [_line(*pair) for pair in request.headers if pair[0].lower() == _PROXY_LOGIN]
        curl.setopt(pycurl.PROXYHEADER, logins)
    if request.method == "HEAD":
        curl.setopt(pycurl.NOBODY, True)
    elif request.method != "GET" or request.body:
        if not _METHOD.fullmatch(request.method):
            raise errors.PageError(f"{request.method!r} is no HTTP method")
        curl.setopt(pycurl.CUSTOMREQUEST, request.method)
        if request.body or request.method in ("POST", "PUT", "PATCH"):
            curl.setopt(pycurl.POSTFIELDS, request.body)


def header_lines(request: HttpRequest) -> list[bytes]:
    """For the site: a proxy's login is not among them."""
    lines, usual = [], _USUAL_HEADERS.copy()
    for name, value in request.headers:
        key = name.lower()
        if key not in (_PROXY_LOGIN, b"content-length"):
            usual.pop(key, None)
            lines.append(_line(name, value))
    return [*lines, *usual.values()]


def error_for(failure: pycurl.error, curl: pycurl.Curl, request: HttpRequest) -> errors.PageError:
    code, text = int(failure.args[0]), without_credentials(str(failure.args[-1]))
    if code == pycurl.E_OPERATION_TIMEDOUT:
        return responses.timed_out(request.timeout)
    if code == pycurl.E_COULDNT_RESOLVE_HOST:
        return responses.not_found(host_of(request.url))
    if code == pycurl.E_PEER_FAILED_VERIFICATION:
        reason = re.sub(r"^SSL[^:]*: | \(\d+\)$", "", text)
        is_incomplete = curl.getinfo(pycurl.SSL_VERIFYRESULT) in _UNKNOWN_ISSUER
        kind = errors.IncompleteChainError if is_incomplete else errors.CertificateError
        return kind(f"certificate not trusted: {reason}")
    if code == TOO_LARGE:
        return errors.PageTooLargeError(responses.HEAD_TOO_LARGE)
    if code == pycurl.E_COULDNT_CONNECT and (number := curl.getinfo(pycurl.OS_ERRNO)):
        how = "refused" if number == errno.ECONNREFUSED else f"failed ({os.strerror(number)})"
        return errors.ConnectionFailedError(f"{'proxy ' * bool(request.proxy)}connection {how}")
    if (status := curl.getinfo(pycurl.HTTP_CONNECTCODE)) >= 300:
        return errors.ConnectionFailedError(f"the proxy answered HTTP {status}")
    return errors.ConnectionFailedError(_CAUSES.get(code) or f"connection failed ({text})")


def is_unannounced_close(failure: pycurl.error) -> bool:
    """Whether a server hung up without TLS's goodbye, which browsers take as a plain close."""
    return failure.args[0] == pycurl.E_RECV_ERROR and bool(_TLS_EOF.search(str(failure)))


def _trust(curl: pycurl.Curl, verify: bool) -> None:
    curl.unsetopt(pycurl.CAPATH)
    if verify:
        curl.setopt(pycurl.CAINFO, bundle_path())
    else:
        curl.setopt(pycurl.SSL_VERIFYPEER, 0)
        curl.setopt(pycurl.SSL_VERIFYHOST, 0)


def _line(name: bytes, value: bytes) -> bytes:
    line = name + b": " + value if value.strip() else name + b";"
    if _LINE_BREAK.search(line):
        raise errors.PageError(f"the request's header {name.decode('latin-1')!r} has a line break")
    return line
