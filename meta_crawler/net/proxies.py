"""Which proxy a URL goes through: http_proxy, https_proxy, all_proxy and no_proxy."""

import os
import sys
from contextlib import suppress
from ipaddress import ip_address, ip_network

from meta_crawler.net.urls import authority_of, host_of


class Proxies:
    """As the environment, or else the system's settings, had them when this was made."""

    def __init__(self) -> None:
        self._named: dict[str, str] = {}
        # urllib.request is slow to import, and on Linux reads nothing but these variables.
        if sys.platform != "linux" or any(name.lower().endswith("_proxy") for name in os.environ):
            from urllib.request import getproxies

            self._named = getproxies()

    @property
    def are_named(self) -> bool:
        return bool(self._named)

    def for_url(self, url: str) -> str | None:
        proxy = self._named.get(url.partition(":")[0]) or self._named.get("all")
        if not proxy or self._is_exempt(url):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def _is_exempt(self, url: str) -> bool:
        from urllib.request import proxy_bypass

        for entry in self._named.get("no", "").split(","):
            with suppress(ValueError):
                if ip_address(host_of(url)) in ip_network(entry.strip(), strict=False):
                    return True
        return bool(proxy_bypass(authority_of(url)))
