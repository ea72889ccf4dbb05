"""From one link to its record, whatever it leads to."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import TypeVar

from meta_crawler.api.navigation import Navigation
from meta_crawler.api.one_page import page_record
from meta_crawler.api.previews import files, pdf
from meta_crawler.api.previews.icons import Icons
from meta_crawler.api.previews.oembed import add_oembed, named_oembed
from meta_crawler.api.previews.pictures import choose_live_image
from meta_crawler.api.previews.players import declared_player
from meta_crawler.api.previews.providers import Providers
from meta_crawler.errors import PageError, PageTooLargeError
from meta_crawler.extract import shells, walls
from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import ALWAYS_READABLE_BYTES
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpResponse
from meta_crawler.net.session import Session
from meta_crawler.options.table import Options
from meta_crawler.records.types import Note, Record, new_record

T = TypeVar("T")

# Paywalls answer with these, and still describe the page for those who share it.
_MAY_DESCRIBE = (402, 403)
# A site that answers so may still describe the link through its oEmbed provider.
_KEEPING_ROBOTS_OUT = (400, 401, 402, 403, 429, 503)
_NO_CONTENT = (204, 205)


@dataclass(frozen=True)
class LinkReader:
    """Reads links by one set of options, and shares what their sites have in common."""

    options: Options
    providers: Providers
    icons: Icons = field(default_factory=Icons)

    async def read(self, session: Session) -> Record:
        navigation = Navigation(session, session.start.url)
        try:
            # In one expression, so that the page's tree is let go before the follow-ups.
            record, file = _record(
                *await navigation.arrive(_has_enough, _parse, keeps_partial=True, refresh=_refresh),
                navigation,
                self.options,
            )
        except PageError as error:
            record, file = failed_record(navigation.url, error), None
        record.update({"start_url": session.start.url, "redirects": navigation.redirects})
        if file:
            if record["content_type"] == "application/pdf" and pdf.is_pdf(file.body):
                await _attempt(record, "pdf", pdf.add_properties(session, record, file))
        elif not record["error"]:
            record["embed"] = declared_player(record)
            await asyncio.gather(self._add_media(session, record), self._add_icon(session, record))
        elif record["error_code"] == "wall" or record["status"] in _KEEPING_ROBOTS_OUT:
            await self._add_media(session, record)
        return record

    async def _add_media(self, session: Session, record: Record) -> None:
        passed = [record["url"] or "", *reversed(record["redirects"])]
        listed = filter(None, map(self.providers.request_for, passed))
        url = named_oembed(record) or next(listed, None)
        picture = (
            await _attempt(record, "oembed", add_oembed(session, record, url)) if url else None
        )
        if self.options.check_images:
            await _attempt(record, "image", choose_live_image(session, record, picture))

    async def _add_icon(self, session: Session, record: Record) -> None:
        await _attempt(record, "manifest", self.icons.add_manifest(session, record))
        await _attempt(record, "favicon", self.icons.add_favicon(session, record))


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
) -> tuple[Record, HttpResponse | None]:
    """The record, and the answer if that is a file."""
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
        return files.file_record(response), response
    if causes:
        record["error"], record["error_code"] = ": ".join(map(str, causes)), causes[-1].code
    return record, None


def _has_open_graph(document: Document) -> bool:
    return any(name in document.meta for name in ("og:title", "og:description", "og:image"))


def _refresh(document: Document) -> tuple[float, str] | None:
    """A meta refresh, or a stub's script. A stub with Open Graph tags was made for previews."""
    if (refresh := document.refresh()) or _has_open_graph(document):
        return refresh
    found = shells.script_redirect(document.body, document.scripts)
    return (found[0], target) if found and (target := document.resolve(found[1])) else None


async def _attempt(record: Record, part: str, work: Awaitable[T]) -> T | None:
    try:
        return await work
    except PageError as error:
        _note(record, "follow_up_failed", part, error)
        return None


def _note(record: Record, code: str, field: str | None, error: PageError) -> None:
    record["notes"].append(Note(code=code, source=None, field=field, value=str(error)))
