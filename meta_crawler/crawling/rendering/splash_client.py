"""Talk to Splash, apart from the middlewares: no site's login or proxy belongs in this."""

import json
from collections.abc import Mapping
from typing import Any

from scrapy.crawler import Crawler

from meta_crawler.crawling.download import DownloadHandler
from meta_crawler.crawling.fetch import FETCH, Fetch
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.rendering.splash_repairs import (
    WORKING_SLOT_POLICY,
    SplashMiddleware,
    SplashRequest,
)
from meta_crawler.errors import (
    NetworkError,
    OptionError,
    PageTooLargeError,
    ServiceError,
    TimedOutError,
)
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.net import responses
from meta_crawler.net.urls import origin_of, resolve, without_credentials

_DEFAULT_URL = "http://localhost:8050"
_SECONDS_TO_CHECK = 5
_HOW_TO_START = (
    "Start it with `docker run -p 127.0.0.1:8050:8050 scrapinghub/splash`, "
    "or say where it is with -s SPLASH_URL=..."
)
# The answer holds the page as it was sent, twice and in base64, and as it became.
_MOST_BYTES = 6 * MAX_PAGE_BYTES


class SplashClient:
    def __init__(self, crawler: Crawler) -> None:
        typed = crawler.settings.get("SPLASH_URL") or _DEFAULT_URL
        self.name = f"Splash at {without_credentials(typed)}"
        if not (address := resolve(typed)):
            raise OptionError(f"SPLASH_URL must be an http(s) URL such as {_DEFAULT_URL}")
        self._url = typed.rstrip("/") + "/"
        self._origin = origin_of(address) + "/"
        self._spider = crawler.spider
        self._middleware = SplashMiddleware.from_crawler(crawler)
        self._downloader = DownloadHandler(crawler)

    async def check(self) -> None:
        """Raises ServiceError unless Splash renders an empty page."""
        try:
            await self._post({"url": "data:text/html,", "har": 1, "timeout": _SECONDS_TO_CHECK})
        except TimedOutError:
            raise ServiceError(
                f"{self.name} does not answer. A script that never ends can block it: restart it"
            ) from None

    async def render(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The answer of render.json, which has `info` in place of `har` if a page did not load."""
        try:
            return await self._post(arguments)
        except TimedOutError:
            await self.check()
            raise

    async def _post(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        meta = {
            FETCH: Fetch(Visit.starting_at(self._origin), stop_when=None, public_only=False),
            "download_maxsize": _MOST_BYTES,
            "dont_merge_cookies": True,
        }
        request = SplashRequest(
            endpoint="render.json",
            args=dict(arguments),
            splash_url=self._url,
            slot_policy=WORKING_SLOT_POLICY,
            # scrapy-splash raises this to a little more than Splash's own `timeout`.
            meta=meta | {"download_timeout": 0},
        )
        try:
            post = self._middleware.process_request(request, self._spider)
            response = await self._downloader.download_request(post)
        except PageTooLargeError:
            raise responses.too_large(MAX_PAGE_BYTES, 200) from None
        except TimedOutError:
            raise
        except NetworkError as error:
            raise ServiceError(f"cannot reach {self.name}: {error}. {_HOW_TO_START}") from None
        try:
            answer = json.loads(response.body)
        except ValueError:
            answer = None
        match answer:
            case {"type": "GlobalTimeoutError"}:
                raise responses.timed_out(arguments["timeout"])
            case {"har": _} | {"type": "RenderError"} | {"type": "JsError"}:
                return dict(answer)
            case {"info": {"description": str(description)}}:
                raise ServiceError(f"{self.name} refused a request: {description}")
        raise ServiceError(
            f"{self.name} answers HTTP {response.status}, and not as Splash does. {_HOW_TO_START}"
        )
