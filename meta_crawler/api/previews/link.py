"""From one link to its record, whatever it leads to."""

import asyncio
from collections.abc import Awaitable

from meta_crawler.api.navigation import Navigation
from meta_crawler.api.one_page import page_record
from meta_crawler.api.previews import files
from meta_crawler.api.previews.icons import Icons
from meta_crawler.api.previews.oembed import add_oembed
from meta_crawler.errors import PageError, PageTooLargeError
from meta_crawler.extract import walls
from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import ALWAYS_READABLE_BYTES
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpResponse
from meta_crawler.net.session import Session
from meta_crawler.options.table import Options
from meta_crawler.records.types import Note, Record, new_record

# Paywalls answer with these, and still describe the page for those who share it.
_MAY_DESCRIBE = (402, 403)
_NO_CONTENT = (204, 205)


async def read_link(session: Session, icons: Icons, options: Options) -> Record:
    navigation = Navigation(session, session.start.url)
    try:
        # In one expression, so that the page's tree is let go before the follow-ups.
        record, is_page = _record(
            *await navigation.arrive(_has_enough, _parse, keeps_partial=True), navigation, options
        )
    except PageError as error:
        record, is_page = failed_record(navigation.url, error), False
    record.update({"start_url": session.start.url, "redirects": navigation.redirects})
    if is_page and not record["error"]:
        await _follow_up(session, icons, record)
    return record


def failed_record(url: str | None, error: PageError) -> Record:
    record = new_record(url, error.status)
    record["error"], record["error_code"] = str(error), error.code
    return record


def _has_enough(status: int, headers: Headers, body: bytearray) -> bool:
    # This runs for each chunk that arrives, so the usual case comes first.
    if status == 200 and headers.media_type == "text/html":
        return False
    if status in _MAY_DESCRIBE:
        return responses.is_no_page(200, headers, body)
    if responses.may_be_page(status, headers) and not responses.is_no_page(status, headers, body):
        return False
    return not 200 <= status < 300 or files.has_enough(headers, body)


def _parse(response: HttpResponse) -> Document:
    """As much of the page as can be read. Its `fault` then says why that is not all."""
    url, headers, body = response.url, response.headers, response.body
    try:
        return Document(_to_last_tag(body) if response.fault else body, url, headers)
    except PageTooLargeError as error:
        response.fault = response.fault or error
        return Document(_to_last_tag(body[:ALWAYS_READABLE_BYTES]), url, headers)


def _to_last_tag(body: bytes) -> bytes:
    """Half a title would be wrong, and half a character would hide the encoding."""
    return body[: max(body.rfind(b">") + 1, body.rfind(b"<"))]


def _record(
    response: HttpResponse, document: Document | None, navigation: Navigation, options: Options
) -> tuple[Record, bool]:
    """The record, and whether it is that of a page."""
    status, headers = response.status, response.headers
    if status in _MAY_DESCRIBE and responses.is_html(headers, response.body):
        document = _parse(response)
    wall = walls.named_by(headers) or (document and walls.shown_by(document, navigation.redirects))
    has_content = 200 <= status < 300 and status not in _NO_CONTENT
    causes: list[PageError] = [] if has_content else [responses.status_error(status, headers)]
    if wall:
        causes.append(PageError(f"{wall} is in the way", code="wall"))
    if document and not wall and (not causes or _has_open_graph(document)):
        record = page_record(document, status, options)
        if response.fault and not (record["result"]["title"] or record["result"]["summary"]):
            causes.append(response.fault)
        elif response.fault:
            _note(record, "partial_page", None, response.fault)
    elif causes:
        record = new_record(response.url, status)
        record["content_type"] = headers.media_type or None
    else:
        record = files.file_record(response)
    if causes:
        record["error"], record["error_code"] = ": ".join(map(str, causes)), causes[-1].code
    return record, bool(document)


def _has_open_graph(document: Document) -> bool:
    return any(name in document.meta for name in ("og:title", "og:description", "og:image"))


async def _follow_up(session: Session, icons: Icons, record: Record) -> None:
    async def attempt(part: str, work: Awaitable[None]) -> None:
        try:
            await work
        except PageError as error:
            _note(record, "follow_up_failed", part, error)

    async def add_icon() -> None:
        await attempt("manifest", icons.add_manifest(session, record))
        await attempt("favicon", icons.add_favicon(session, record))

    if record["source"]["html_meta"]["oembed"]:
        await asyncio.gather(attempt("oembed", add_oembed(session, record)), add_icon())
    else:
        await add_icon()


def _note(record: Record, code: str, field: str | None, error: PageError) -> None:
    record["notes"].append(Note(code=code, source=None, field=field, value=str(error)))
