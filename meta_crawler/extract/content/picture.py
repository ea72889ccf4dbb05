"""The first real picture of a page: no pixel, icon, logo, avatar or advert."""

from turbohtml import Element

from meta_crawler.extract.content.regions import Surroundings, is_hidden, names_of
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.recordings import is_recording
from meta_crawler.net.urls import resolve
from meta_crawler.patterns import pattern

# A lazily loaded picture keeps its address aside, and a stand-in in `src`.
_ADDRESSES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_DECORATION = pattern(
    r"logo|avatar|emoji|smiley|sprite|spinner|placeholder|favicon"
    r"|(?<![a-z])(?:icons?|ico|pixel|spacer|blank|clear|transparent|loading|loader|badges?|buttons?"
    r"|btn|arrow|bullet|flags?|tracking|track|beacon|counter|ads?|banner|1x1|rss|share)(?![a-z])"
)
_DRAWING = pattern(r"\.(?:svg|ico)(?:$|[?#])")
_UNLIKELY_WITHOUT_SIZE = pattern(r"\.gif(?:$|[?#])|\.(?:php|cgi|aspx?)(?:$|\?)|/tr/?\?")
_PIXELS = pattern(r"\s*(\d{1,5})(?:\.\d+)?(?:px)?\s*")
_STYLED_SIZE = pattern(r"(?<![\w-])(?:width|height)\s*:\s*(\d{1,5})px")
_SMALLEST_SIDE = 100
_MOST_TRIED = 40


def find_picture(document: Document, around: Surroundings) -> str | None:
    """Pictures nearer the heading come first, so one in the article beats the masthead's."""
    images = document.tree.select("img")[: 2 * _MOST_TRIED] + document.tree.select("video")[:5]
    for image in sorted(images, key=around.level)[:_MOST_TRIED]:
        address = _address(image)
        is_shown = address and _is_picture(image, address) and _is_own(image, around)
        if address and is_shown and (url := resolve(address, document.base_url)):
            return url
    return None


def _is_own(image: Element, around: Surroundings) -> bool:
    """A caption's box is no aside to its picture, nor is noscript to one of a stated size."""
    frame = image.closest(
        "[class*=caption], noscript" if image.attr("width") else "[class*=caption]"
    )
    return around.is_own(frame.parent if frame else image)


def _address(image: Element) -> str | None:
    for attribute in _ADDRESSES if image.tag == "img" else ("poster",):
        written = (image.attr(attribute) or "").strip()
        if written and not written.startswith(("data:", "#")) and "{" not in written:
            return written.split()[0].rstrip(",") if attribute.endswith("srcset") else written
    return None


def _is_picture(image: Element, address: str) -> bool:
    given = (_PIXELS.fullmatch(image.attr(side) or "") for side in ("width", "height"))
    sides = [int(size[1]) for size in given if size]
    sides += map(int, _STYLED_SIZE.findall(image.attr("style") or ""))
    if min(sides, default=_SMALLEST_SIDE) < _SMALLEST_SIDE or is_hidden(image):
        return False
    address = address[:500].lower()
    path = address.partition("?")[0].split("//", 1)[-1].partition("/")[2] or address
    return not (
        _DRAWING.search(address)
        or is_recording(address)
        or (not sides and _UNLIKELY_WITHOUT_SIZE.search(address))
        or _DECORATION.search(path)
        or _DECORATION.search(names_of(image).replace("loading", ""))
        or "logo" in (image.attr("alt") or "").lower().split()
    )
