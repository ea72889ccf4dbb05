"""The entries of a record's `images`."""

from meta_crawler.errors import PageError
from meta_crawler.net.headers import Headers
from meta_crawler.net.images import dimensions, stated_size
from meta_crawler.records.types import CheckedImage, Record

MAX_IMAGES_A_PAGE = 10


def social_images(record: Record) -> list[str]:
    """The URLs of the images that a page offers for previews."""
    open_graph, twitter_card = record["source"]["open_graph"], record["source"]["twitter_card"]
    named = [open_graph["image"], twitter_card["image"]]
    named += [image["url"] for image in open_graph["images"]]
    return list(dict.fromkeys(filter(None, named)))[:MAX_IMAGES_A_PAGE]


def unchecked_image(url: str, reason: str | None) -> CheckedImage:
    return CheckedImage(
        url=url,
        checked=False,
        status=None,
        error=reason,
        type=None,
        bytes=None,
        width=None,
        height=None,
    )


def failed_image(url: str, error: PageError) -> CheckedImage:
    return unchecked_image(url, str(error)) | {"checked": True, "status": error.status}


def answered_image(url: str, status: int, headers: Headers, start: bytes) -> CheckedImage:
    """`start` is the whole body, unless the headers state its size."""
    image = unchecked_image(url, None) | {"checked": True, "status": status}
    if not 200 <= status < 300:
        return image | {"error": f"HTTP {status}"}
    image["type"] = headers.media_type or None
    image["bytes"] = stated_size(headers) or len(start)
    image["width"], image["height"] = dimensions(start) or (None, None)
    return image
