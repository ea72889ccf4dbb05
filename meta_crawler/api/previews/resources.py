"""Fetch and read the small documents that a page names. Any value in them may be of any type."""

from typing import Any

import orjson

from meta_crawler.errors import PageError
from meta_crawler.extract.values.cleaner import unescape
from meta_crawler.extract.values.text import tidy
from meta_crawler.net import responses
from meta_crawler.net.messages import HttpResponse
from meta_crawler.net.session import Session
from meta_crawler.net.urls import resolve, without_fragment

_MOST_BYTES = 1024 * 1024
_LONGEST_TEXT = 10_000


async def fetch_data(session: Session, url: str) -> HttpResponse:
    """Raises PageError."""
    response = await session.follow(
        without_fragment(url), lambda status, _, body: status != 200 or len(body) > _MOST_BYTES
    )
    if response.status != 200:
        raise responses.status_error(response.status, response.headers)
    if len(response.body) > _MOST_BYTES:
        raise responses.too_large(_MOST_BYTES, response.status)
    return response


def json_object(body: bytes) -> dict[str, Any]:
    """Raises PageError."""
    try:
        found = orjson.loads(body.decode("utf-8-sig", "replace"))
    except ValueError:
        found = None
    if not isinstance(found, dict):
        raise PageError("not a JSON object")
    return found


def text_in(given: dict[str, Any], name: str) -> str | None:
    value = given.get(name)
    return (tidy(unescape(value[:_LONGEST_TEXT])) or None) if isinstance(value, str) else None


def url_from(written: object, base: str) -> str | None:
    return resolve(written.strip(), base) if isinstance(written, str) and written.strip() else None
