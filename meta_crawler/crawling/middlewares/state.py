"""With `state`: replay what an unfinished crawl fetched, and ask only if the rest has changed."""

import hashlib
import re

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.fetch import fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.page_store import CONDITIONS, Answer, Key
from meta_crawler.crawling.spot_check import SpotCheck
from meta_crawler.errors import OutputError, PageError
from meta_crawler.net.headers import Headers
from meta_crawler.net.responses import USER_AGENT
from meta_crawler.net.urls import site_key
from meta_crawler.options.table import Options

# The stored body is decoded, and a cookie is a secret.
_NOT_KEPT = frozenset({"content-encoding", "content-length", "transfer-encoding", "set-cookie"})
_LASTING_FAILURES = frozenset({404, 410})
_CLOSING_TAG = re.compile(rb"</(?:html|urlset|sitemapindex|rss|feed)\s*>", re.IGNORECASE)
_TAIL_BYTES = 4096
# Our user agent as stored keys have it: with today's version, an upgrade would lose every page.
_AGENT_IN_KEYS = "meta_crawler/0.2.0"
_COOKIE_PATH = re.compile(r";\s*path\s*=[^;]*", re.IGNORECASE)


class StateMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.crawl.store:
            raise NotConfigured
        self._store = self.crawl.store
        self._spot_check = SpotCheck(crawler, self._store)
        self._cookies_set: set[tuple[str, str]] = set()
        if self._store.is_resumed:
            self.crawl.outcome.remark(f"Resumed the crawl that began at {self._store.crawled_at}.")
        crawler.signals.connect(self._end, signals.engine_stopped)

    async def process_request(self, request: Request) -> Response | None:
        fetch = fetch_of(request)
        visit = fetch.visit
        # A URL that comes round again in its own redirects may answer otherwise the second time.
        if not visit.handling.is_stored or visit.url in visit.redirects or request.method != "GET":
            return None
        if fetch.stored_answer or fetch.wants_whole:
            fetch.stored_answer = None
            for condition in CONDITIONS.values():
                request.headers.pop(condition, None)
        key = fetch.state_key = _key(request, self.crawl.options)
        stored = None if fetch.wants_whole else self._store.get(key)
        if not stored or self._is_needed_for_cookies(visit, stored.answer):
            return None
        answer = stored.answer
        if stored.is_of_this_crawl:
            return _response(request, answer)
        is_conditional = answer.status == 200 and visit.handling.is_conditional
        conditions = answer.conditions() if is_conditional else None
        if conditions and await self._spot_check.passes(key.variant):
            fetch.stored_answer = answer
            request.headers.update(conditions)
        return None

    def _is_needed_for_cookies(self, visit: Visit, answer: Answer) -> bool:
        """Other pages may need a cookie that it sets. Only the site can give a live one."""
        if answer.cookies is None:
            return visit.found_by == "start"
        site = site_key(visit.url)
        return any((site, name) not in self._cookies_set for name in answer.cookies)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        fetch = fetch_of(request)
        key, fetch.state_key = fetch.state_key, None
        if not key or "stored" in response.flags:
            return response
        visit = fetch.visit
        headers = headers_of(response)
        cookies = list(map(_cookie_name, headers.all("set-cookie")))
        self._cookies_set.update((site_key(visit.url), name) for name in cookies)
        earlier = fetch.stored_answer
        if response.status == 304 and earlier:
            # A 304 that lacks one may have dropped it, or may only be terse.
            if not earlier.has_telling_headers(headers):
                fetch.wants_whole = True
                return request.copy()
            self._store.confirm(key)
            self.crawl.outcome.count("unchanged", int(visit.handling.is_page))
            return _response(request, earlier)
        if (
            response.status == 200
            and visit.handling.is_conditional
            and _may_be_cut(response, headers)
        ):
            self._store.forget(key)
        elif response.status < 400 or response.status in _LASTING_FAILURES:
            kept = [
                (name.encode("latin-1"), v) for name, v in headers.pairs() if name not in _NOT_KEPT
            ]
            self._store.put(key, Answer(response.status, Headers(kept), response.body, cookies))
        return response

    def _end(self) -> None:
        """By now the feeds are in place: a kill before this leaves a crawl to resume."""
        outcome = self.crawl.outcome
        try:
            # A crawl whose start failed has nothing to resume, and must not replay that failure.
            if not outcome.error or isinstance(outcome.error, PageError):
                self._store.finish(has_met_all=not (outcome.error or outcome.warnings))
        except OutputError as error:
            outcome.note_error(error)
        finally:
            self._store.close()


def _key(request: Request, options: Options) -> Key:
    visit = visit_of(request)
    name = visit.url if visit.handling.is_page else f"{visit.kind} {visit.url}"
    # A login by form is in the cookie jar, and in no request.
    user = (options.login_url, options.login_user) if options.login_url else ()
    asked = repr((sorted(request.headers.items()), request.cookies, *user))
    variant = asked.replace(USER_AGENT, _AGENT_IN_KEYS).encode()
    return Key(name, hashlib.blake2b(variant, digest_size=8).hexdigest())


def _cookie_name(line: str) -> str:
    return line.partition("=")[0].strip() + "".join(_COOKIE_PATH.findall(line))


def _may_be_cut(response: Response, headers: Headers) -> bool:
    """Without a stated length, a script that died or a dropped connection looks like the end."""
    body = response.body
    return headers.content_length is None and not _CLOSING_TAG.search(body[-_TAIL_BYTES:])


def _response(request: Request, answer: Answer) -> Response:
    return HtmlResponse(
        request.url,
        status=answer.status,
        headers=answer.headers.pairs(),
        body=answer.body,
        flags=["stored"],
    )
