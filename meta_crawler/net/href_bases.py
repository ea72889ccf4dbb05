"""What each href of a page is relative to, found without any URL work."""

from functools import lru_cache

from meta_crawler.net.urls import folder_of, origin_of
from meta_crawler.records.site_file.ids import Row, row_id

# The base of a link into the page that has it, whichever that is.
SAME_PAGE = 0

_FROM_THE_ROOT = ("/", "http://", "https://", "mailto:", "tel:")
_MOST_LEVELS = 6


class HrefBases:
    """A number for what each href of a page is relative to. One href with one base is one URL.

    Pages with another `site` share no base with this one.
    """

    def __init__(self, site: str, url: str, base_url: str, encoding: str) -> None:
        context = site, origin_of(url), encoding
        *self._folders, self.root = _upwards(context, folder_of(base_url))
        self.page = row_id((*context, base_url, url))
        # A base element sends even a bare fragment to another page.
        self._of_fragment = SAME_PAGE if base_url == url else self.page

    def of(self, hrefs: list[str]) -> list[int]:
        root = self.root
        return [root if href.startswith(_FROM_THE_ROOT) else self._relative(href) for href in hrefs]

    def _relative(self, href: str) -> int:
        if (first := href[:1]) == "#":
            return self._of_fragment
        if first == ".":
            folders, up = self._folders, 0
            while up + 1 < len(folders) and href.startswith("../", 3 * up):
                up += 1
            return folders[up]
        # Without its slashes, even "https:" may mean this page.
        is_of_page = first <= " " or first == "?" or (first in "hH" and ":" in href)
        return self.page if is_of_page else self._folders[0]


@lru_cache(maxsize=16)
def _upwards(context: Row, folder: str) -> list[int]:
    """The bases of a folder, of the first few above it, and of the root."""
    above = (folder_of(folder, up=up) for up in range(_MOST_LEVELS))
    return [row_id((*context, each)) for each in (*above, origin_of(folder))]
