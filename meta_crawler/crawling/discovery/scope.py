"""Which URLs belong to a crawl."""

from collections.abc import Sequence
from urllib.parse import unquote

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.urls import host_of, site_key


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
    """`blacklist` and `required`: literal text, in any case, against the decoded URL."""

    def __init__(self, blacklist: Sequence[str], required: Sequence[str] = ()) -> None:
        self._blacklist = [_plain(phrase) for phrase in blacklist]
        self._required = [_plain(phrase) for phrase in required]

    def allow(self, url: str) -> bool:
        if not (self._blacklist or self._required):
            return True
        text = _plain(url)
        return all(phrase in text for phrase in self._required) and not any(
            phrase in text for phrase in self._blacklist
        )


def _plain(text: str) -> str:
    return unquote(text).casefold()
