"""Which network addresses may be reached.

A visit that starts at a public address stays on public ones. One that the user started at a
private address may go anywhere.
"""

import os
import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from meta_crawler.errors import PrivateAddressError
from meta_crawler.patterns import pattern

# IPv6 ranges whose last 32 bits are an IPv4 address: mapped, compatible and NAT64.
_CARRYING_IPV4 = tuple(map(IPv6Network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))
_LOCAL_NAT64 = IPv6Network("64:ff9b:1::/48")
_ADDRESS = pattern(r"\d+\.\d+\.\d+\.\d+|.*:.*")
# In the environment, so that it holds for a crawl's process too.
_NO_PRIVATE_NETWORKS = "META_CRAWLER_NO_PRIVATE_NETWORKS"


def shut_out_private_networks() -> None:
    """From now on, even a visit that starts at a private address reaches none but loopback."""
    os.environ[_NO_PRIVATE_NETWORKS] = "1"


def are_private_networks_shut_out() -> bool:
    return _NO_PRIVATE_NETWORKS in os.environ


def is_address(host: str) -> bool:
    return bool(_ADDRESS.fullmatch(host))


def is_loopback(host: str) -> bool:
    if is_address(host):
        return host == "::1" or host.startswith("127.")
    return f".{host}".endswith(".localhost")


@lru_cache(maxsize=1024)
def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local or ip in _LOCAL_NAT64:
            return False
        if any(ip in network for network in _CARRYING_IPV4):
            ip = IPv4Address(ip.packed[-4:])
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def look_up(host: str) -> list[str]:
    """The host's addresses; none if it does not resolve, which the request itself will report."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        # Browsers need no resolver for app.localhost.
        return ["127.0.0.1", "::1"] if is_loopback(host) else []
    return [str(entry[4][0]) for entry in found]


def are_private(addresses: list[str]) -> bool:
    """Whether a start URL with these addresses is the user's own choice of a private place."""
    return bool(addresses) and not any(map(is_public, addresses))


def unknown_address(host: str) -> PrivateAddressError:
    return PrivateAddressError(
        f"{host} does not resolve on this machine, so the proxy may take it to a private address"
    )


def require_public(host: str, addresses: Iterable[str]) -> None:
    if not all(map(is_public, addresses)):
        raise PrivateAddressError(f"{host} is a private address, which may not be reached")
