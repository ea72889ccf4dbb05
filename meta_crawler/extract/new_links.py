"""Know a link that was met before by its href and its base, without any URL work.

Most hrefs repeat on every page, and resolving them is where most crawlers spend their time.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from turbohtml import Element

from meta_crawler.extract.document import Document
from meta_crawler.extract.links import link_text
from meta_crawler.extract.values.text import tidy
from meta_crawler.net.href_bases import HrefBases

_MOST_REMEMBERED, _MOST_REMEMBERED_BRIEFLY = 60_000, 2_000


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
        self._briefly: deque[tuple[int, str]] = deque()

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

    def dismiss(self, link: NewLink, *, briefly: bool = False) -> None:
        """Leave this link out from now on, on whichever page, or `briefly` for the next few."""
        self._dismissed[link.base].add(link.href)
        if not briefly:
            self._remembered += 1
            return
        self._briefly.append((link.base, link.href))
        if len(self._briefly) > _MOST_REMEMBERED_BRIEFLY:
            base, href = self._briefly.popleft()
            self._dismissed[base].discard(href)
