"""Scrapy's download handler, on this project's HTTP client. It also keeps the cookies."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from ipaddress import ip_address
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from meta_crawler.crawling.context import crawl_of
from meta_crawler.crawling.download_signals import DownloadSignals, has_listeners
from meta_crawler.crawling.fetch import fetch_of, visit_of
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net.cookies import CookieJar
from meta_crawler.net.messages import HttpRequest, HttpResponse
from meta_crawler.net.start_urls import StartUrl, start_url

_UNLIMITED_BYTES = 2**40
_parsed_address = lru_cache(maxsize=1024)(ip_address)


class DownloadHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_bytes = min(settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_BYTES, MAX_PAGE_BYTES)
        self._verify = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._uses_cookies = settings.getbool("COOKIES_ENABLED")
        self._jars: dict[object, CookieJar] = defaultdict(CookieJar)
        crawl = crawl_of(crawler)
        self._jars[None], self._client = crawl.cookies, crawl.client

    async def download_request(self, request: Request) -> Response:
        meta = request.meta
        uses_cookies = self._uses_cookies and not meta.get("dont_merge_cookies")
        jar = self._jars[meta.get("cookiejar")] if uses_cookies else None
        asked = self._http_request(request, jar)
        signals = None
        if has_listeners(self.crawler):
            signals = asked.stop_when = DownloadSignals(self.crawler, request, asked.stop_when)
        answer = await self._client.send(asked)
        meta["download_latency"] = answer.latency
        if jar:
            jar.store(asked.url, answer.headers.raw("set-cookie"))
        response = _response(request, answer)
        return signals.concluded(response) if signals else response

    async def close(self) -> None:
        await self._client.close()

    def _http_request(self, request: Request, jar: CookieJar | None) -> HttpRequest:
        meta, fetch = request.meta, fetch_of(request)
        is_as_linked = fetch.visit.url == request.url
        target = StartUrl(request.url) if is_as_linked else start_url(request.url)
        headers = [(name, value) for name, values in request.headers.items() for value in values]
        if target.authorization and "Authorization" not in request.headers:
            headers.append((b"Authorization", target.authorization.encode()))
        if jar:
            jar.store(target.url, _set_cookie_lines(request))
            given = b"; ".join(value for name, value in headers if name == b"Cookie")
            if (cookie := jar.header_for(target.url, given)) != given:
                headers = [pair for pair in headers if pair[0] != b"Cookie"] + [(b"Cookie", cookie)]
        return HttpRequest(
            url=target.url,
            method=request.method,
            headers=headers,
            body=request.body,
            timeout=meta.get("download_timeout", self._timeout),
            max_bytes=meta.get("download_maxsize", self._max_bytes) or _UNLIMITED_BYTES,
            public_only=fetch.public_only,
            proxy=meta.get("proxy"),
            trusts_name=fetch.trusts_name,
            verify=self._verify,
            stop_when=fetch.stop_when,
        )


def _response(request: Request, answer: HttpResponse) -> Response:
    """Scrapy's response for an answer. Its encoding is worked out only if its text is asked for."""
    kind: type[Response] = HtmlResponse
    if visit_of(request).kind == "custom":
        named = {b"Content-Type": answer.headers.media_type.encode()}
        given = named if answer.headers.media_type else None
        kind = responsetypes.from_args(given, url=request.url, body=answer.body)
    return kind(
        request.url,
        status=answer.status,
        headers=answer.headers.pairs(),
        body=answer.body,
        protocol=answer.protocol,
        ip_address=_parsed_address(answer.address) if answer.address else None,
    )


def _set_cookie_lines(request: Request) -> Iterator[bytes]:
    """`Request.cookies`, in either of its forms, as if the site had set them."""
    given: Any = request.cookies
    if isinstance(given, dict):
        given = [{"name": name, "value": value} for name, value in given.items()]
    for cookie in given:
        pairs = [(cookie["name"], cookie["value"])]
        pairs += [(key, cookie[key]) for key in ("path", "domain") if cookie.get(key)]
        if cookie.get("secure", request.url.startswith("https:")):
            pairs.append(("secure", ""))
        yield b"; ".join(b"=".join(map(_as_bytes, pair)) for pair in pairs)


def _as_bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()
