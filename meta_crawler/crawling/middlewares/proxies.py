"""Choose each request's proxy by the rules that one page follows too."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from meta_crawler.crawling.context import Component
from meta_crawler.crawling.fetch import fetch_of
from meta_crawler.net.proxies import Proxies


class ProxyMiddleware(Component):
    """Sets `proxy` in meta. Scrapy's own comes next, and makes a header of its password."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._proxies = Proxies()
        if not (self._proxies.are_named and crawler.settings.getbool("HTTPPROXY_ENABLED")):
            raise NotConfigured

    def process_request(self, request: Request) -> None:
        if "proxy" not in request.meta:
            fetch = fetch_of(request)
            request.meta["proxy"] = self._proxies.for_url(fetch.visit.url)
            fetch.has_usual_proxy = True
