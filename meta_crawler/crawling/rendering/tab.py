"""A Chromium tab with a context of its own. A new one costs more than a page, so it is reused."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from playwright.async_api import CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from meta_crawler.crawling.rendering.renderer import FetchedPage, script_call
from meta_crawler.net.urls import origin_of

# A tab's memory grows with the pages it has shown.
_MOST_USES = 100
# These belong to the tab, and so outlast the clearing of a site's data.
_FORGET = "if (window === top) { window.name = ''; try { sessionStorage.clear() } catch {} }"


@dataclass
class Tab:
    page: Page
    session: CDPSession
    main_frame: str
    uses: int = 0

    @classmethod
    async def holding_requests(cls, page: Page, patience: float) -> Self:
        await page.unroute_all()
        await page.add_init_script(script_call("timers.js", patience * 1000) + _FORGET)
        session = await page.context.new_cdp_session(page)
        frames = await session.send("Page.getFrameTree")
        await session.send("Fetch.enable")
        return cls(page, session, frames["frameTree"]["frame"]["id"])

    async def prepare(self, fetched: FetchedPage) -> None:
        self.uses += 1
        agent = {"userAgent": fetched.header("User-Agent")}
        await self.session.send("Emulation.setUserAgentOverride", agent)
        site = f"{origin_of(fetched.visit.url)}/"
        for name, value in fetched.cookies.items():
            # Servers set cookies that Chromium rejects.
            with suppress(PlaywrightError):
                await self.page.context.add_cookies(
                    [
                        {
                            "name": name,
                            "value": value,
                            "url": site,
                            "httpOnly": name in fetched.http_only,
                        }
                    ]
                )

    async def wipe(self, fetched: FetchedPage) -> bool:
        """Remove what the page left, so that it cannot change the next. False if not possible."""
        if self.uses >= _MOST_USES or len(self.page.context.pages) > 1:
            return False
        stored = {"origin": origin_of(fetched.visit.url), "storageTypes": "all"}
        try:
            await self.page.goto("about:blank", timeout=0)
            await self.session.send("Page.resetNavigationHistory")
            await self.session.send("Storage.clearDataForOrigin", stored)
            await self.page.context.clear_cookies()
        except PlaywrightError:
            return False
        return True
