"""With `check_images`: make `result.image` the first of a page's images that is really there."""

from meta_crawler.errors import PageError, PrivateAddressError, TimedOutError
from meta_crawler.extract.merge import values_of
from meta_crawler.extract.values.recordings import is_recording
from meta_crawler.net import images, responses
from meta_crawler.net.session import Session
from meta_crawler.net.urls import without_fragment
from meta_crawler.records.images import (
    MAX_IMAGES_A_PAGE,
    answered_image,
    failed_image,
    unchecked_image,
)
from meta_crawler.records.types import CheckedImage, Origin, Record


async def choose_live_image(session: Session, record: Record, of_provider: str | None) -> None:
    """Raises PageError if it cannot tell. The image that it was asking for then stays."""
    result, origin = record["result"], record["origin"]
    for url, source in list(_offered(record, of_provider).items())[:MAX_IMAGES_A_PAGE]:
        result["image"], origin["image"] = url, source
        record["images"].append(checked := await _check(session, url))
        if not checked["error"]:
            return
    result["image"] = origin["image"] = None


def _offered(record: Record, of_provider: str | None) -> dict[str, Origin]:
    """Each image with its source, in the order of the merge."""
    shared = record["source"]["open_graph"]["images"]
    by_source = values_of(record["source"], "image")
    shown = by_source.pop("content", None)
    offered: list[tuple[Origin, str | None]] = [("open_graph", each["url"]) for each in shared]
    offered += [*by_source.items(), ("oembed", of_provider), ("content", shown)]
    first: dict[str, Origin] = {}
    for source, url in offered:
        if url and not is_recording(url):
            first.setdefault(url, source)
    return first


async def _check(session: Session, url: str) -> CheckedImage:
    try:
        response = await session.follow(without_fragment(url), images.is_measured)
    except TimedOutError:
        raise
    except PrivateAddressError as error:
        return unchecked_image(url, str(error))
    except PageError as error:
        return failed_image(url, error)
    status, headers, body = response.status, response.headers, response.body
    if status == 429:
        raise responses.status_error(status, headers)
    image = answered_image(url, status, headers, body)
    # Many sites answer for a missing file with a page, or with nothing.
    is_image = image["width"] or (
        body and headers.media_type.startswith("image/") and not responses.is_whole_page(body)
    )
    return image if image["error"] or is_image else image | {"error": "not an image"}
