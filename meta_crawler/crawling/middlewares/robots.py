"""Obey robots.txt as RFC 9309 has it."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler

from meta_crawler.crawling.context import Component, Skipped
from meta_crawler.crawling.fetch import Fetch, fetch_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import (
    HttpStatusError,
    NetworkError,
    PageError,
    PrivateAddressError,
    RedirectError,
    RobotsError,
)
from meta_crawler.net.robots import MAX_ROBOTS_BYTES, RobotsFile, Rules, is_server_failure
from meta_crawler.net.urls import origin_of

MAX_CRAWL_DELAY = 600


class SiteRobots(NamedTuple):
    rules: Rules
    sitemaps: list[str]


def _has_enough(status: int, headers: Mapping[str, str], body: bytearray) -> bool:
    return not 200 <= status < 300 or len(body) > MAX_ROBOTS_BYTES


class RobotsMiddleware(Component):
    """Refuses what robots.txt forbids, and notes its `crawl_delay` for the pace middleware."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._obeys = settings.getbool("ROBOTSTXT_OBEY")
        self._agent: str = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "*"
        self._files: dict[str, asyncio.Task[SiteRobots | PageError]] = {}

    async def process_request(self, request: Request) -> None:
        meta, fetch = request.meta, fetch_of(request)
        visit = fetch.visit
        if not (self._obeys and visit.handling.obeys_robots) or meta.get("dont_obey_robotstxt"):
            return
        try:
            fetch.crawl_delay = await self._permission(visit)
        except RobotsError as refusal:
            # A sign-on service forbids robots its pages, not the way through it to another site.
            if not fetch.is_signing_on:
                raise
            fetch.may_not_stay = refusal

    async def _permission(self, visit: Visit) -> float:
        """The delay to keep. Raises PageError if the URL may not be requested."""
        rules = (await self.robots_for(visit)).rules
        if not rules.allows(visit.url):
            raise RobotsError("forbidden by robots.txt", code="robots_forbidden")
        if rules.crawl_delay > MAX_CRAWL_DELAY:
            raise RobotsError(f"robots.txt has a Crawl-delay of more than {MAX_CRAWL_DELAY} s")
        return rules.crawl_delay

    async def robots_for(self, visit: Visit) -> SiteRobots:
        """The site's robots.txt. Raises PageError if it cannot be had, which forbids each page."""
        origin = origin_of(visit.url)
        if origin not in self._files:
            visit = visit.side_request("robots", f"{origin}/robots.txt")
            self._files[origin] = asyncio.create_task(self._read(visit))
        robots = await self._files[origin]
        if isinstance(robots, PageError):
            error = type(robots)(str(robots))
            error.code = robots.code
            raise error
        return robots

    async def _read(self, visit: Visit) -> SiteRobots | PageError:
        try:
            response = await self.fetch(Fetch(visit, stop_when=_has_enough))
        except (RedirectError, PrivateAddressError, Skipped):
            # The file is "unavailable", which allows everything.
            return self._parsed(b"")
        except NetworkError as error:
            return error
        except PageError as error:
            return self._unknown(visit, f"cannot be read ({error})")
        if is_server_failure(response.status):
            return self._unknown(visit, f"answers HTTP {response.status}")
        return self._parsed(response.body if 200 <= response.status < 300 else b"")

    def _parsed(self, body: bytes) -> SiteRobots:
        file = RobotsFile(body)
        return SiteRobots(file.rules_for(self._agent), file.sitemaps)

    def _unknown(self, visit: Visit, fault: str) -> PageError:
        # Where other workers read pages it is an outage, and no reason to fail their queue.
        is_outage = self.crawl.frontier.queue.read_elsewhere(origin_of(visit.url))
        kind = HttpStatusError if is_outage else RobotsError
        error = kind(f"robots.txt {fault}, so no page of the site may be requested")
        error.code = "robots_unusable"
        return error
