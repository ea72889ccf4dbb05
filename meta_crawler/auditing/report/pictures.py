"""Pictures for the report to carry, from a site that its reader's browser could not reach."""

import mimetypes
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from meta_crawler.auditing.assessment import PictureSource
from meta_crawler.errors import PageError
from meta_crawler.net import addresses
from meta_crawler.net.actions.signs import action_in
from meta_crawler.net.session import Policy, Session
from meta_crawler.net.start_urls import StartUrl
from meta_crawler.net.urls import host_of, origin_of

_MOST_PICTURES = 100
_MOST_BYTES = 3_000_000
_MOST_BYTES_EACH = 600_000
_MOST_SECONDS = 10


def carried(uses: Counter[str], source: PictureSource) -> dict[str, str]:
    """A data URL for each picture that there is room for, those that most pages use first."""
    pictures, room = {}, _MOST_BYTES
    for url, content in source([url for url, _ in uses.most_common(_MOST_PICTURES)]):
        if (room := room - len(content)) < 0:
            break
        # Browsers go by a picture's bytes, and need only SVG to be named.
        media_type = mimetypes.guess_type(url.partition("?")[0])[0] or "image/png"
        pictures[url] = f"data:{media_type};base64,{b64encode(content).decode()}"
    return pictures


def in_folder(
    file_at: Callable[[str], Path | None], urls: list[str]
) -> Iterator[tuple[str, bytes]]:
    """From a build folder, whose pictures are not yet served at their URLs."""
    for url in filter(_is_named_as_a_picture, urls):
        with suppress(OSError):
            if (file := file_at(url)) and file.stat().st_size <= _MOST_BYTES_EACH:
                yield url, file.read_bytes()


def _is_named_as_a_picture(url: str) -> bool:
    return (mimetypes.guess_type(url.partition("?")[0])[0] or "").startswith("image/")


def on_private_site(start_url: str, urls: list[str]) -> Iterator[tuple[str, bytes]]:
    """From a site that was crawled just now, if it is on this machine or its network."""
    from meta_crawler.net.client import BlockingClient

    if not addresses.are_private(addresses.look_up(host_of(start_url))):
        return
    policy = Policy(_MOST_SECONDS, public_only=False, max_bytes=_MOST_BYTES_EACH)
    with BlockingClient() as client:
        session = Session(client, policy, StartUrl(start_url))
        for url in urls:
            if url.startswith(f"{origin_of(start_url)}/") and not action_in(url, logged_in=False):
                with suppress(PageError):
                    answer = client.run(session.get(url, lambda *_: False))
                    if answer.status == 200 and answer.headers.media_type.startswith("image/"):
                        yield url, answer.body
