"""Fail the crawl when its login is lost, rather than record sign-in pages as the site.

A sign-in page, a redirect, a refusal or a missing logout link only raises doubt, since sites have
these anyway. Pages that were read earlier are then read again, and the doubtful one waits.
"""

import asyncio
import time
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Abandoned, Component, headers_of
from meta_crawler.crawling.fetch import FETCH, Fetch, fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.parse import parse
from meta_crawler.crawling.rendering.pages import rendering_of
from meta_crawler.errors import LoginError, PageError
from meta_crawler.extract import walls
from meta_crawler.extract.action_links import offers_logout
from meta_crawler.extract.document import Document
from meta_crawler.net import responses
from meta_crawler.net.urls import page_key, resolve, site_key

_MOST_WITNESSES = 8
# After so many false alarms, each further one costs only two requests.
_THOROUGH_CHECKS = 3


class _Witness(NamedTuple):
    """A page that was read while the login held."""

    visit: Visit
    offers_logout: bool = False
    asks_to_sign_in: bool = False
    is_rendered: bool = False


class _Site:
    def __init__(self) -> None:
        # The first page with a logout link, or else the first page.
        self.first: _Witness | None = None
        # The latest page of each of a few top folders, since only some may be private.
        self.latest: dict[str, _Witness] = {}
        self.redirect_targets: set[str] = set()
        self.checking = asyncio.Lock()
        self.checked_at = 0.0
        self.checks = 0

    def add(self, witness: _Witness) -> None:
        if not self.first or witness.offers_logout > self.first.offers_logout:
            self.first = witness
        folder = _place(witness.visit.url).partition("/")[2].partition("/")[0]
        self.latest.pop(folder, None)
        self.latest[folder] = witness
        if len(self.latest) > _MOST_WITNESSES:
            del self.latest[next(iter(self.latest))]

    def witnesses(self) -> list[_Witness]:
        others = [each for each in self.latest.values() if each is not self.first]
        if others and self.first and (self.first.offers_logout or self.checks >= _THOROUGH_CHECKS):
            others = [others[self.checks % len(others)]]
        return [self.first, *others] if self.first else []


class LoginWatchMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._credentials = self.crawl.credentials
        self._sites: dict[str, _Site] = {}
        # The identities of the visits that a redirect has led to another place.
        self._led_away: set[str] = set()
        crawler.signals.connect(self._note_redirect, crawl_signals.redirect_met)

    def _note_redirect(self, visit: Visit, target: str, status: int) -> None:
        is_watched = self._credentials.has_session and visit.handling.is_page
        if is_watched and _place(target) != _place(visit.url):
            self._led_away.add(visit.identity)
            self._site_of(visit).redirect_targets.add(_place(target))

    async def process_response(self, request: Request, response: Response) -> Response:
        if not self._credentials.are_given:
            return response
        fetch = fetch_of(request)
        visit = fetch.visit
        if fetch.document and visit.handling.is_page:
            await self._look_at(visit, fetch.document, is_rendered=bool(fetch.rendered))
        elif visit.kind == "check":
            is_led_away = self._credentials.has_session and 300 <= response.status < 400
            if is_led_away or self._is_refusal(response.status):
                await self._require_login(visit)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        visit = visit_of(request) if FETCH in request.meta else None
        if (
            not (self._credentials.are_given and visit and visit.handling.is_page)
            or self.is_closing
        ):
            return
        status = getattr(exception, "status", None)
        # Some sites tell strangers that a private page does not exist.
        is_denied = status == 404 and self._credentials.has_session
        if self._was_led_away(visit) or is_denied or self._is_refusal(status):
            await self._require_login(visit)

    async def _look_at(self, visit: Visit, document: Document, *, is_rendered: bool) -> None:
        site = self._site_of(visit)
        if not self._credentials.has_session:
            site.add(_Witness(visit))
            return
        page = _Witness(visit, offers_logout(document), walls.may_be_sign_in(document), is_rendered)
        is_asked_for = walls.is_sign_in_url(visit.url) and not visit.redirects
        if (
            (self._was_led_away(visit) and not page.offers_logout)
            or (page.asks_to_sign_in and not is_asked_for)
            or (site.first and site.first.offers_logout > page.offers_logout)
        ):
            await self._require_login(visit)
        if visit.found_by == "start" and walls.is_sign_in_wall(document, visit.redirects):
            raise PageError("the site asks to sign in, so the login is not valid", code="wall")
        site.add(page)

    def _site_of(self, visit: Visit) -> _Site:
        return self._sites.get(visit.home) or self._sites.setdefault(visit.home, _Site())

    def _was_led_away(self, visit: Visit) -> bool:
        was_led_away = visit.identity in self._led_away
        self._led_away.discard(visit.identity)
        return was_led_away

    def _is_refusal(self, status: int | None) -> bool:
        return status == 401 or (status == 403 and self._credentials.has_session)

    async def _require_login(self, visit: Visit) -> None:
        """Fails the crawl, and raises Abandoned, unless the login has held until now."""
        site, doubted_at = self._site_of(visit), time.time()
        if not site.first and visit.found_by != "start":
            # Another worker has read the pages that led here.
            site.add(_Witness(Visit.starting_at(visit.start_url), asks_to_sign_in=True))
        async with site.checking:
            if site.checked_at < doubted_at and not self.is_closing:
                site.checked_at, witnesses = time.time(), site.witnesses()
                site.checks += 1
                changes = await asyncio.gather(*(self._change_in(it, site) for it in witnesses))
                for witness, change in zip(witnesses, changes, strict=True):
                    if change:
                        self._fail(f"{witness.visit.url} {change}", doubted_at)
        if self.is_closing:
            raise Abandoned

    def _fail(self, evidence: str, doubted_at: float) -> None:
        self.crawl.fail(LoginError(f"the login was lost midway: {evidence}"))
        if self.crawl.store:
            # A resumed crawl must not replay what the site answered to a stranger.
            slack = self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
            self.crawl.store.forget_since(doubted_at - slack)

    async def _change_in(self, witness: _Witness, site: _Site) -> str | None:
        """How the page now shows that the login is lost. A mere failure shows nothing."""
        url = witness.visit.url
        try:
            probe = Fetch(witness.visit.side_request("probe", url))
            response = await self.fetch(probe, dont_redirect=True, dont_cache=True)
            is_denied = response.status == 404 and witness is site.first
            if is_denied or self._is_refusal(response.status):
                return f"now answers HTTP {response.status}"
            if not self._credentials.has_session:
                return None
            target = responses.redirect_target(url, response.status, headers_of(response))
            if not target:
                document, target = await self._shown(witness, parse(response))
        except (PageError, IgnoreRequest):
            return None
        if target:
            is_new = _place(target) != _place(url)
            is_shut_out = walls.is_sign_in_url(target) or site_key(target) != site_key(url)
            is_lost = is_new and (is_shut_out or _place(target) in site.redirect_targets)
            return f"now redirects to {target.partition('?')[0]}" if is_lost else None
        if walls.may_be_sign_in(document) > witness.asks_to_sign_in:
            return "now asks to sign in"
        return (
            "no longer offers to log out"
            if witness.offers_logout > offers_logout(document)
            else None
        )

    async def _shown(self, witness: _Witness, plain: Document) -> tuple[Document, str | None]:
        """The page as the crawl would read it, and where its refresh or its scripts lead."""
        url = witness.visit.url
        target = responses.refresh_target(url, plain.refresh())
        if target or not witness.is_rendered:
            return plain, target
        rendering = await rendering_of(self, witness.visit, plain, anew=True)
        if rendering.html is None:
            return plain, resolve(rendering.url or "")
        return Document(rendering.html, url, plain.headers), None


def _place(url: str) -> str:
    return page_key(url).partition("?")[0].removesuffix("/")
