"""The crawl's link extractor, and the gate through which the requests of every rule pass."""

import re
from functools import cached_property
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor
from w3lib.url import safe_url_string

from meta_crawler.crawling.context import Component, CrawlContext
from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.crawling.discovery.scope import Phrases, names_a_file
from meta_crawler.crawling.discovery.session_ids import SessionIdFinder
from meta_crawler.crawling.fetch import FETCH, Fetch
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.middlewares.parse import page_in
from meta_crawler.extract.document import Document
from meta_crawler.extract.new_links import NewLinks
from meta_crawler.net.urls import page_key, resolve, without_fragment

# What a Request may escape, where a browser does not.
_may_be_escaped = re.compile(r"""[]['"\\^`{|}]|%(?![0-9a-fA-F]{2})""").search


class PageLinkExtractor(LinkExtractor):
    """Gives a page's links that are new to the crawl, on its site, and allowed by its phrases.

    It reads the tree that the pipelines read, and drops an href that it has met before without
    any URL work.
    """

    def __init__(self, crawl: CrawlContext) -> None:
        super().__init__(allow=crawl.scope.phrases.required, deny=crawl.scope.phrases.denied)
        self._crawl = crawl
        self._links = NewLinks()

    def matches(self, url: str) -> bool:
        """Whether the decoded URL matches all of `allow`, not just one, and none of `deny`."""
        return Phrases(self.deny_res, self.allow_res).allow(url)

    def extract_links(self, response: Any) -> list[Link]:
        crawl = self._crawl
        visit, document = page_in(response, crawl)
        found = []
        for link in self._links.of(document, visit.start_url):
            if not (link.url and crawl.scope.holds(link.url, visit)):
                # Most links to other sites never come again.
                self._links.dismiss(link, briefly=True)
                if link.url and crawl.options.check_external:
                    crawl.actions.against_link(link.url, link.elements, visit)
                continue
            url = crawl.scope.page_url(link.url, visit)
            if not url or crawl.frontier.has_met(url) or not self.matches(url):
                self._links.dismiss(link)
            # It is not dismissed until it is queued: a trap guard may hold it back.
            elif not crawl.actions.against_link(url, link.elements, visit):
                found.append(Link(url, link.text, nofollow=link.nofollow))
        return found


class LinkGate(Component):
    """Holds the requests of every rule to the site and the phrases, and to one for each page."""

    async def let_through(self, response: Response, requests: list[Request]) -> list[Request]:
        """The requests to make, each with its visit. The site may first be asked about its URLs."""
        scope, frontier = self.crawl.scope, self.crawl.frontier
        visit, document = page_in(response, self.crawl)
        pages, files = [], []
        for request, linked in zip(requests, _as_linked(requests, document), strict=True):
            if url := scope.page_url(linked, visit):
                if not (frontier.has_met(url) or self._is_action(request, url, visit)):
                    pages.append((url, request))
            elif linked and self._is_wanted_file(request, linked, visit):
                files.append(request)
        await self._session_ids.learn(visit, [url for url, _ in pages])
        if visit.redirects and scope.parameters.strip(visit.url, visit) == visit.redirects[-1]:
            # The last redirect only handed out a session id.
            response.meta[FETCH].visit = visit = visit._replace(url=visit.redirects[-1])
        by_key: dict[str, Request] = {}
        for with_session, request in pages:
            url = scope.parameters.strip(with_session, visit)
            if (key := page_key(url)) not in by_key and not frontier.has_met(url):
                by_key[key] = _leading_to(url, request, visit)
        is_judged = bool(by_key or visit.trail)
        is_guarded = self.crawl.options.trap_guard
        content = PageContent.of(document, is_judged, visit.referrer) if is_guarded else None
        frontier.expect_links(visit, content)
        return [*by_key.values(), *files]

    @cached_property
    def _session_ids(self) -> SessionIdFinder:
        return SessionIdFinder(self.crawler)

    def _is_action(self, request: Request, url: str, page: Visit) -> bool:
        """Whether another rule's link may change something. Our extractor leaves those out."""
        meta, own_rule = request.meta, len(self.spider.rules) - 1
        if meta.get("rule") == own_rule or meta.get("follow_actions"):
            return False
        return bool(self.crawl.actions.against_text(url, meta.get("link_text", ""), page))

    def _is_wanted_file(self, request: Request, url: str, page: Visit) -> bool:
        """Whether a rule has a callback for this file. It is then downloaded whole, and once."""
        scope = self.crawl.scope
        is_wanted = names_a_file(url) and request.callback != self.spider.parse
        is_allowed = is_wanted and scope.holds(url, page) and scope.blacklist.allow(url)
        return is_allowed and not self._is_action(request, url, page)


def _as_linked(requests: list[Request], document: Document) -> list[str | None]:
    """Each request's URL as a browser would ask for it."""
    spellings = {}
    if any("%" in request.url for request in requests):
        odd = map(document.resolve, filter(_may_be_escaped, document.page_links.followed()))
        spellings = {safe_url_string(url): url for url in map(without_fragment, filter(None, odd))}
    return [spellings.get(without_fragment(it.url)) or resolve(it.url) for it in requests]


def _leading_to(url: str, request: Request, page: Visit) -> Request:
    meta = request.meta
    meta[FETCH] = Fetch(page.leading_to(url, meta.get("rule"), meta.get("link_text", "")))
    meta["verbatim_url"] = True
    return request if request.url == url else request.replace(url=url)
