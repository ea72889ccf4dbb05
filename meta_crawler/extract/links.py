"""The one reader of a page's links: those that a crawl follows, and all that an audit checks."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from turbohtml import Element

from meta_crawler.records.page import ASSET_RELATIONS, WrittenLink

if TYPE_CHECKING:
    from meta_crawler.extract.document import Document

_RELATED_PAGES = frozenset({"next", "prev", "previous", "canonical", "alternate"})
_SOURCE_ATTRIBUTES = {
    **dict.fromkeys(("frame", "iframe", "source", "track", "audio", "embed"), ("src",)),
    "video": ("src", "poster"),
    "object": ("data",),
    "input[type=image i]": ("src",),
    "image": ("href", "xlink:href"),
}
_LINKED_RELATIONS = ASSET_RELATIONS | {"next", "prev", "previous"}
_MOST_TEXT_READ = 1000
_DECORATION = ("presentation", "none")


class PageLinks:
    """The links of one parsed page. Each part is read when it is first asked for."""

    def __init__(self, document: "Document") -> None:
        self._document = document
        self._select = document.tree.select
        self._anchors = self._select("a")
        self._hrefs = [anchor.attr("href") for anchor in self._anchors]

    def followed(self) -> list[str]:
        """The hrefs that lead to pages: of anchors, frames, and link elements such as `next`."""
        related = self._document.links(_RELATED_PAGES)
        found = self._hrefs + [href for href, _ in self._areas_and_frames]
        found += [
            link.href for link in related if link.rel != "alternate" or link.attribute("hreflang")
        ]
        return list(filter(None, found))

    def anchors(self) -> list[Element]:
        """The `a` elements with which `written` begins."""
        return [a for href, a in zip(self._hrefs, self._anchors, strict=True) if href is not None]

    def elements_with(self, href: str) -> list[Element]:
        """The anchors, areas and frames that have this href, with any fragment or none."""
        return self._by_href.get(href, [])

    def written(self) -> list[WrittenLink]:
        """Every link and asset, with the anchors first."""
        found: list[WrittenLink] = [
            (href, a.text.strip()[:_MOST_TEXT_READ] or _label(a), a.attr("rel"), "a")
            for href, a in zip(self._hrefs, self._anchors, strict=True)
            if href is not None
        ]
        found += self._other_links()
        return found

    @cached_property
    def _areas_and_frames(self) -> list[tuple[str | None, Element]]:
        kinds = ("area", "href"), ("frame", "src"), ("iframe", "src")
        return [(tag.attr(source), tag) for name, source in kinds for tag in self._select(name)]

    @cached_property
    def _by_href(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for href, tag in (*zip(self._hrefs, self._anchors, strict=True), *self._areas_and_frames):
            if href:
                found[href.partition("#")[0]].append(tag)
        return found

    def _other_links(self) -> Iterator[WrittenLink]:
        select = self._select
        for tag in select("area"):
            if (href := tag.attr("href")) is not None:
                yield href, tag.attr("alt") or "", tag.attr("rel"), "area"
        for tag in select("img"):
            source = tag.attr("src")
            if not source or source.startswith("data:"):
                # A script puts the picture in place as it comes into view.
                source = tag.attr("data-src")
            if source:
                yield source, _alternative_text(tag), None, "img"
            yield from _candidates(tag)
        for tag in select("source"):
            yield from _candidates(tag)
        for selector, attributes in _SOURCE_ATTRIBUTES.items():
            for tag in select(selector):
                yield from ((url, None, None, tag.tag) for url in map(tag.attr, attributes) if url)
        for tag in self._document.scripts:
            if source := tag.attr("src"):
                yield source, None, None, "script"
        for tag in select("link"):
            href, rel = tag.attr("href"), tag.attr("rel") or ""
            if href and not _LINKED_RELATIONS.isdisjoint(rel.lower().split()):
                yield href, None, rel, "link"


def link_text(element: Element) -> str:
    """The text of an anchor or area, or else the alt text or label that stands for it."""
    return element.text.strip()[:_MOST_TEXT_READ] or element.attr("alt") or _label(element)


def _label(anchor: Element) -> str:
    labels = [picture.attr("alt") for picture in anchor.select("img[alt]")]
    labels += [anchor.attr("aria-label"), anchor.attr("title")]
    if not any(labels):
        labels = [icon.attr("aria-label") for icon in anchor.select("[aria-label]")]
        # The id of its label stands for the label, which only a search of the page would give.
        labels.append(anchor.attr("aria-labelledby"))
    return next(filter(None, labels), "")[:_MOST_TEXT_READ]


def _alternative_text(image: Element) -> str | None:
    if (alt := image.attr("alt")) is not None:
        return alt
    is_decoration = image.attr("aria-hidden") == "true" or image.attr("role") in _DECORATION
    is_a_counter = {image.attr("width"), image.attr("height")} <= {"0", "1"}
    return "" if is_decoration or is_a_counter else image.attr("aria-label")


def _candidates(image: Element) -> list[WrittenLink]:
    if not image.attr("srcset"):
        return []
    return [
        (link.url, None, None, "srcset") for link in image.links() if link.attribute == "srcset"
    ]
