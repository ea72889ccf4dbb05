"""Parse each page once, for its links and its metadata alike."""

from scrapy import Request
from scrapy.http import Response

from meta_crawler.crawling.context import Component, CrawlContext, headers_of
from meta_crawler.crawling.fetch import FETCH, Fetch, fetch_of, visit_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageTooLargeError
from meta_crawler.extract.document import Document
from meta_crawler.net import responses


class ParseMiddleware(Component):
    """Gives a page its `document`, or raises the PageError that says why there is none."""

    def process_response(self, request: Request, response: Response) -> Response:
        if visit_of(request).handling.is_page:
            fetch_of(request).document = parse(response)
        return response


def page_in(response: Response, crawl: CrawlContext) -> tuple[Visit, Document]:
    """The visit and the parsed page, also of a response that was not downloaded as a page."""
    meta = response.request.meta if response.request else {}
    if not (fetch := meta.get(FETCH)):
        fetch = meta[FETCH] = Fetch(crawl.start_for(response.url)._replace(url=response.url))
    if not fetch.document:
        fetch.visit, fetch.document = fetch.visit._replace(kind="page"), parse(response)
    return fetch.visit, fetch.document


def parse(response: Response) -> Document:
    headers = headers_of(response)
    responses.require_page(response.status, headers, response.body)
    try:
        return Document(response.body, response.url, headers)
    except PageTooLargeError as error:
        error.status = response.status
        raise
