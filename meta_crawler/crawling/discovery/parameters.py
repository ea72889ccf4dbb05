"""Find a site's session ids and cache busters, and take them out of its links.

A name proves nothing (`sid` is also a story's id), so the site is asked: does the parameter change
from one reading of a page to the next, and is the linked page the same without it?
"""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.discovery.novelty import PageContent
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.parse import parse
from meta_crawler.errors import PageError
from meta_crawler.extract.document import Document
from meta_crawler.net.urls import page_key, pairs_of, without_pairs

# Reads a URL on behalf of a visit, with or without cookies. None if that gives no page.
Read = Callable[[Visit, str, bool], Awaitable[Document | None]]

_SESSION = re.compile(r"(?:sid|sess(?:ion)?(?:_?id)?)=[\w-]{16,}", re.IGNORECASE)
_CHOOSES_A_PAGE = re.compile(
    r"(?:(?!sess)\w*_)?(?:id|p|paged?|offset|start|year|month|day|date)", re.IGNORECASE
)
_TOKEN = re.compile(r"(?!\d{4}-\d\d\b)(?=.*\d).{5,}|[A-Za-z]{12,}")
_DIGIT = re.compile(r"\d")
_LINKS_TRIED = 2
_MOST_SESSIONS = 20
_RECENT_SECONDS = 600
# Random numbers vary in length, but a far shorter value is another use of the same name.
_SHORTER_BY = 4


async def read_aside(crawler: Crawler, page: Visit, url: str, cookies: bool) -> Document | None:
    """A `Read` that goes through the crawl's middlewares."""
    probe = page.side_request("probe", url)
    try:
        return parse(await Component(crawler).fetch(probe, dont_merge_cookies=not cookies))
    except (PageError, IgnoreRequest):
        return None


def _name(pair: str) -> str:
    return pair.partition("=")[0]


def _value(pair: str) -> str:
    return pair.partition("=")[2]


def _without(name: str, url: str) -> str:
    return without_pairs(url, lambda pair: _name(pair) == name)


@dataclass
class _Site:
    # By name, the shortest value that is taken out.
    passing: dict[str, int] = field(default_factory=dict)
    # Whole pairs: a session id that lasts is known only by its value.
    sessions: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    asking: asyncio.Lock = field(default_factory=asyncio.Lock)

    def is_void(self, pair: str) -> bool:
        name, _, value = pair.partition("=")
        return pair in self.sessions or len(value) >= self.passing.get(name, len(value) + 1)

    def suspects(self, urls: Iterable[str]) -> dict[str, dict[str, str]]:
        """The unjudged parameters that seem to follow the visitor, with their values by URL."""
        by_name: dict[str, dict[str, str]] = defaultdict(dict)
        for url in urls:
            for pair in filter(None, pairs_of(page_key(url))):
                name = _name(pair)
                if name not in self.kept and name not in self.passing and not self.is_void(pair):
                    by_name[name][url] = _value(pair)
        return {name: links for name, links in by_name.items() if _is_suspect(name, links)}


def _is_suspect(name: str, values: dict[str, str]) -> bool:
    if _CHOOSES_A_PAGE.fullmatch(name):
        return False
    others = {_without(name, url) for url in values}
    if len(values) > 1 and len(others) == 1:
        # The page offers a choice between them.
        return False
    paths = len({url.partition("?")[0] for url in values})
    return paths > 2 or any(
        _TOKEN.fullmatch(value) or (paths > 1 and _DIGIT.search(value)) for value in values.values()
    )


class PassingParameters:
    """Learns each site's session ids and cache busters, before any link with one is followed."""

    def __init__(self, read: Read) -> None:
        self._read = read
        self._sites: dict[str, _Site] = defaultdict(_Site)

    def strip(self, page: Visit, url: str) -> str:
        site = self._sites.get(page.home)
        return without_pairs(url, site.is_void) if site and (site.passing or site.sessions) else url

    async def learn(self, page: Visit, urls: Iterable[str]) -> None:
        if not (urls := [url for url in urls if "?" in url]):
            return
        site = self._sites[page.home]
        if site.suspects(urls):
            async with site.asking:
                if suspects := site.suspects(urls):
                    await self._judge(site, page, suspects)

    async def _judge(self, site: _Site, page: Visit, suspects: dict[str, dict[str, str]]) -> None:
        again = await self._read(page, page.redirects[0] if page.redirects else page.url, False)
        later: dict[str, set[str]] = defaultdict(set)
        for url in filter(None, map(again.resolve, again.hrefs())) if again else ():
            for pair in pairs_of(page_key(url)):
                later[_name(pair)].add(_value(pair))
        for name, links in suspects.items():
            values = set(links.values())
            changes = bool(later[name]) and all(map(_is_now, values & later[name]))
            sessions = set(filter(_SESSION.fullmatch, (f"{name}={value}" for value in values)))
            is_session = len(sessions) == len(values) == 1 and len(site.sessions) < _MOST_SESSIONS
            if not ((changes or is_session) and await self._is_void(page, name, list(links))):
                site.kept.add(name)
            elif changes:
                site.passing[name] = min(map(len, values)) - _SHORTER_BY
            else:
                site.sessions |= sessions

    async def _is_void(self, page: Visit, name: str, urls: list[str]) -> bool:
        """Each URL is read before and after its bare form, to see what changes by itself."""
        for url in urls[:_LINKS_TRIED]:
            readings: list[set[str]] = []
            for each in (url, _without(name, url), url):
                document = await self._read(page, each, True)
                if not document or document.is_empty_shell():
                    return False
                content = PageContent.of(document)
                readings.append({*content.text.split("\n"), *content.images})
            before, bare, after = readings
            if (before & after) - bare or len(bare - before - after) > len(before ^ after):
                return False
        return True


def _is_now(value: str) -> bool:
    """A clock that counts seconds may not have moved between two readings."""
    is_time = len(value) == 10 and value.isdecimal()
    return is_time and abs(int(value) - time.time()) < _RECENT_SECONDS
