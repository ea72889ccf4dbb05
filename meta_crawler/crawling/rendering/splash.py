"""Render with Splash. A page is run again whenever a run shows that its plan was wrong."""

import asyncio
import time
from collections import defaultdict
from urllib.parse import quote

from scrapy import Request
from scrapy.crawler import Crawler

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.rendering.pages import Rendering
from meta_crawler.crawling.rendering.renderer import FetchedPage, Renderer
from meta_crawler.crawling.rendering.resources import Asked
from meta_crawler.crawling.rendering.splash_client import SplashClient
from meta_crawler.crawling.rendering.splash_run import Leaving, Plan, Result, arguments, result_of
from meta_crawler.errors import OptionError, TimedOutError
from meta_crawler.net import responses
from meta_crawler.net.urls import host_of, origin_of

# Unless Splash is started with --max-timeout.
_LONGEST_TIMEOUT = 90
_SECOND_WAIT = 3.0
_MOST_ORIGINS = 100


class SplashRenderer(Renderer):
    # Splash keeps a page's time, and the client tells a slow page from a Splash that is stuck.
    grace_seconds = 30

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = SplashClient(crawler)
        # By start URL: whether each origin that its pages have asked for may be reached.
        self._origins: dict[str, dict[str, asyncio.Task[bool]]] = defaultdict(dict)

    def check(self, request: Request) -> None:
        # It sends the header inside the tunnel as well, to every https host.
        if "Proxy-Authorization" in request.headers:
            raise OptionError("Splash shows a proxy's password to sites: use render=playwright")

    async def start(self) -> None:
        await self._client.check()

    async def render(self, fetched: FetchedPage) -> Rendering:
        deadline = time.monotonic() + self.timeout
        known = self._origins[fetched.visit.start_url]
        origins = {origin for origin, check in known.items() if check.done() and check.result()}
        origins.add(origin_of(fetched.visit.url))
        plan = Plan(set(origins), {host_of(f"{origin}/") for origin in origins})
        while True:
            result = await self._run(fetched, plan, "held", deadline)
            is_leaving = result.html is None or result.left
            if is_leaving and (departure := await self._departure(fetched, plan, result, deadline)):
                return departure
            if not await self._improve(fetched, plan, result, origins):
                gave_up_after = self.patience if result.is_busy else None
                return Rendering(result.url, result.html, gave_up_after=gave_up_after)

    async def _run(
        self, fetched: FetchedPage, plan: Plan, leaving: Leaving, deadline: float
    ) -> Result:
        seconds = min(deadline - time.monotonic(), _LONGEST_TIMEOUT)
        if seconds <= plan.wait:
            raise responses.timed_out(self.timeout)
        given = arguments(fetched, plan, leaving, self.patience) | {"timeout": seconds}
        try:
            return result_of(await self._client.render(given))
        except TimedOutError:
            raise responses.timed_out(self.timeout) from None

    async def _departure(
        self, fetched: FetchedPage, plan: Plan, held: Result, deadline: float
    ) -> Rendering | None:
        """Find where the page wanted to go, if possible without a request. None if it stays."""
        target = held.target
        if target is None:
            target = (await self._run(fetched, plan, "offline", deadline)).target
            if target == "":
                return None
        if target is None:
            # The redirect needs a script or an answer from the network.
            target = (await self._run(fetched, plan, "let go", deadline)).target
        if target is None:
            return None
        if target and held.html is not None:
            return fetched.departure(target, held.cookies)
        return Rendering(target or None)

    async def _improve(
        self, fetched: FetchedPage, plan: Plan, result: Result, origins: set[str]
    ) -> bool:
        """Change the plan by what the run showed. False if there is nothing to change."""
        visit = fetched.visit
        changes = [
            await self._admit_origins(visit, plan, result.blocked_origins - origins, origins),
            await self._leave_out_forbidden(visit, plan, list(result.statuses)),
            _offer_login(fetched, plan, result),
            result.is_busy and self._wait_longer(plan),
        ]
        return any(changes)

    async def _admit_origins(
        self, visit: Visit, plan: Plan, wanted: set[str], origins: set[str]
    ) -> bool:
        known = self._origins[visit.start_url]
        if len(known) > _MOST_ORIGINS:
            known.clear()
        for origin in wanted - known.keys():
            known[origin] = asyncio.create_task(self._may_reach(visit, origin))
        checks = {origin: known[origin] for origin in wanted}
        admitted = {origin for origin, check in checks.items() if await asyncio.shield(check)}
        origins |= admitted
        plan.sources |= admitted
        plan.hosts |= {host_of(f"{origin}/") for origin in admitted}
        return bool(admitted)

    async def _may_reach(self, visit: Visit, origin: str) -> bool:
        """Whether the origin answers a real request. Splash itself verifies no certificate."""
        return bool(await self.resources.load(visit, f"{origin}/", Asked("HEAD", {})))

    async def _leave_out_forbidden(self, visit: Visit, plan: Plan, loaded: list[str]) -> bool:
        """Replace an origin by its permitted URLs, since a policy can only allow. True if so."""
        permitted = {url for url in loaded if await self.resources.permits(visit, url)}
        narrowed = {origin_of(url) for url in loaded if url not in permitted} & plan.sources
        plan.sources -= narrowed
        plan.sources |= {
            quote(url.partition("?")[0], safe=":/%@")
            for url in permitted
            if origin_of(url) in narrowed
        }
        return bool(narrowed)

    def _wait_longer(self, plan: Plan) -> bool:
        before = plan.wait
        plan.wait = min(_SECOND_WAIT if before < _SECOND_WAIT else self.patience, self.patience)
        return plan.wait > before


def _offer_login(fetched: FetchedPage, plan: Plan, result: Result) -> bool:
    if plan.login_url or not fetched.header("Authorization"):
        return False
    home = origin_of(fetched.visit.url)
    locked = (url for url, status in result.statuses.items() if status == 401)
    plan.login_url = next((url for url in locked if origin_of(url) == home), None)
    return bool(plan.login_url)
