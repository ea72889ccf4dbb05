"""With `state`: replay what an unfinished crawl fetched, and ask only if the rest has changed."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.page_store import Answer
from meta_crawler.errors import OutputError, PageError
from meta_crawler.net.headers import Headers

_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
# The stored body is decoded, and a cookie is a secret.
_NOT_KEPT = frozenset({"content-encoding", "content-length", "transfer-encoding", "set-cookie"})
_LASTING_FAILURES = frozenset({404, 410})


class StateMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.crawl.store:
            raise NotConfigured
        self._store = self.crawl.store
        if self._store.is_resumed:
            self.crawl.outcome.remark(f"Resumed the crawl that began at {self._store.crawled_at}.")
        crawler.signals.connect(self._end, signals.engine_stopped)

    def process_request(self, request: Request) -> Response | None:
        visit: Visit = request.meta["visit"]
        if not visit.policy.is_stored or not (answer := self._store.get(_name(visit))):
            return None
        # A URL that comes round again in its own redirects may answer otherwise the second time.
        if answer.crawled_at == self._store.crawled_at and visit.url not in visit.redirects:
            return _response(request, answer)
        if answer.status == 200 and visit.policy.is_conditional:
            request.meta["stored"] = answer
            for validator, condition in _VALIDATORS.items():
                if validator in answer.headers:
                    request.headers[condition] = answer.headers[validator]
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        visit: Visit = request.meta["visit"]
        if not visit.policy.is_stored or "stored" in response.flags:
            return response
        headers = [pair for pair in headers_of(response).to_plain() if pair[0] not in _NOT_KEPT]
        answer: Answer | None = request.meta.pop("stored", None)
        if response.status == 304 and answer:
            headers = [pair for pair in headers if pair[0] != "content-type"]
            renewed = dict(headers)
            headers += [pair for pair in answer.headers.to_plain() if pair[0] not in renewed]
            answer = answer._replace(headers=Headers.from_plain(headers))
            self._store.confirm(_name(visit), answer.headers)
            self.crawl.outcome.count("unchanged", visit.policy.is_page)
            return _response(request, answer)
        if response.status < 400 or response.status in _LASTING_FAILURES:
            self._store.put(
                _name(visit), response.status, Headers.from_plain(headers), response.body
            )
        return response

    def _end(self) -> None:
        """By now the feeds are in place: a kill before this leaves a crawl to resume."""
        outcome = self.crawl.outcome
        try:
            # A crawl whose start failed has nothing to resume, and must not replay that failure.
            if not outcome.error or isinstance(outcome.error, PageError):
                self._store.finish(forget_unseen=not outcome.error)
        except OutputError as error:
            outcome.note_error(error)
        finally:
            self._store.close()


def _name(visit: Visit) -> str:
    return visit.url if visit.kind == "page" else f"{visit.kind} {visit.url}"


def _response(request: Request, answer: Answer) -> Response:
    return HtmlResponse(
        request.url,
        status=answer.status,
        headers=answer.headers.pairs(),
        body=answer.body,
        flags=["stored"],
    )
