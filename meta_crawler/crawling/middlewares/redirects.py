"""Follow redirects, but only to where the crawl may go and has not been."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from meta_crawler.crawling import crawl_signals
from meta_crawler.crawling.context import Component, CrawlContext, Skipped, headers_of
from meta_crawler.crawling.discovery.scope import is_related
from meta_crawler.crawling.fetch import FETCH, RULE_KEYS, fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError, PrivateAddressError, RedirectError, RobotsError
from meta_crawler.net import responses
from meta_crawler.net.urls import authority_of, may_share_login, site_key, without_fragment

# Of Scrapy's own meta, what the crawl's requests keep across a redirect, and what a user's lose.
_KEPT_META = ("download_maxsize", "download_timeout", "verbatim_url", *RULE_KEYS)
_OF_ONE_URL = ("download_slot", "retry_times")
_OF_THE_BODY = ("Content-Type", "Content-Length", "Content-Encoding", "Content-Language")


class RedirectMiddleware(Component):
    """Follows Location, and a page's Refresh header."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._follows_location = crawler.settings.getbool("REDIRECT_ENABLED")
        self._follows_refresh = crawler.settings.getbool("METAREFRESH_ENABLED")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        meta, status = request.meta, response.status
        if not (300 <= status < 400 or b"Refresh" in response.headers) or _is_wanted(meta, status):
            return response
        visit, headers, target = visit_of(request), headers_of(response), None
        # To miss a robots.txt that has moved would allow everything.
        if self._follows_location or visit.kind == "robots":
            target = responses.redirect_location(visit.url, status, headers)
        if not target and self._follows_refresh and visit.handling.is_page:
            target = responses.header_refresh_target(visit.url, status, headers)
        return onward(self.crawl, request, target, status) if target else response


class RefreshMiddleware(Component):
    """Follows a meta refresh. Being the last to redirect, it also sees where a start URL ends."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._follows = crawler.settings.getbool("METAREFRESH_ENABLED")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        is_followed = self._follows and not request.meta.get("dont_redirect")
        document = fetch_of(request).document if is_followed else None
        if document and (
            target := responses.refresh_target(visit_of(request).url, document.refresh())
        ):
            return onward(self.crawl, request, target, response.status)
        _require_return(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, PageError) and not isinstance(exception, PrivateAddressError):
            _require_return(request, exception)


def _is_wanted(meta: Mapping[str, Any], status: int) -> bool:
    """Whether a request has asked for its redirect as an answer."""
    is_handled = meta.get("handle_httpstatus_all") or status in meta.get(
        "handle_httpstatus_list", ()
    )
    return bool(meta.get("dont_redirect") or (is_handled and status >= 300))


def _require_return(request: Request, cause: PageError | None = None) -> None:
    """Raise for a start URL that ends on another site. It may only pass one, as to sign on."""
    fetch = fetch_of(request)
    left, refusal = fetch.left_site, fetch.may_not_stay
    fetch.left_site = fetch.may_not_stay = None
    if left:
        fetch.visit, status, target = left
        advice = "start there if that is the one to crawl"
        if isinstance(cause, RobotsError):
            advice = f"{cause}; if it is a sign-on service, set ROBOTSTXT_OBEY=False"
        raise RedirectError(f"it redirects to another site, {target} ({advice})", status)
    if refusal:
        raise refusal


def onward(crawl: CrawlContext, request: Request, target: str, status: int) -> Request:
    before = visit_of(request)
    visit = redirected(crawl, before, target, status)
    target = visit.url
    changes = visit.request_changes or {}
    if visit.kind == "custom":
        meta = {name: value for name, value in request.meta.items() if name not in _OF_ONE_URL}
        headers, meant_for = request.headers.copy(), before.url
        if fetch_of(request).has_usual_proxy:
            del meta["proxy"]
    else:
        meta = {name: request.meta[name] for name in _KEPT_META if name in request.meta}
        meta |= changes.get("meta", {})
        headers, meant_for = Headers(changes.get("headers")), visit.redirects[0]
    fetch = meta[FETCH] = fetch_of(request).moved(visit)
    away = fetch.left_site or (before, status, target)
    fetch.left_site = away if _is_away(crawl, visit) else None
    fetch.is_signing_on = _is_signing_on(visit)
    dropped = ["Proxy-Authorization"] if "proxy" not in meta else []
    if not may_share_login(meant_for, target):
        dropped += ["Authorization", "Cookie", "Host"]
    method, body = request.method, request.body
    if (
        method != "HEAD"
        and status not in (307, 308)
        and (method == "POST" or status not in (301, 302))
    ):
        method, body = "GET", b""
        dropped += _OF_THE_BODY
    for name in dropped:
        headers.pop(name, None)
    # Its cookies are in the jar by now, which knows where they may go.
    return request.replace(
        url=target, meta=meta, headers=headers, cookies=None, method=method, body=body
    )


def _is_away(crawl: CrawlContext, visit: Visit) -> bool:
    is_start = visit.found_by == "start" and visit.handling.is_page
    return is_start and crawl.options.depth != 0 and not is_related(visit.start_url, visit.url)


def _is_signing_on(visit: Visit) -> bool:
    """Whether a start URL has been sent to another host, with word of where to come back to."""
    if visit.found_by != "start" or not visit.handling.is_page:
        return False
    if site_key(visit.url) == site_key(visit.start_url):
        return False
    marks = (f"//{authority_of(visit.start_url)}", "samlrequest=")
    queries = (unquote(url.partition("?")[2]).lower() for url in (*visit.redirects, visit.url))
    return any(mark in query for query in queries for mark in marks)


def redirected(crawl: CrawlContext, visit: Visit, target: str, status: int) -> Visit:
    """The visit, moved on to `target`. Raises Skipped or RedirectError if it may not go there."""
    crawl.send_signal(crawl_signals.redirect_met, visit=visit, target=target, status=status)
    target = without_fragment(target)
    passed = (*visit.redirects, visit.url)
    responses.check_redirect(passed, target, status)
    moved = visit._replace(url=target, redirects=passed)
    if not visit.handling.is_page:
        if visit.handling.obeys_blacklist and not crawl.scope.blacklist.allow(target):
            raise Skipped
        return moved
    if visit.found_by == "start":
        if _is_away(crawl, moved):
            return moved
        moved = moved._replace(home=site_key(target))
    elif not crawl.scope.holds(target, visit):
        raise Skipped("redirected off the site")
    elif not crawl.scope.phrases.allow(target):
        raise Skipped("redirected to an excluded URL")
    if not crawl.frontier.claim_target(moved, status):
        raise Skipped
    return moved
