"""Render with scrapy-playwright, which keeps the browser and gives each page a fresh context."""

import logging
import os
import shutil
from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from meta_crawler.crawling.rendering.pages import Rendering
from meta_crawler.crawling.rendering.renderer import Job, Renderer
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
        # It warns that each blank page came without a response.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

    async def start(self) -> None:
        try:
            page = await self._blank_page(None)
            await page.context.close()
        except PlaywrightError as error:
            logger.debug("Chromium did not start", exc_info=error)
            raise ServiceError(_why_not_started(error)) from None

    async def render(self, job: Job) -> Rendering:
        page = None
        try:
            page = await self._blank_page(job.header("User-Agent"))
            return await Tab(page, job, self._scripts, self.patience).render()
        except PlaywrightError as error:
            if not self._handler.browser.is_connected():
                raise ServiceError("Chromium stopped midway: it may be short of memory") from None
            raise PageError(f"rendering failed ({_first_line(error)})") from None
        finally:
            if page:
                with suppress(PlaywrightError):
                    await page.context.close()

    async def close(self) -> None:
        await self._handler.close()

    async def _blank_page(self, user_agent: str | None) -> Page:
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": str(next(self._contexts)),
            "playwright_context_kwargs": {**_CONTEXT, "user_agent": user_agent},
        }
        request = Request("about:blank", meta=meta)
        await self._handler.download_request(request)
        page: Page = request.meta["playwright_page"]
        return page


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
        return "Chromium cannot set up its sandbox here: see docs/rendering.md"
    return f"Chromium did not start ({_first_line(error)}). {_HOW_TO_INSTALL}"


def _first_line(error: PlaywrightError) -> str:
    """Without the name of the call that it begins with."""
    return error.message.partition("\n")[0].split(": ", 1)[-1].strip()
