"""Keep a crawl from private addresses and from actions, and each password with its own site."""

from scrapy import Request
from scrapy.crawler import Crawler
from w3lib.http import basic_auth_header

from meta_crawler.crawling.context import Component, Skipped
from meta_crawler.crawling.discovery.scope import is_related
from meta_crawler.crawling.fetch import fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net import addresses
from meta_crawler.net.urls import authority_of, host_of, may_share_login, site_key


class AddressMiddleware(Component):
    """Sets `public_only`, which the download handler enforces as it resolves a name."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._public_only: dict[str, bool] = {}

    async def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        public_only = fetch_of(request).public_only = await self.is_public_only(visit)
        if public_only and request.meta.get("proxy"):
            is_in_site = self.crawl.scope.holds(visit.url, visit)
            fetch_of(request).trusts_name = is_in_site and is_related(visit.start_url, visit.url)
        # Also for a renderer, and a handler of the user's own.
        if public_only and addresses.is_address(host := host_of(visit.url)):
            addresses.require_public(host, [host])

    async def is_public_only(self, visit: Visit) -> bool:
        host = host_of(visit.start_url)
        if host not in self._public_only:
            if not (found := await self.crawl.client.look_up(host, self._timeout)):
                return True
            self._public_only.setdefault(host, not addresses.are_private(found))
        return self._public_only[host]


class ActionMiddleware(Component):
    """The last check of every request, once other components have added their credentials."""

    def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        if visit.kind in ("page", "custom"):
            self.crawl.credentials.notice(request)
        # Only a user's own component sends these, and means to.
        if request.method not in ("GET", "HEAD") or request.meta.get("follow_actions"):
            return
        if reason := self.crawl.actions.against_visit(visit):
            if visit.handling.is_page and visit.found_by != "start":
                raise Skipped
            raise Skipped(f"{visit.url.partition('?')[0]} is not requested, as {reason}")


class LoginMiddleware(Component):
    """Sends each login to the start URL's site alone, unless HTTPAUTH_DOMAIN names its place."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._logins = {
            site_key(start.url): start for start in self.crawl.options.url if start.authorization
        }
        user, password = crawler.settings["HTTPAUTH_USER"], crawler.settings["HTTPAUTH_PASS"]
        self._configured = basic_auth_header(user, password, "utf-8") if user or password else None
        self._domain = (crawler.settings["HTTPAUTH_DOMAIN"] or "").lower()

    def process_request(self, request: Request) -> None:
        visit = visit_of(request)
        login = self._logins.get(site_key(visit.url))
        if login and may_share_login(login.url, visit.url):
            request.headers["Authorization"] = login.authorization
            return
        is_start_site = may_share_login(visit.start_url, visit.url)
        if not is_start_site:
            for name in ("Authorization", "Cookie"):
                request.headers.pop(name, None)
        if self._configured and (self._is_in_domain(visit.url) if self._domain else is_start_site):
            request.headers["Authorization"] = self._configured

    def _is_in_domain(self, url: str) -> bool:
        names = (f".{host_of(url)}", f".{authority_of(url)}")
        return any(name.endswith(f".{self._domain}") for name in names)
