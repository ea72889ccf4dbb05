"""Render with scrapy-playwright, which keeps the browser and opens its tabs."""

import asyncio
import logging
import os
import shutil
from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from meta_crawler.crawling.rendering.page_load import PageLoad
from meta_crawler.crawling.rendering.pages import Rendering
from meta_crawler.crawling.rendering.renderer import FetchedPage, Renderer
from meta_crawler.crawling.rendering.script_cache import ScriptCache
from meta_crawler.crawling.rendering.tab import Tab
from meta_crawler.errors import PageError, ServiceError

logger = logging.getLogger(__name__)

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The crawl answers each of a page's requests, so the browser is left with no network of its own.
_WITHOUT_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-background-networking",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    # The same, as Playwright's headless shell spells it.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_CONTEXT = {
    "accept_downloads": False,
    "service_workers": "block",
    # A remote browser is not given our flags.
    "proxy": {"server": "http://nowhere.invalid"},
}
_HOW_TO_INSTALL = (
    "Install it with your package manager or with `playwright install chromium`, "
    "or name it with -s CHROMIUM_PATH=..."
)


class ChromiumRenderer(Renderer):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        config = self._handler.config
        config.launch_options = _launch_options(crawler.settings, config.launch_options)
        config.restart_disconnected_browser = False
        self._scripts = ScriptCache(self.resources)
        self._contexts = count()
        self._idle: list[Tab] = []
        self._taking = asyncio.Lock()
        # It warns that each blank page came without a response.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

    async def start(self) -> None:
        try:
            self._idle.append(await self._new_tab())
        except PlaywrightError as error:
            logger.debug("Chromium did not start", exc_info=error)
            raise ServiceError(_why_not_started(error)) from None

    async def render(self, fetched: FetchedPage) -> Rendering:
        tab, is_clean = None, False
        try:
            # One at a time, since a tab often comes free while another is being opened.
            async with self._taking:
                tab = self._idle.pop() if self._idle else await self._new_tab()
            await tab.prepare(fetched)
            rendering = await PageLoad(tab, fetched, self._scripts, self.patience).render()
            is_clean = await tab.wipe(fetched)
        except Exception as error:
            await self._require_browser()
            if not isinstance(error, PlaywrightError):
                raise
            raise PageError(f"rendering failed ({_first_line(error)})", code="rendering") from None
        finally:
            if tab and is_clean:
                self._idle.append(tab)
            elif tab:
                with suppress(Exception):
                    await tab.page.context.close()
        return rendering

    async def close(self) -> None:
        await self._handler.close()

    async def _require_browser(self) -> None:
        """Raise unless a new tab opens, which shows that a failure was the page's own."""
        try:
            self._idle.append(await self._new_tab())
        # With its driver gone, Playwright raises a bare Exception.
        except Exception:
            raise ServiceError("Chromium stopped midway: it may be short of memory") from None

    async def _new_tab(self) -> Tab:
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": str(next(self._contexts)),
            "playwright_context_kwargs": _CONTEXT,
        }
        request = Request("about:blank", meta=meta)
        await self._handler.download_request(request)
        return await Tab.holding_requests(request.meta["playwright_page"], self.patience)


def _launch_options(settings: BaseSettings, given: dict[str, Any]) -> dict[str, Any]:
    on_path = next(filter(None, map(shutil.which, _COMMANDS)), None)
    return {
        "executable_path": settings["CHROMIUM_PATH"] or on_path,
        # Chromium refuses to sandbox itself as root.
        "chromium_sandbox": os.name != "posix" or os.geteuid() != 0,
        "handle_sigint": False,
        **given,
        "args": [*_WITHOUT_NETWORK, *given.get("args", [])],
    }


def _why_not_started(error: PlaywrightError) -> str:
    if "sandboxing failed" in error.message:
        return "Chromium cannot set up its sandbox here: see docs/access.md"
    return f"Chromium did not start ({_first_line(error)}). {_HOW_TO_INSTALL}"


def _first_line(error: PlaywrightError) -> str:
    """The first line of Playwright's error, without the name of the call."""
    return error.message.partition("\n")[0].split(": ", 1)[-1].strip()
