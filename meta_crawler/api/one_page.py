"""One page to one record, without Scrapy."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from meta_crawler.api.navigation import Navigation
from meta_crawler.errors import OptionError, PageError
from meta_crawler.extract.content import reader  # noqa: F401  (Or the first page would load it.)
from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_PAGE_BYTES
from meta_crawler.extract.steps import fill_record
from meta_crawler.net import responses
from meta_crawler.net.responses import TIMEOUT_SECONDS
from meta_crawler.net.session import Policy, Session
from meta_crawler.net.start_urls import StartUrl, start_url
from meta_crawler.options.table import Options, PageKeywords, page_options
from meta_crawler.records.types import Record, new_record

if TYPE_CHECKING:
    from meta_crawler.net.client import Client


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
    document = Document(html, typed_url(url).url if url else None, headers)
    return page_record(document, None, chosen)


def from_url(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
    public_only: bool = True,
    timeout: float = TIMEOUT_SECONDS,
    **options: Unpack[PageKeywords],
) -> Record:
    """Fetch one page, as a browser would, and give its record. Raises a PageError if it cannot.

    `public_only=False` allows a URL that is itself private. `timeout` is in seconds, for the page
    and all its redirects together. `proxy` replaces those of the environment; "" means none.
    """
    from meta_crawler.net.client import BlockingClient

    policy = Policy(timeout, public_only, MAX_PAGE_BYTES, headers, proxy)
    with BlockingClient() as client:
        return client.run(read_url(client, policy, url, page_options(options)))


async def from_url_async(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    proxy: str | None = None,
    public_only: bool = True,
    timeout: float = TIMEOUT_SECONDS,
    **options: Unpack[PageKeywords],
) -> Record:
    """`from_url`, without blocking the event loop. Cancelling it ends the request."""
    from meta_crawler.net.async_client import AsyncClient

    policy = Policy(timeout, public_only, MAX_PAGE_BYTES, headers, proxy)
    async with AsyncClient() as client:
        return await read_url(client, policy, url, page_options(options))


async def read_url(client: "Client", policy: Policy, url: str, options: Options) -> Record:
    start = typed_url(url)
    navigation = Navigation(Session(client, policy, start), start.url)
    try:
        response, document = await navigation.arrive()
        if not document:
            raise responses.why_no_page(response.status, response.headers)
    except PageError as error:
        raise error.at(navigation.url) from None
    record = page_record(document, response.status, options)
    record.update({"start_url": start.url, "redirects": navigation.redirects})
    return record


def page_record(document: Document, status: int | None, options: Options) -> Record:
    record = new_record(document.url, status)
    record["content_type"] = document.headers.media_type or (
        None if status is None else "text/html"
    )
    fill_record(document, record, options)
    return record


def typed_url(url: str) -> StartUrl:
    try:
        return start_url(str(url))
    except ValueError as error:
        raise OptionError(f"url {error}") from None
