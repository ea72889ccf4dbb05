"""Obey robots.txt as RFC 9309 has it."""

import asyncio
from collections.abc import Mapping

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import HttpStatusError, NetworkError, PageError, RobotsError
from meta_crawler.net.urls import origin_of

MAX_ROBOTS_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 600


def _has_enough(status: int, headers: Mapping[str, str], body: bytearray) -> bool:
    return not 200 <= status < 300 or len(body) > MAX_ROBOTS_BYTES


class RobotsMiddleware(Component):
    """Also puts the site's `crawl_delay` in meta, for the pace middleware."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._obeys = settings.getbool("ROBOTSTXT_OBEY")
        self._agent: str = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "*"
        self._files: dict[str, asyncio.Task[Protego | PageError]] = {}

    async def process_request(self, request: Request) -> None:
        visit: Visit = request.meta["visit"]
        if not (self._obeys and visit.policy.obeys_robots) or request.meta.get(
            "dont_obey_robotstxt"
        ):
            return
        rules = await self.rules_for(visit)
        if not rules.can_fetch(visit.url, self._agent):
            raise RobotsError("forbidden by robots.txt")
        delay = request.meta["crawl_delay"] = rules.crawl_delay(self._agent) or 0
        if delay > MAX_CRAWL_DELAY:
            raise RobotsError(f"robots.txt has a Crawl-delay of more than {MAX_CRAWL_DELAY} s")

    async def rules_for(self, visit: Visit) -> Protego:
        """Raises PageError when robots.txt cannot be had, since that forbids the whole site."""
        origin = origin_of(visit.url)
        if origin not in self._files:
            visit = visit.side_request("robots", f"{origin}/robots.txt")
            self._files[origin] = asyncio.create_task(self._read(visit))
        rules = await self._files[origin]
        if isinstance(rules, PageError):
            raise type(rules)(str(rules))
        return rules

    async def _read(self, visit: Visit) -> Protego | PageError:
        try:
            response = await self.fetch(visit, stop_when=_has_enough)
        except NetworkError as error:
            return error
        except PageError:
            # Such as a redirect loop: the file is "unavailable", which allows everything.
            return Protego.parse("")
        if response.status >= 500:
            # Where other workers read pages it is an outage, and no reason to skip their queue.
            is_outage = self.crawl.frontier.read_elsewhere(origin_of(visit.url))
            kind = HttpStatusError if is_outage else RobotsError
            return kind(f"robots.txt answers HTTP {response.status}, which forbids the site")
        body = response.body
        if len(body) > MAX_ROBOTS_BYTES:
            body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        return Protego.parse(body.decode("utf-8-sig", errors="replace"))
