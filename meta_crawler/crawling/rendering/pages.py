"""Choose which pages to render, and put what their scripts made of them in their place."""

import json
from dataclasses import dataclass, field
from urllib.parse import unquote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from meta_crawler.crawling.context import Component, Skipped
from meta_crawler.crawling.fetch import Fetch, fetch_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.redirects import onward, redirected
from meta_crawler.errors import PageError, RedirectError, TimedOutError
from meta_crawler.extract.document import Document
from meta_crawler.extract.script_changes import changed_tags
from meta_crawler.net import responses
from meta_crawler.net.urls import page_key, resolve, without_fragment
from meta_crawler.records.types import Rendered

_STILL_EMPTY = {
    "playwright": "Some pages had no content even after rendering.",
    "splash": "Some pages had no content even after rendering. "
    "Splash cannot run recent JavaScript: try render=playwright.",
}


@dataclass
class Rendering:
    """What became of a page in a browser. `state` stores it as JSON."""

    # The page's address, which the History API may have changed; with no `html`, where it went.
    # None if the renderer stopped it from leaving the site and cannot tell where to.
    url: str | None
    html: str | None = None
    # What scripts set before the page left.
    cookies: dict[str, str] = field(default_factory=dict)
    # How long it was waited for, if it never came to rest.
    gave_up_after: float | None = None


class RenderMiddleware(Component):
    """Renders a page that was fetched plainly, so statuses and redirects are as without it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (engine := self.crawl.options.render):
            raise NotConfigured
        self._engine = engine

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        plain = fetch_of(request).document
        if not plain or responses.refresh_target(response.url, plain.refresh()):
            return response
        if self.crawl.options.render_when == "needed" and not plain.is_empty_shell:
            return response
        try:
            return await self._render(request, plain, response.status) or response
        except PageError as error:
            error.status = response.status
            raise

    async def _render(self, request: Request, plain: Document, status: int) -> Request | None:
        """Replace the page's document; or give the request for the page that it left for."""
        fetch, engine = fetch_of(request), self._engine
        visit = fetch.visit
        rendering = await rendering_of(self, visit, plain)
        url = _destination(rendering, visit)
        if rendering.html is None:
            lines = (f"{name}={value}; Path=/" for name, value in rendering.cookies.items())
            self.crawl.cookies.store(visit.url, (line.encode(errors="replace") for line in lines))
            return onward(self.crawl, request, url, status)
        if not is_same_page(url, visit.url):
            fetch.visit = await self._renamed(visit, url, status)
        document = Document(rendering.html, fetch.visit.url, plain.headers)
        # Its links' queries are still in the encoding that the page came in.
        document.encoding = plain.encoding
        document.sent_meta, document.sent_size = plain.meta, plain.sent_size
        if document.is_empty_shell:
            if rendering.gave_up_after:
                message = f"timed out after {rendering.gave_up_after:.3g} s, still empty"
                raise TimedOutError(message, code="rendering")
            self.crawl.outcome.remark(_STILL_EMPTY[engine])
        fetch.document = document
        added = sorted(document.tag_names() - plain.tag_names())
        fetch.rendered = Rendered(engine=engine, added=added, changed=changed_tags(plain, document))
        return None

    async def _renamed(self, visit: Visit, url: str, status: int) -> Visit:
        """The visit at the URL that a router has set. It is checked, and not requested."""
        moved = redirected(self.crawl, visit, url, status)
        await self.fetch(Fetch(visit.side_request("resource", url)))
        return moved


async def rendering_of(
    asker: Component, page: Visit, plain: Document, *, anew: bool = False
) -> Rendering:
    side_request = page.side_request("render", page.url)._replace(redirects=page.redirects)
    response = await asker.fetch(Fetch(side_request, to_render=plain, wants_whole=anew))
    return Rendering(**json.loads(response.body))


def is_same_page(in_browser: str, url: str) -> bool:
    """Whether two URLs differ only in escapes, of which each browser has its own list."""
    return unquote(page_key(in_browser)) == unquote(page_key(url))


def _destination(rendering: Rendering, visit: Visit) -> str:
    if rendering.url is None:
        if visit.found_by != "start":
            raise Skipped("redirected off the site")
        raise RedirectError("a script leads to another host: render=playwright can follow it")
    if not (url := resolve(rendering.url)):
        raise RedirectError("a script leads to something that is not an http(s) URL")
    return without_fragment(url)
