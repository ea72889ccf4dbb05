"""Keep Scrapy's HTTP cache true, though downloads stop early and keep the cookies themselves."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.fetch import fetch_of, visit_of


class CacheGuardMiddleware(Component):
    """Looks at each response just before Scrapy's HttpCacheMiddleware does."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured

    def process_response(self, request: Request, response: Response) -> Response:
        meta, headers = request.meta, headers_of(response)
        if "cached" in response.flags:
            if not meta.get("dont_merge_cookies") and meta.get("cookiejar") is None:
                self.crawl.cookies.store(visit_of(request).url, headers.raw("set-cookie"))
        elif 200 <= response.status < 300:
            # The start of a file would be given to a later request for all of it.
            stops = fetch_of(request).stop_when
            bodies = (bytearray(), bytearray(response.body))
            if stops and any(stops(response.status, headers, body) for body in bodies):
                meta["dont_cache"] = True
        return response
