"""Download with aiohttp, which costs far less CPU a page than Scrapy's own client.

It also decompresses and keeps cookies, within one deadline and one limit of size.
"""

import asyncio
import socket
import time
from collections.abc import Mapping
from typing import Any, cast

import aiohttp
from aiohttp.abc import ResolveResult
from aiohttp.http import HttpProcessingError
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from yarl import URL

from meta_crawler.crawling.context import CrawlingSpider, StopWhen
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net import addresses, responses

_MAX_HEADER_BYTES = 64 * 1024
# Short, so that a list of many hosts does not run out of file descriptors.
_IDLE_SECONDS = 2
_READ_BUFFER_BYTES = 256 * 1024


def _is_no_page(status: int, headers: Mapping[str, str], body: bytearray) -> bool:
    if not body:
        return not responses.may_be_page(status, headers)
    return len(body) >= responses.SNIFFED_BYTES and not responses.is_html(headers, body)


class _PublicResolver(aiohttp.ThreadedResolver):
    """Checks the very answer that the connection will use."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        addresses.require_public(host, [entry["host"] for entry in found])
        return found


class DownloadHandler(BaseDownloadHandler):
    """Reads `public_only`, `stop_when`, `download_maxsize`, `download_timeout` and `proxy`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_bytes = min(settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_BYTES, MAX_PAGE_BYTES)
        self._verify = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._cookies = cast(CrawlingSpider, crawler.spider).crawl.cookies
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def download_request(self, request: Request) -> Response:
        seconds = request.meta.get("download_timeout", self._timeout)
        try:
            async with asyncio.timeout(seconds):
                return await self._download(request)
        except TimeoutError:
            raise responses.timed_out(seconds) from None
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError) as error:
            raise responses.network_error(error, request.url) from None

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _download(self, request: Request) -> Response:
        meta = request.meta
        sent = dict(request.headers.to_tuple_list())
        through: dict[str, Any] = {}
        if proxy := meta.get("proxy"):
            through["proxy"] = proxy
            # Over TLS the headers reach the site, so the proxy's login goes with CONNECT alone.
            if request.url.startswith("https:") and "Proxy-Authorization" in sent:
                through["proxy_headers"] = {"Proxy-Authorization": sent.pop("Proxy-Authorization")}
        session = self._session(meta["public_only"] and not proxy)
        stop_when: StopWhen = meta.get("stop_when", _is_no_page)
        limit = meta.get("download_maxsize", self._max_bytes)
        began = time.monotonic()
        async with session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=sent,
            data=request.body or None,
            allow_redirects=False,
            **through,
        ) as reply:
            meta["download_latency"] = time.monotonic() - began
            status, body = reply.status, bytearray()
            while not stop_when(status, reply.headers, body):
                if not (chunk := await reply.content.readany()):
                    break
                body += chunk
                if len(body) > limit:
                    raise responses.too_large(limit, status)
        return HtmlResponse(
            request.url,
            status=status,
            headers=reply.raw_headers,
            body=bytes(body),
            encoding="utf-8",
        )

    def _session(self, public_only: bool) -> aiohttp.ClientSession:
        if public_only not in self._sessions:
            resolver = _PublicResolver() if public_only else aiohttp.ThreadedResolver()
            self._sessions[public_only] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=0,
                    ssl=self._verify,
                    resolver=resolver,
                    ttl_dns_cache=60,
                    keepalive_timeout=_IDLE_SECONDS,
                ),
                cookie_jar=self._cookies,
                timeout=aiohttp.ClientTimeout(),
                max_line_size=_MAX_HEADER_BYTES,
                max_field_size=_MAX_HEADER_BYTES,
                read_bufsize=_READ_BUFFER_BYTES,
            )
        return self._sessions[public_only]
