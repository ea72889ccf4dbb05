"""Which URLs belong to a crawl."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.urls import host_of, site_key
from meta_crawler.options.parsers import PATTERN_PREFIX


class Scope:
    def __init__(self, subdomains: bool) -> None:
        self._subdomains = subdomains

    def holds(self, url: str, visit: Visit) -> bool:
        """Whether `url` is on the site that `visit` belongs to."""
        site = site_key(url)
        if site == visit.home:
            return True
        typed = site_key(visit.start_url)
        return site == typed or (
            self._subdomains and site.endswith((f".{visit.home}", f".{typed}"))
        )


def is_related(start_url: str, url: str) -> bool:
    """Whether a start URL may carry its crawl to `url`: the same host, a subdomain or a parent."""
    hosts = [host_of(each).removeprefix("www.") for each in (start_url, url)]
    ports = {site_key(each).rpartition("]")[2].partition(":")[2] for each in (start_url, url)}
    shorter, longer = sorted(hosts, key=len)
    gains_tls = start_url.startswith("http:") and url.startswith("https:")
    return f".{longer}".endswith(f".{shorter}") and (len(ports) == 1 or gains_tls)


class Phrases:
    """`blacklist` and `required`: text or patterns, in any case, against the decoded URL."""

    def __init__(self, blacklist: Sequence[str], required: Sequence[str] = ()) -> None:
        self._blacklist = [_finder(phrase) for phrase in blacklist]
        self._required = [_finder(phrase) for phrase in required]

    def allow(self, url: str) -> bool:
        if not (self._blacklist or self._required):
            return True
        text = unquote(url)
        return all(is_in(text) for is_in in self._required) and not any(
            is_in(text) for is_in in self._blacklist
        )


def _finder(phrase: str) -> Callable[[str], object]:
    if phrase.startswith(PATTERN_PREFIX):
        return re.compile(phrase.removeprefix(PATTERN_PREFIX), re.IGNORECASE).search
    plain = unquote(phrase).casefold()
    return lambda text: plain in text.casefold()
