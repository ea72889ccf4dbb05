"""What a rendered page loads: scripts, style sheets and data, each through the crawl's checks."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from meta_crawler.crawling.context import Component, crawl_of
from meta_crawler.crawling.fetch import Fetch, fetch_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.rendering import RESOURCE_SLOT
from meta_crawler.errors import PageError, PrivateAddressError, RobotsError
from meta_crawler.net import addresses
from meta_crawler.net.urls import host_of, may_share_login, origin_of, resolve, without_fragment

_UNWANTED_TYPES = ("image/", "audio/", "video/", "font/")
_CLIENTS_OWN_HEADERS = frozenset({"accept-encoding", "connection", "content-length", "host"})


class Asked(NamedTuple):
    """A request as the browser would have sent it. Header names are in lower case."""

    method: str
    headers: Mapping[str, str]
    body: bytes = b""


class Resources(Component):
    def __init__(self, crawler: Crawler, timeout: float) -> None:
        super().__init__(crawler)
        self._meta = {
            "download_slot": RESOURCE_SLOT,
            "autothrottle_dont_adjust_delay": True,
            "download_timeout": timeout,
            # The browser follows a redirect itself, and each step comes back here.
            "dont_redirect": True,
        }

    async def load(self, page: Visit, url: str, asked: Asked) -> Response | None:
        """The answer, which may be a redirect; None if the request is forbidden or fails."""
        is_safe_twice = asked.method in ("GET", "HEAD")
        meta = self._meta | {"dont_retry": not is_safe_twice}
        return await self._ask(
            page, url, asked.headers, meta=meta, method=asked.method, body=asked.body
        )

    async def permits(self, page: Visit, url: str) -> bool:
        return await self._ask(page, url, None, meta=self._meta) is not None

    async def _ask(
        self, page: Visit, address: str, headers: Mapping[str, str] | None, **details: Any
    ) -> Response | None:
        if not (url := resolve(address)):
            return None
        if not self.crawl.scope.blacklist.allow(url):
            self._report(url, "blacklisted")
            return None
        if action := self.crawl.actions.against_script(details.get("method", "GET"), url):
            self._report(url, action)
            return None
        side_request = page.side_request("resource", without_fragment(url))
        fetch = Fetch(side_request, stop_when=_is_unwanted, browser_headers=headers)
        try:
            return await self.send(fetch.request(**details))
        except (RobotsError, PrivateAddressError) as error:
            self._report(url, str(error))
        except (PageError, IgnoreRequest):
            pass
        return None

    def _report(self, url: str, reason: str) -> None:
        self.crawl.outcome.remark(f"Rendered without something from {origin_of(url)}: {reason}.")


async def complete_request(request: Request, crawler: Crawler) -> Response | None:
    """Finish a resource's request, once the other middlewares have let it by.

    The page's own headers come last, since a token that it sends to its API is not the user's.
    """
    fetch = fetch_of(request)
    visit = fetch.visit
    if fetch.browser_headers is None:
        if fetch.public_only:
            host, client = host_of(visit.url), crawl_of(crawler).client
            found = await client.look_up(host, crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
            addresses.require_public(host, found)
            if not found and request.meta.get("proxy") and not fetch.trusts_name:
                raise addresses.unknown_address(host)
        return Response(request.url)
    if not may_share_login(visit.start_url, visit.url):
        for name in crawler.settings.getdict("DEFAULT_REQUEST_HEADERS"):
            # The login middlewares have already decided where that one goes.
            if name.lower() != "authorization":
                request.headers.pop(name, None)
    for name, value in fetch.browser_headers.items():
        if name == "cookie" and (configured := request.headers.get(name)):
            request.headers[name] = configured + b"; " + value.encode()
        elif name not in _CLIENTS_OWN_HEADERS:
            request.headers[name] = value
    return None


def _is_unwanted(status: int, headers: Mapping[str, str], body: bytearray) -> bool:
    return headers.get("content-type", "").lower().startswith(_UNWANTED_TYPES)
