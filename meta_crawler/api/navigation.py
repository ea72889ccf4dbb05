"""Go where a URL leads, as a browser's address bar does."""

from collections.abc import Callable

from meta_crawler.extract.document import Document
from meta_crawler.net import responses
from meta_crawler.net.messages import HttpResponse, StopWhen
from meta_crawler.net.session import Session


def parse(response: HttpResponse) -> Document:
    return Document(response.body, response.url, response.headers)


class Navigation:
    """`url` is the latest one asked for, and `redirects` are those before it."""

    def __init__(self, session: Session, url: str) -> None:
        self._session = session
        self.url = url
        self.redirects: list[str] = []

    async def arrive(
        self,
        stop_when: StopWhen = responses.is_no_page,
        parse: Callable[[HttpResponse], Document] = parse,
        keeps_partial: bool = False,
        refresh: Callable[[Document], tuple[float, str] | None] = Document.refresh,
    ) -> tuple[HttpResponse, Document | None]:
        """The last answer, and its document if it is a page. Raises PageError."""
        while True:
            response = await self._session.get(self.url, stop_when, keeps_partial)
            url, status, headers = self.url, response.status, response.headers
            target = responses.redirect_target(url, status, headers)
            if not (target := target or responses.header_refresh_target(url, status, headers)):
                if not responses.is_page(status, headers, response.body):
                    return response, None
                document = parse(response)
                if not (target := responses.refresh_target(url, refresh(document))):
                    return response, document
            responses.check_redirect([*self.redirects, url], target, status)
            self.redirects.append(url)
            self.url = target
