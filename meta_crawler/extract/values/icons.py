"""Choose the sharpest of several icons, from a page's links or from its manifest."""

import re
from collections.abc import Iterable
from functools import lru_cache

from meta_crawler.patterns import pattern
from meta_crawler.records.types import Icon

_SIZE = pattern(r"(?<!\d)(\d{1,4})[x×](\d{1,4})(?!\d)", re.IGNORECASE)
_SIDE_IN_NAME = pattern(r"(?<![a-z\d])(16|32|48|64|96|128|144|152|180|192|196|256|384|512)\.\w+$")
# What an icon of each relation usually measures, when nothing says.
_USUAL_SIDE = {"apple-touch-icon": 180, "apple-touch-icon-precomposed": 180, "fluid-icon": 128}
_FAVICON_SIDE = 32
_SCALABLE = 10_000


def sharpest_icon(icons: Iterable[Icon]) -> Icon | None:
    """The first of the largest. A mask icon is a one-colour stencil, and is never chosen."""
    usable = [icon for icon in icons if icon["url"] and icon["rel"] != "mask-icon"]
    return max(usable, key=_side, default=None) if len(usable) != 1 else usable[0]


def _side(icon: Icon) -> int:
    """The shorter side in pixels: as declared, as the file's name says, or as is usual."""
    name = (icon["url"] or "").partition("?")[0].rpartition("/")[2].lower()
    if icon["type"] == "image/svg+xml" or name.endswith(".svg"):
        return _SCALABLE
    # sizes="any" proves nothing: sites put it on favicon.ico so that browsers pass that over.
    if side := _largest_side(icon["sizes"] or "") or _largest_side(name):
        return side
    named = _SIDE_IN_NAME.search(name)
    return int(named[1]) if named else _USUAL_SIDE.get(icon["rel"], _FAVICON_SIDE)


@lru_cache(maxsize=256)
def _largest_side(sizes: str) -> int:
    return max((min(map(int, size)) for size in _SIZE.findall(sizes)), default=0)
