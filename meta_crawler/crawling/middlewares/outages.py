"""Tell a broken page from a site that has gone down, by asking for a page that worked."""

import asyncio
import time
from dataclasses import dataclass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from meta_crawler.crawling.context import Abandoned, Component, Skipped
from meta_crawler.crawling.fetch import Fetch, fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import (
    HttpStatusError,
    NetworkError,
    PageError,
    SiteDownError,
    TimedOutError,
)
from meta_crawler.net.messages import headers_suffice
from meta_crawler.net.urls import origin_of, site_key

# How long a site that is down is given to come back, as after a restart.
_PROBE_WAITS = (0, 1, 2, 4)
_SIGN_OF_LIFE_SECONDS = 1.0
# One page's script may crash, and a page may be private; several in a row call for a check.
_SUSPECT_STREAK = {500: 3, 401: 10, 403: 10}


@dataclass
class _Site:
    last_good: Visit
    heard_at: float = 0
    streak: int = 0
    # Its result is whether the site was down and came back.
    check: asyncio.Task[bool] | None = None
    is_down: bool = False


def _is_trouble(status: int) -> bool:
    return status >= 500 or status == 429 or status in _SUSPECT_STREAK


class OutageMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sites: dict[str, _Site] = {}
        self._is_one_site = len({site_key(start.url) for start in self.crawl.options.url}) == 1

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        visit = visit_of(request)
        if not visit.handling.shows_outage:
            return response
        if _is_trouble(response.status):
            return await self._after_failure(request, response.status) or response
        if response.status < 300 and visit.handling.is_page:
            site = self._sites.setdefault(origin_of(visit.url), _Site(visit))
            site.last_good, site.heard_at, site.streak = visit, time.monotonic(), 0
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        is_suspect = isinstance(exception, NetworkError | HttpStatusError)
        if is_suspect and visit_of(request).handling.shows_outage:
            return await self._after_failure(request, exception)
        return None

    async def _after_failure(self, request: Request, cause: int | Exception) -> Request | None:
        """The request once more, since the site may have been away for just a moment."""
        origin = origin_of(visit_of(request).url)
        if origin not in self._sites and (good := self.crawl.frontier.queue.read_elsewhere(origin)):
            self._sites[origin] = _Site(good)
        site = self._sites.get(origin)
        if not site or site.is_down:
            return None
        site.streak += 1
        if isinstance(cause, int) and site.streak < _SUSPECT_STREAK.get(cause, 1):
            return None
        if not site.check or site.check.done():
            site.check = asyncio.create_task(self._check(site))
        came_back = await site.check
        is_just_slow = isinstance(cause, TimedOutError) and not came_back
        if site.is_down or is_just_slow or fetch_of(request).is_last_try:
            return None
        fetch_of(request).is_last_try = True
        return request.copy()

    async def _check(self, site: _Site) -> bool:
        began = time.monotonic()
        # An answer to a request that was already under way says little, so look only afterwards.
        await self.pause(_SIGN_OF_LIFE_SECONDS)
        if site.heard_at > began + _SIGN_OF_LIFE_SECONDS / 2:
            return False
        for wait in _PROBE_WAITS:
            await self.pause(wait)
            if not (trouble := await self._probe(site.last_good)):
                site.streak = 0
                return wait > 0
        site.is_down = True
        origin = origin_of(site.last_good.url)
        error = SiteDownError(f"{origin} went down midway: {trouble}")
        if self._is_one_site:
            self.crawl.fail(error)
            raise Abandoned
        self.crawl.origins_down.add(origin)
        self.crawl.outcome.warn(str(error))
        return False

    async def _probe(self, good: Visit) -> str | None:
        try:
            response = await self.fetch(
                Fetch(good.side_request("probe", good.url), stop_when=headers_suffice),
                dont_retry=True,
                dont_cache=True,
                download_timeout=min(self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT"), 15),
            )
        except Skipped:
            # It answered, with a redirect to an action.
            return None
        except PageError as error:
            return str(error)
        return f"HTTP {response.status}" if _is_trouble(response.status) else None
