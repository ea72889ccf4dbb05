"""Follow redirects, but only to where the crawl may go and has not been."""

from scrapy import Request
from scrapy.http import Response

from meta_crawler.crawling.context import Component, CrawlContext, Skipped, headers_of
from meta_crawler.crawling.discovery.scope import Phrases, is_related
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import RedirectError
from meta_crawler.net import responses
from meta_crawler.net.urls import page_key, site_key

# What a request keeps across a redirect. Headers and the rest of meta belong to the old URL.
_KEPT_META = ("taken", "stop_when", "download_maxsize", "download_timeout", "verbatim_url")
# A user's own request keeps all of its meta but this.
_OF_ONE_URL = ("download_slot", "retry_times", "refusals", "not_before", "crawl_delay")


class RedirectMiddleware(Component):
    def process_response(self, request: Request, response: Response) -> Request | Response:
        if 300 <= response.status < 400 and not request.meta.get("dont_redirect"):
            target = responses.redirect_target(request.url, response.status, headers_of(response))
            if target:
                return onward(self.crawl, request, target, response.status)
        return response


class RefreshMiddleware(Component):
    def process_response(self, request: Request, response: Response) -> Request | Response:
        document = request.meta.get("document")
        if document and (target := responses.refresh_target(document.url, document.refresh())):
            return onward(self.crawl, request, target, response.status)
        return response


def onward(crawl: CrawlContext, request: Request, target: str, status: int) -> Request:
    visit = redirected(crawl, request.meta["visit"], target, status)
    if visit.kind == "custom":
        meta = {name: value for name, value in request.meta.items() if name not in _OF_ONE_URL}
    else:
        meta = {name: request.meta[name] for name in _KEPT_META if name in request.meta}
        meta |= (visit.request_changes or {}).get("meta", {})
    meta["visit"] = visit
    return request.replace(url=target, meta=meta, headers=None)


def redirected(crawl: CrawlContext, visit: Visit, target: str, status: int) -> Visit:
    """The visit, moved on to `target`. Raises Skipped or RedirectError if it may not go there."""
    passed = (*visit.redirects, visit.url)
    responses.check_redirect(passed, target, status)
    moved = visit._replace(url=target, redirects=passed)
    options = crawl.options
    if not visit.policy.is_page:
        if visit.policy.obeys_blacklist and not Phrases(options.blacklist).allow(target):
            raise Skipped
        return moved
    if visit.found_by == "start":
        if options.depth != 0 and not is_related(visit.start_url, target):
            raise RedirectError(
                f"it redirects to another site, {target} (start there if that is the one to crawl)",
                status,
            )
        moved = moved._replace(home=site_key(target))
    elif not crawl.scope.holds(target, visit):
        raise Skipped("redirected off the site")
    elif not Phrases(options.blacklist, options.required).allow(target):
        raise Skipped("redirected to an excluded URL")
    _claim(crawl, moved, status)
    return moved


def _claim(crawl: CrawlContext, visit: Visit, status: int) -> None:
    crawl.admit(visit.url)
    identity = visit.identity
    holder = crawl.frontier.claim(page_key(visit.url), identity)
    # Each start URL has its own record, even of a page that another leads to.
    if holder != identity and visit.found_by != "start":
        if crawl.frontier.give_way(identity, holder):
            raise Skipped
        raise responses.redirect_loop(status)
