"""Cookies as RFC 6265bis has them. Each goes back byte for byte, so text here is Latin-1.

The standard library's jar rewrites values, and libcurl's takes no cookie from outside a transfer.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from meta_crawler.net.addresses import is_address, is_loopback
from meta_crawler.net.dates import parse_http_date
from meta_crawler.net.public_suffixes import is_public_suffix
from meta_crawler.net.urls import host_of, origin_of
from meta_crawler.patterns import pattern

# Chromium's limits.
_MOST_BYTES = 4096
_MOST_A_DOMAIN = 180
_CONTROL = pattern(r"[\x00-\x08\x0a-\x1f\x7f]")
_SECONDS = pattern(r"-?[0-9]+")
_SPACE = " \t"


class Cookie(NamedTuple):
    name: str
    value: str
    domain: str
    path: str
    host_only: bool
    secure: bool
    http_only: bool
    expires: float | None


class CookieJar:
    """`changes` counts up whenever the content changes, for those who keep a copy."""

    def __init__(self) -> None:
        self._by_domain: dict[str, dict[tuple[str, str, bool], Cookie]] = {}
        self.changes = 0

    def store(self, url: str, lines: Iterable[bytes]) -> None:
        """Take the values of the Set-Cookie headers that `url` answered with."""
        for line in lines:
            cookie = _parse(line.decode("latin-1"), url)
            if cookie and (_is_secure(url) or not (cookie.secure or self._shadows_secure(cookie))):
                self._keep(cookie)

    def cookies_for(self, url: str) -> list[Cookie]:
        """In the order in which they are sent: longer paths first, then older first."""
        if not self._by_domain:
            return []
        host, path, now = host_of(url), _path_of(url), time.time()
        is_secure = _is_secure(url)
        found = [
            cookie
            for domain in _domains_of(host)
            for cookie in self._by_domain.get(domain, {}).values()
            if (domain == host or not cookie.host_only)
            and (is_secure or not cookie.secure)
            and (cookie.expires is None or cookie.expires > now)
            and _is_within(path, cookie.path)
        ]
        return sorted(found, key=lambda cookie: -len(cookie.path))

    def header_for(self, url: str, given: bytes = b"") -> bytes:
        """The Cookie header, after the caller's own pairs that the site has not replaced."""
        if not (cookies := self.cookies_for(url)):
            return given
        names = {cookie.name for cookie in cookies}
        own = filter(None, (pair.strip(_SPACE) for pair in given.decode("latin-1").split(";")))
        pairs = [pair for pair in own if pair.partition("=")[0] not in names]
        pairs += [f"{each.name}={each.value}" if each.name else each.value for each in cookies]
        return "; ".join(pairs).encode("latin-1")

    def dump(self) -> list[list[Any]]:
        """Every cookie, as data that JSON can hold."""
        return [list(cookie) for kept in self._by_domain.values() for cookie in kept.values()]

    def load(self, dumped: Iterable[Sequence[Any]]) -> None:
        """Add the cookies of a `dump`."""
        for fields in dumped:
            self._keep(Cookie(*fields))

    def _shadows_secure(self, new: Cookie) -> bool:
        """Whether it would replace a Secure cookie, or be sent before one of its name."""
        return any(
            old.secure and old.name == new.name and _is_within(new.path, old.path)
            for domain, kept in self._by_domain.items()
            if f".{domain}".endswith(f".{new.domain}") or new.domain.endswith(f".{domain}")
            for old in kept.values()
            if old.expires is None or old.expires > time.time()
        )

    def _keep(self, cookie: Cookie) -> None:
        kept = self._by_domain.setdefault(cookie.domain, {})
        key = (cookie.name, cookie.path, cookie.host_only)
        before = kept.get(key)
        if cookie.expires is not None and cookie.expires <= time.time():
            kept.pop(key, None)
        else:
            kept[key] = cookie
            if len(kept) > _MOST_A_DOMAIN:
                del kept[next(iter(kept))]
        self.changes += kept.get(key) != before


def _parse(line: str, url: str) -> Cookie | None:
    pair, *rest = line.split(";")
    name, value = pair.split("=", 1) if "=" in pair else ("", pair)
    name, value = name.strip(_SPACE), value.strip(_SPACE)
    if not 0 < len(name + value) <= _MOST_BYTES or _CONTROL.search(line):
        return None
    parts = (attribute.partition("=") for attribute in rest)
    given = {key.strip().lower(): text.strip(_SPACE) for key, _, text in parts}
    host = host_of(url)
    domain = given.get("domain", "").removeprefix(".").lower()
    if domain and domain not in _domains_of(host):
        return None
    if not _suits_its_prefix(name, value, given):
        return None
    if domain and not is_address(host) and is_public_suffix(domain):
        if domain != host:
            return None
        domain = ""
    path = given.get("path", "")
    if not path.startswith("/"):
        path = _path_of(url).rpartition("/")[0] or "/"
    expires = None
    if _SECONDS.fullmatch(age := given.get("max-age", "")):
        expires = time.time() + float(age[:12])
    elif "expires" in given:
        expires = parse_http_date(given["expires"])
    flags = not domain or is_address(host), "secure" in given, "httponly" in given
    return Cookie(name, value, domain or host, path, *flags, expires)


def _suits_its_prefix(name: str, value: str, given: dict[str, str]) -> bool:
    # A cookie without a name is sent as its value alone, which the site would take for a name.
    start = (name or value).lower()
    if not start.startswith(("__secure-", "__host-")):
        return True
    is_for_the_host = not given.get("domain") and given.get("path") == "/"
    return bool(name) and "secure" in given and (is_for_the_host or start.startswith("__secure-"))


def _is_secure(url: str) -> bool:
    return url.startswith("https:") or is_loopback(host_of(url))


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.removesuffix("/") + "/")


def _domains_of(host: str) -> Iterator[str]:
    """The host, and each domain above it but the top one."""
    yield host
    if not is_address(host):
        while "." in (host := host.partition(".")[2]):
            yield host


def _path_of(url: str) -> str:
    return url[len(origin_of(url)) :].partition("?")[0]
