"""One page to one record, without Scrapy."""

from collections.abc import Mapping
from typing import Unpack

from meta_crawler.errors import OptionError, PageError
from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.extract.steps import read_page
from meta_crawler.net.start_urls import StartUrl, start_url
from meta_crawler.options.table import Options, PageKeywords, page_options
from meta_crawler.records.types import Record, new_record


def from_string(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    **options: Unpack[PageKeywords],
) -> Record:
    """The record of a page that you already have. Nothing is fetched.

    `url` resolves relative URLs. `content_type` is the HTTP header, for the charset of bytes.
    """
    if not isinstance(html, str | bytes):
        raise OptionError(f"html must be str or bytes, not {type(html).__name__}")
    chosen = page_options(options)
    headers: Mapping[str, str] = {"content-type": content_type} if content_type else {}
    document = Document(html, _typed(url).url if url else None, headers)
    return _record(document, None, chosen)


def from_url(
    url: str, *, public_only: bool = False, timeout: float = 30, **options: Unpack[PageKeywords]
) -> Record:
    """Fetch one page, as a browser would, and give its record. Raises a PageError if it cannot.

    `public_only` refuses even a URL that is itself private: set it for URLs from strangers.
    `timeout` is in seconds, for the page and all its redirects together.
    """
    from meta_crawler.net import responses
    from meta_crawler.net.fetch import Fetcher

    chosen = page_options(options)
    if not (isinstance(timeout, int | float) and 0 < timeout <= 86_400):
        raise OptionError(f"timeout must be a positive number of seconds, not {timeout!r}")
    start = _typed(url)
    url = start.url
    passed: list[str] = []
    with Fetcher(start, public_only, timeout, MAX_PAGE_BYTES) as fetcher:
        try:
            while True:
                status, headers, body = fetcher.get(url)
                if not (target := responses.redirect_target(url, status, headers)):
                    responses.require_page(status, headers, body)
                    document = Document(body, url, headers)
                    if not (target := responses.refresh_target(url, document.refresh())):
                        break
                passed.append(url)
                responses.check_redirect(passed, target, status)
                url = target
        except PageError as error:
            raise error.at(url) from None
    record = _record(document, status, chosen)
    record.update({"start_url": start.url, "redirects": passed})
    return record


def _typed(url: str) -> StartUrl:
    try:
        return start_url(str(url))
    except ValueError as error:
        raise OptionError(f"url {error}") from None


def _record(document: Document, status: int | None, options: Options) -> Record:
    record = new_record(document.url, status)
    read_page(document, record, options)
    return record
