"""One page in Chromium, with each of its requests held and answered by the crawl.

Playwright's own routes miss the later steps of a redirect, so this uses the DevTools protocol.
"""

import asyncio
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError

from meta_crawler.crawling.rendering.pages import Rendering
from meta_crawler.crawling.rendering.renderer import FetchedPage
from meta_crawler.crawling.rendering.resources import Asked
from meta_crawler.crawling.rendering.script_cache import Loaded, ScriptCache
from meta_crawler.crawling.rendering.tab import Tab

_SHARED_TYPES = frozenset({"Script", "Stylesheet"})
# "Other" is a worker's script, among others. Images, media, fonts, frames and beacons are left out.
_LOADED_TYPES = _SHARED_TYPES | {"XHR", "Fetch", "Preflight", "Other"}
_REQUESTS_AT_ONCE = 6
_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.4
_STATE = "[document.readyState === 'loading', window.__awaitsTimer()]"


class PageLoad:
    def __init__(
        self, tab: Tab, fetched: FetchedPage, scripts: ScriptCache, patience: float
    ) -> None:
        self._page, self._session, self._main_frame = tab.page, tab.session, tab.main_frame
        self._fetched, self._scripts, self._patience = fetched, scripts, patience
        self._is_served = False
        self._departure: Rendering | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._connections = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        self._last_active = 0.0

    async def render(self) -> Rendering:
        self._session.on("Fetch.requestPaused", self._on_request)
        try:
            await self._page.goto(self._fetched.visit.url, wait_until="commit", timeout=0)
            has_rested = await self._come_to_rest()
            html = await self._page.content()
        except PlaywrightError:
            if not self._departure:
                raise
        finally:
            self._session.remove_listener("Fetch.requestPaused", self._on_request)
            for task in self._answering:
                task.cancel()
        if self._departure:
            return self._departure
        return Rendering(self._page.url, html, gave_up_after=None if has_rested else self._patience)

    async def _come_to_rest(self) -> bool:
        """Whether the page came to rest in time."""
        began = self._last_active = time.monotonic()
        while not self._departure:
            is_parsing, awaits_timer = await self._page.evaluate(_STATE)
            now = time.monotonic()
            if is_parsing or awaits_timer or self._answering:
                self._last_active = now
            if not is_parsing and now - began > self._patience:
                return False
            if now - self._last_active > _QUIET_SECONDS:
                break
            await asyncio.sleep(_POLL_SECONDS)
        return True

    def _on_request(self, event: dict[str, Any]) -> None:
        task = asyncio.create_task(self._answer(event))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, event: dict[str, Any]) -> None:
        held = {"requestId": event["requestId"]}
        # The page may have withdrawn the request, or be gone.
        with suppress(PlaywrightError):
            if not (loaded := await self._load(event)):
                # Any other reason would put an error page in place of the one that tried to leave.
                await self._session.send("Fetch.failRequest", held | {"errorReason": "Aborted"})
                return
            answer = {
                "responseCode": loaded.status,
                "responsePhrase": "OK" if loaded.status == 200 else "-",
                "responseHeaders": [{"name": n, "value": v} for n, v in loaded.headers],
                "body": b64encode(loaded.body).decode(),
            }
            await self._session.send("Fetch.fulfillRequest", held | answer)

    async def _load(self, event: dict[str, Any]) -> Loaded | None:
        kind, request = event["resourceType"], event["request"]
        if kind == "Document" and event["frameId"] == self._main_frame:
            return await self._navigate(request["method"], request["url"])
        if kind not in _LOADED_TYPES:
            return None
        headers = {name.lower(): value for name, value in request["headers"].items()}
        if "prefetch" in headers.get("sec-purpose", ""):
            return None
        # The site's icon, which Chromium asks for by itself.
        if kind == "Other" and headers.get("accept", "").startswith("image/"):
            return None
        parts = (b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", []))
        asked = Asked(request["method"], headers, b"".join(parts))
        async with self._connections:
            is_shared = kind in _SHARED_TYPES
            loaded = await self._scripts.load(self._fetched.visit, request["url"], asked, is_shared)
        self._last_active = time.monotonic()
        return loaded

    async def _navigate(self, method: str, url: str) -> Loaded | None:
        """The page itself the first time. Where it goes after that is for the crawl to follow."""
        fetched = self._fetched
        if not self._is_served:
            self._is_served = True
            return Loaded(200, [("content-type", fetched.content_type)], fetched.markup)
        if method == "GET" and not self._departure:
            cookies = await self._page.context.cookies(fetched.visit.url)
            self._departure = fetched.departure(url, {c["name"]: c["value"] for c in cookies})
        return None
