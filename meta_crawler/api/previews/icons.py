"""The icon of a preview: the sharpest in the page and its manifest, or else /favicon.ico."""

from typing import NamedTuple

from meta_crawler.api.previews.resources import fetch_data, json_object, text_in, url_from
from meta_crawler.api.previews.sharing import SharedResource
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.values.icons import sharpest_icon
from meta_crawler.net import responses
from meta_crawler.net.session import Session
from meta_crawler.records.types import Icon, Record

# Manifests offer nothing sharper, so a page that has such an icon needs none.
_SHARP_ENOUGH = Icon(url="-", rel="icon", sizes="512x512", type=None)


class _Manifest(NamedTuple):
    name: str | None
    icon: Icon | None


class Icons:
    def __init__(self) -> None:
        self._manifests = SharedResource(_read_manifest)
        self._favicons = SharedResource(_is_image)

    async def add_manifest(self, session: Session, record: Record) -> None:
        """Raises PageError."""
        declared = record["source"]["html_meta"]
        url = declared["manifest"]
        if not url or sharpest_icon([*declared["icons"], _SHARP_ENOUGH]) is not _SHARP_ENOUGH:
            return
        name, icon = await self._manifests.get(session, url)
        result, origin = record["result"], record["origin"]
        if icon and sharpest_icon([*declared["icons"], icon]) is icon:
            result["icon"], origin["icon"] = icon["url"], "manifest"
        if name and not result["site_name"]:
            result["site_name"], origin["site_name"] = name, "manifest"

    async def add_favicon(self, session: Session, record: Record) -> None:
        """Raises PageError."""
        if record["result"]["icon"]:
            return
        url = f"{record['links']['base']}/favicon.ico"
        if await self._favicons.get(session, url):
            record["result"]["icon"], record["origin"]["icon"] = url, "content"


async def _read_manifest(session: Session, url: str) -> _Manifest:
    response = await fetch_data(session, url)
    given = json_object(response.body)
    listed = given.get("icons")
    entries = listed[:MAX_VALUES] if isinstance(listed, list) else []
    icons = [
        Icon(
            url=url_from(each.get("src"), response.url),
            rel="icon",
            sizes=text_in(each, "sizes"),
            type=text_in(each, "type"),
        )
        # Of two that are equally sharp, the first is taken. A maskable one has wide margins.
        for purpose in ("any", "maskable")
        for each in entries
        if isinstance(each, dict) and purpose in (text_in(each, "purpose") or "any").lower().split()
    ]
    return _Manifest(text_in(given, "name") or text_in(given, "short_name"), sharpest_icon(icons))


async def _is_image(session: Session, url: str) -> bool:
    """Many sites answer any path with a page, or this one with nothing."""
    response = await session.follow(url, lambda status, _, body: status != 200 or bool(body))
    status, headers, body = response.status, response.headers, response.body
    if status == 429 or status >= 500:
        raise responses.status_error(status, headers)
    if status != 200 or not body:
        return False
    if body.lstrip().startswith(b"<"):
        return headers.media_type == "image/svg+xml"
    return headers.media_type.startswith("image/") or body.startswith((b"\0\0\1\0", b"\x89PNG"))
