"""Which URLs belong to a crawl."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from meta_crawler.crawling.discovery.parameters import IgnoredParameters
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.urls import (
    MAX_URL_LENGTH,
    host_of,
    site_key,
    stands_for_an_email,
    without_fragment,
)
from meta_crawler.options.parsers import PATTERN_PREFIX
from meta_crawler.options.table import Options

# Endings that no page has. `.js` is not among them (/node.js), nor is a wiki's /File:Photo.jpg.
_FILE = re.compile(
    r"/[^/:]*\.(?:jpe?g|png|gif|webp|avif|bmp|tiff?|ico|svg|psd|eps|mp[34]|m4[av]|wav|ogg|flac|webm"
    r"|mov|avi|mkv|wmv|pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|rar|7z|t?gz|bz2|xz|tar|iso|dmg|exe"
    r"|msi|apk|deb|rpm|woff2?|ttf)$",
    re.IGNORECASE,
)


class Phrases(NamedTuple):
    """`blacklist` and `required`, as patterns for the decoded URL."""

    denied: Sequence[re.Pattern[str]]
    required: Sequence[re.Pattern[str]] = ()

    def allow(self, url: str) -> bool:
        if not (self.denied or self.required):
            return True
        text = unquote(url)
        return all(each.search(text) for each in self.required) and not any(
            each.search(text) for each in self.denied
        )


class Scope:
    def __init__(self, options: Options) -> None:
        self._subdomains = options.subdomains
        self.parameters = IgnoredParameters(options.ignore_parameters)
        # Pages are held to both kinds of phrase, and files and sitemaps to the blacklist alone.
        self.phrases = Phrases(_patterns(options.blacklist), _patterns(options.required))
        self.blacklist = Phrases(self.phrases.denied)

    def holds(self, url: str, visit: Visit) -> bool:
        """Whether `url` is on the site that `visit` belongs to."""
        site = site_key(url)
        if site == visit.home:
            return True
        typed = site_key(visit.start_url)
        return site == typed or (
            self._subdomains and site.endswith((f".{visit.home}", f".{typed}"))
        )

    def page_url(self, url: str | None, source: Visit) -> str | None:
        """The URL to request for a link or a listed URL; None if it is no page of the crawl."""
        if not (url and self.holds(url, source)):
            return None
        url = self.parameters.strip(without_fragment(url), source)
        if len(url) > MAX_URL_LENGTH or names_a_file(url) or stands_for_an_email(url):
            return None
        return url if self.phrases.allow(url) else None


def names_a_file(url: str) -> bool:
    path = url.partition("?")[0]
    return bool(_FILE.match(path, path.rfind("/")))


def is_related(start_url: str, url: str) -> bool:
    """Whether a start URL may carry its crawl to `url`: the same host, a subdomain or a parent."""
    hosts = [host_of(each).removeprefix("www.") for each in (start_url, url)]
    ports = {site_key(each).rpartition("]")[2].partition(":")[2] for each in (start_url, url)}
    shorter, longer = sorted(hosts, key=len)
    gains_tls = start_url.startswith("http:") and url.startswith("https:")
    return f".{longer}".endswith(f".{shorter}") and (len(ports) == 1 or gains_tls)


def _patterns(phrases: Iterable[str]) -> list[re.Pattern[str]]:
    return [re.compile(_expression(phrase), re.IGNORECASE) for phrase in phrases]


def _expression(phrase: str) -> str:
    if phrase.startswith(PATTERN_PREFIX):
        return phrase.removeprefix(PATTERN_PREFIX)
    # IGNORECASE does not know that the capital of ß is SS.
    return re.sub("(?i)ss|ß", "(?:ss|ß)", re.escape(unquote(phrase)))
