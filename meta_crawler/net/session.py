"""The requests that one URL causes, with their cookies and logins, within one deadline."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from meta_crawler.errors import OptionError, PrivateAddressError, TimedOutError
from meta_crawler.net import addresses, responses
from meta_crawler.net.cookies import CookieJar
from meta_crawler.net.messages import HttpRequest, HttpResponse, StopWhen
from meta_crawler.net.proxies import Proxies
from meta_crawler.net.start_urls import StartUrl
from meta_crawler.net.urls import host_of, may_share_login, site_key
from meta_crawler.patterns import pattern

if TYPE_CHECKING:
    from meta_crawler.net.client import Client

_FOR_THE_GIVEN_SITE = frozenset({b"authorization", b"cookie", b"host"})
_HEADER_NAME = pattern(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = pattern(r"[^\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]*")
_PROXY = pattern(r"(?:(?:https?|socks(?:4a?|5h?))://)?(?:[^/\s]*@)?[\w.:\[\]-]+/?", re.ASCII)
_LONGEST_TIMEOUT = 86_400
_HOW_TO_ALLOW = "; to allow it, pass public_only=False"


@dataclass
class Policy:
    """What a caller chose for its requests. Raises OptionError."""

    timeout: float
    public_only: bool
    max_bytes: int
    headers: Mapping[str, str] | None = field(default=None, repr=False)
    proxy: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout <= _LONGEST_TIMEOUT):
            raise OptionError(f"timeout must be a positive number of seconds, not {self.timeout!r}")
        if not isinstance(self.public_only, int):
            raise OptionError(f"public_only must be True or False, not {self.public_only!r}")
        if self.proxy and not (isinstance(self.proxy, str) and _PROXY.fullmatch(self.proxy)):
            raise OptionError("proxy must be a URL such as http://proxy.example.com:3128")
        self._proxies = Proxies() if self.proxy is None else None
        usual = {"User-Agent": responses.USER_AGENT, "Accept": responses.ACCEPT}
        self.header_pairs = _header_pairs(usual) | _header_pairs(self.headers or {})

    def proxy_for(self, url: str) -> str | None:
        return self._proxies.for_url(url) if self._proxies else self.proxy or None


class Session:
    """Everything that one URL causes goes through here, and so under the same guards."""

    def __init__(self, client: "Client", policy: Policy, start: StartUrl) -> None:
        self._client, self._policy, self.start = client, policy, start
        self._deadline = time.monotonic() + policy.timeout
        self._cookies = CookieJar()
        self._start_addresses: list[str] | None = None

    async def get(
        self, url: str, stop_when: StopWhen, keeps_partial: bool = False, byte_range: str = ""
    ) -> HttpResponse:
        """One exchange. `byte_range` is as in "0-499". Raises PageError."""
        ranges = [(b"Range", f"bytes={byte_range}".encode())] if byte_range else []
        try:
            request = HttpRequest(
                url=url,
                headers=self._headers_for(url) + ranges,
                public_only=await self._is_public_only(),
                trusts_name=self._trusts_name(url),
                timeout=self.seconds_left(),
                max_bytes=self._policy.max_bytes,
                proxy=self._policy.proxy_for(url),
                stop_when=stop_when,
                keeps_partial=keeps_partial,
            )
            response = await self._client.send(request)
        except TimedOutError:
            raise self.timed_out() from None
        except PrivateAddressError as error:
            is_given = url == self.start.url and self._policy.public_only
            raise PrivateAddressError(f"{error}{_HOW_TO_ALLOW * is_given}") from None
        if isinstance(response.fault, TimedOutError):
            response.fault = self.timed_out()
        self._cookies.store(url, response.headers.raw("set-cookie"))
        return response

    async def follow(self, url: str, stop_when: StopWhen) -> HttpResponse:
        """The answer at the end of a resource's redirects. Raises PageError."""
        passed: list[str] = []
        while True:
            response = await self.get(url, stop_when)
            if not (target := responses.redirect_target(url, response.status, response.headers)):
                return response
            passed.append(url)
            responses.check_redirect(passed, target, response.status)
            url = target

    async def _is_public_only(self) -> bool:
        if self._policy.public_only:
            return True
        if self._start_addresses is None:
            host = host_of(self.start.url)
            self._start_addresses = await self._client.look_up(host, self.seconds_left())
        return not addresses.are_private(self._start_addresses)

    def _trusts_name(self, url: str) -> bool:
        """A URL that is known to be public is not led to another site that may be private."""
        is_given_site = site_key(url) == site_key(self.start.url)
        return not self._policy.public_only and (is_given_site or not self._start_addresses)

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise self.timed_out()
        return left

    def timed_out(self) -> TimedOutError:
        return responses.timed_out(self._policy.timeout)

    def _headers_for(self, url: str) -> list[tuple[bytes, bytes]]:
        pairs = self._policy.header_pairs.copy()
        if not may_share_login(self.start.url, url):
            pairs = {key: pair for key, pair in pairs.items() if key not in _FOR_THE_GIVEN_SITE}
        elif self.start.authorization:
            pairs[b"authorization"] = (b"Authorization", self.start.authorization.encode())
        _, given = pairs.pop(b"cookie", (b"", b""))
        if cookie := self._cookies.header_for(url, given):
            pairs[b"cookie"] = (b"Cookie", cookie)
        return list(pairs.values())


def _header_pairs(headers: Mapping[str, str]) -> dict[bytes, tuple[bytes, bytes]]:
    """By lower-case name. No message shows a value, which may be a secret."""
    if not isinstance(headers, Mapping):
        raise OptionError(f"headers must be a mapping, not {type(headers).__name__}")
    for name, value in headers.items():
        if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
            raise OptionError("a header's name must be a word such as Accept-Language")
        if not (isinstance(value, str) and _HEADER_VALUE.fullmatch(value)):
            raise OptionError(f"the header {name} must be one line of text")
    return {
        name.lower().encode(): (name.encode(), value.encode()) for name, value in headers.items()
    }
