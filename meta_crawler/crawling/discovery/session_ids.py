"""Find a site's session ids and cache busters, before any link with one is followed.

A name proves nothing (`sid` is also a story's id), so the site is asked: does the parameter change
from one reading of a page to the next, and is the linked page the same without it?
"""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.crawling.fetch import Fetch
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.parse import parse
from meta_crawler.errors import PageError
from meta_crawler.extract.document import Document
from meta_crawler.net.urls import page_key, pairs_of, without_pairs

# By a parameter's name, the value that it has in each link.
Suspects = dict[str, dict[str, str]]

_SESSION = re.compile(r"(?:sid|sess(?:ion)?(?:_?id)?)=[\w-]{16,}", re.IGNORECASE)
_CHOOSES_A_PAGE = re.compile(
    r"(?:(?!sess)\w*_)?(?:id|p|paged?|offset|start|year|month|day|date)", re.IGNORECASE
)
_TOKEN = re.compile(r"(?!\d{4}-\d\d\b)(?=.*\d).{5,}|[A-Za-z]{12,}")
_DIGIT = re.compile(r"\d")
_LINKS_TRIED = 2
_MOST_LINKS_TO_ONE_PAGE = 3
_MOST_SESSIONS = 20
_RECENT_SECONDS = 600
# Random numbers vary in length, but a far shorter value is another use of the same name.
_SHORTER_BY = 4


class SessionIdFinder(Component):
    """Adds the parameters that it finds to `crawl.scope.parameters`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._meaningful: dict[str, set[str]] = defaultdict(set)
        self._asking: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def learn(self, page: Visit, links: Sequence[str]) -> None:
        if self._suspects(page, links):
            async with self._asking[page.home]:
                if suspects := self._suspects(page, links):
                    await self._judge(page, suspects)

    def _suspects(self, page: Visit, links: Sequence[str]) -> Suspects:
        by_name: Suspects = defaultdict(dict)
        for url in (self.crawl.scope.parameters.strip(url, page) for url in links if "?" in url):
            for name, value in _parameters(url):
                is_open = self.crawl.options.trap_guard or _SESSION.fullmatch(f"{name}={value}")
                if is_open and name not in self._meaningful[page.home]:
                    by_name[name][url] = value
        return {name: values for name, values in by_name.items() if _is_suspect(name, values)}

    async def _judge(self, page: Visit, suspects: Suspects) -> None:
        # Without cookies, as a new visitor, who is given a new session.
        again = await self._read(page, (*page.redirects, page.url)[0], dont_merge_cookies=True)
        later: dict[str, set[str]] = defaultdict(set)
        for url in filter(None, map(again.resolve, again.page_links.followed())) if again else ():
            for name, value in _parameters(url):
                later[name].add(value)
        void = self.crawl.scope.parameters.learnt[page.home]
        for name, links in suspects.items():
            values = set(links.values())
            changes = bool(later[name]) and all(map(_is_now, values & later[name]))
            pair = f"{name}={min(values)}"
            is_session = len(values) == 1 and len(void.sessions) < _MOST_SESSIONS
            is_session &= bool(_SESSION.fullmatch(pair))
            if not ((changes or is_session) and await self._is_void(page, name, list(links))):
                self._meaningful[page.home].add(name)
            elif changes:
                void.changing[name] = min(map(len, values)) - _SHORTER_BY
            else:
                void.sessions.add(pair)

    async def _is_void(self, page: Visit, name: str, links: list[str]) -> bool:
        """Whether the pages are the same without the parameter, less what changes by itself."""
        for url in links[:_LINKS_TRIED]:
            readings: list[set[str]] = []
            for each in (url, _without(name, url), url):
                document = await self._read(page, each)
                if not document or document.is_empty_shell:
                    return False
                content = PageContent.of(document)
                readings.append({*content.text.split("\n"), *content.media})
            before, bare, after = readings
            # A page may print its own address.
            noise = (before ^ after) | {line for line in before if f"{name}=" in line}
            if before - noise - bare or len(bare - before - after) > len(noise):
                return False
        return True

    async def _read(self, page: Visit, url: str, **meta: bool) -> Document | None:
        try:
            probe = Fetch(page.side_request("probe", url))
            return parse(await self.fetch(probe, dont_cache=True, **meta))
        except (PageError, IgnoreRequest):
            return None


def _parameters(url: str) -> list[tuple[str, str]]:
    """The names and values in a query, without those that never count, such as utm_source."""
    return [pair.partition("=")[::2] for pair in pairs_of(page_key(url)) if pair]


def _without(name: str, url: str) -> str:
    return without_pairs(url, lambda pair: pair.partition("=")[0] == name)


def _is_suspect(name: str, values: dict[str, str]) -> bool:
    """Whether a parameter looks made up, or rides along on links to unrelated pages."""
    if _CHOOSES_A_PAGE.fullmatch(name):
        return False
    if len(values) > _MOST_LINKS_TO_ONE_PAGE and len({_without(name, url) for url in values}) == 1:
        # The page offers a choice between them.
        return False
    paths = len({url.partition("?")[0] for url in values})
    return paths > 2 or any(
        _TOKEN.fullmatch(value) or (paths > 1 and _DIGIT.search(value))
        for value in map(unquote, values.values())
    )


def _is_now(value: str) -> bool:
    """Whether a value is the time in seconds, which may not have moved between two readings."""
    is_time = len(value) == 10 and value.isdecimal()
    return is_time and abs(int(value) - time.time()) < _RECENT_SECONDS
