"""Know a link that was met before by its href and its base, without any URL work.

Most hrefs repeat on every page, and resolving them is where most crawlers spend their time.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.links import link_text
from meta_crawler.extract.values.text import tidy
from meta_crawler.net.urls import folder_of, origin_of
from meta_crawler.records.site_file.ids import Row, row_id

# The base of a link into the page that has it, whichever that is.
SAME_PAGE = 0

_FROM_THE_ROOT = ("/", "http://", "https://", "mailto:", "tel:")
_MOST_LEVELS = 6
_MOST_REMEMBERED = 100_000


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


class NewLink(NamedTuple):
    """`href` has no fragment, and `url` is None unless it leads to an http(s) URL.

    It is part of the parsed page, so do not keep it.
    """

    href: str
    url: str | None
    base: int
    document: Document

    @property
    def elements(self) -> list[Element]:
        """Each anchor, area or frame that has the href; none if only a link element has."""
        return self.document.page_links.elements_with(self.href)

    @property
    def text(self) -> str:
        return tidy(next(filter(None, map(link_text, self.elements)), ""))

    @property
    def nofollow(self) -> bool:
        rels = [(tag.attr("rel") or "").lower().replace(",", " ") for tag in self.elements]
        return bool(rels) and all("nofollow" in rel.split() for rel in rels)


class NewLinks:
    """Gives each page's links to follow, less those that were dismissed on an earlier page."""

    def __init__(self) -> None:
        self._dismissed: dict[int, set[str]] = defaultdict(set)
        self._remembered = 0

    def of(self, document: Document, site: str) -> Iterator[NewLink]:
        """Each href once, in the page's order. What is dismissed for one `site` is so for no other.

        The document must have a URL.
        """
        assert document.url
        if self._remembered + len(self._dismissed) > _MOST_REMEMBERED:
            self._dismissed.clear()
            self._remembered = 0
        base_url = document.base_url or document.url
        bases = HrefBases(site, document.url, base_url, document.encoding)
        dismissed = self._dismissed
        left = filterfalse(dismissed[bases.root].__contains__, document.page_links.followed())
        distinct = dict.fromkeys([href.partition("#")[0] for href in left])
        if base_url == document.url:
            distinct.pop("", None)
        hrefs = list(distinct)
        for href, base in zip(hrefs, bases.of(hrefs), strict=True):
            if href not in dismissed[base]:
                yield NewLink(href, document.resolve(href), base, document)

    def dismiss(self, link: NewLink) -> None:
        """Leave this link out from now on, on whichever page."""
        self._dismissed[link.base].add(link.href)
        self._remembered += 1
