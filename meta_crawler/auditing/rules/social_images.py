"""The images of shared links, by the stricter of Facebook's and X's limits."""

from collections.abc import Iterator
from http import HTTPStatus

from meta_crawler.auditing.rules.registry import Fault, once_a_page, page_rule
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.types import CheckedImage, Record

_LARGE_CARD_RATIO = 1.91
_MEGABYTE = 1 << 20
_SVG = "image/svg+xml"
# A real image of these types shows its dimensions, unless they lie beyond the part that was read.
_MEASURED_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_SURELY_READ_BYTES = 256 * 1024


@once_a_page
def _served(record: Record) -> list[CheckedImage]:
    return [image for image in record["images"] if image["checked"] and _is_served(image)]


def _is_served(image: CheckedImage) -> bool:
    return image["status"] is not None and image["status"] < HTTPStatus.MULTIPLE_CHOICES


@once_a_page
def _measured(record: Record) -> list[tuple[CheckedImage, int, int]]:
    return [
        (image, image["width"], image["height"])
        for image in _served(record)
        if image["width"] and image["height"] and image["type"] != _SVG
    ]


def _is_labelled_image(image: CheckedImage) -> bool:
    return (image["type"] or "").startswith("image/")


def _fault(image: CheckedImage, detail: str | None) -> Fault:
    return Fault(value=image["url"], detail=detail, subject=image["url"])


@page_rule(
    "image-broken",
    "error",
    "Broken social image",
    "Restore the image, or correct its URL.",
    needs="check_images",
    # A page that is not indexed is still shared.
    any_page=True,
)
def image_broken(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for image in record["images"]:
        if not image["checked"] or image["status"] == HTTPStatus.TOO_MANY_REQUESTS:
            continue
        is_cut_short = image["error"] and _is_labelled_image(image) and not image["width"]
        if is_cut_short or not _is_served(image):
            yield _fault(image, image["error"] or f"HTTP {image['status']}")


@page_rule(
    "image-not-image",
    "error",
    "Social image is not an image",
    "Point the tag at the JPEG, PNG or WebP file itself.",
    needs="check_images",
)
def image_not_image(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for image in _served(record):
        if image["width"] and image["height"]:
            continue
        was_read = not image["error"] and (image["bytes"] or 0) < _SURELY_READ_BYTES
        if not _is_labelled_image(image):
            yield _fault(image, image["type"] or image["error"])
        elif was_read and image["type"] in _MEASURED_TYPES:
            yield _fault(image, f"only labelled {image['type']}")


@page_rule(
    "image-svg",
    "warning",
    "Social image is an SVG",
    "Use a JPEG, PNG or WebP file: X shows no SVG.",
    needs="check_images",
)
def image_svg(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    return (_fault(image, _SVG) for image in _served(record) if image["type"] == _SVG)


@page_rule(
    "image-small",
    "warning",
    "Small social image",
    "Use an image of at least {image_min_pixels}×{image_min_pixels} pixels.",
    needs="check_images",
)
def image_small(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for image, width, height in _measured(record):
        if min(width, height) < thresholds.image_min_pixels:
            yield _fault(image, f"{width}×{height} pixels")


@page_rule(
    "image-large",
    "warning",
    "Social image has too many pixels",
    "Scale it down to at most {image_max_pixels}×{image_max_pixels} pixels, which is X's limit.",
    needs="check_images",
)
def image_large(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for image, width, height in _measured(record):
        if max(width, height) > thresholds.image_max_pixels:
            yield _fault(image, f"{width}×{height} pixels")


@page_rule(
    "image-heavy",
    "warning",
    "Heavy social image",
    "Compress the image to under {image_max_mb:g} MB.",
    needs="check_images",
)
def image_heavy(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for image in _served(record):
        if (size := (image["bytes"] or 0) / _MEGABYTE) > thresholds.image_max_mb:
            yield _fault(image, f"{size:.1f} MB")


@page_rule(
    "image-ratio",
    "warning",
    "Image does not fit a large card",
    "Crop it to about 1.91:1, such as 1200×630, or use the summary card.",
    needs="check_images",
)
def image_ratio(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    for image, width, height in _measured(record):
        percent_off = abs(width / height / _LARGE_CARD_RATIO - 1) * 100
        if (
            percent_off > thresholds.image_ratio_percent
            and min(width, height) >= thresholds.image_min_pixels
            and image["url"] == _large_card_image(record)
        ):
            yield _fault(image, f"{width}×{height}, or {width / height:.2f}:1")


def _large_card_image(record: Record) -> str | None:
    twitter = record["source"]["twitter_card"]
    if (twitter["card"] or "").lower() != "summary_large_image":
        return None
    return twitter["image"] or record["source"]["open_graph"]["image"]
