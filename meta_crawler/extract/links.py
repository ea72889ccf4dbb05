"""The one reader of a page's links: those that a crawl follows, and all that an audit checks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from turbohtml import Element

from meta_crawler.extract.file_links import css_links
from meta_crawler.records.page import ASSET_RELATIONS, WrittenLink

if TYPE_CHECKING:
    from meta_crawler.extract.document import Document

_RELATED_PAGES = frozenset({"next", "prev", "previous", "canonical", "alternate"})
_SOURCE_ATTRIBUTES = {
    **dict.fromkeys(("source", "track", "audio", "embed", "input"), ("src",)),
    **dict.fromkeys(("frame", "iframe"), ("src", "data-src")),
    **dict.fromkeys(("image", "use"), ("href", "xlink:href")),
    "video": ("src", "poster"),
    "object": ("data",),
}
_WITH_SOURCES = ", ".join(_SOURCE_ATTRIBUTES).replace("input", "input[type=image i]")
# With one of these attributes, an image's empty `src` is only waiting to be set.
_SET_LATER = ("data-", "srcset", ":src", "x-bind:", "v-bind:", "ng-src")
_FEEDS = ("application/rss+xml", "application/atom+xml", "application/feed+json")
# After the site's feeds, a CMS names one for each page, which would double a crawl's requests.
_MOST_FEEDS_OF_A_TYPE = 2
_LINKED_RELATIONS = ASSET_RELATIONS | {"next", "prev", "previous"}
_MOST_TEXT_READ = 1000
_DECORATION = ("presentation", "none")
# A CMS writes the same styles into each page. To read them once saves a tenth of a WordPress crawl.
_kept_css_links, _LONGEST_KEPT_CSS = lru_cache(maxsize=64)(css_links), 200_000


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
        kinds = ("area", "href"), ("frame", "src"), ("iframe", "src"), ("iframe", "data-src")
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
            yield from _pictures(tag)
        for tag in select("source"):
            yield from _candidates(tag)
        for tag in select(_WITH_SOURCES):
            name = tag.tag
            for url in map(tag.attr, _SOURCE_ATTRIBUTES[name]):
                if url and not url.startswith("#") and _is_filled_in(url):
                    yield url, None, None, name
        for tag in self._document.unseen:
            if tag.tag == "style":
                css = tag.text
                yield from (_kept_css_links if len(css) < _LONGEST_KEPT_CSS else css_links)(css)
            elif tag.tag == "script" and (source := tag.attr("src")) is not None:
                yield source, None, None, "script"
        for tag in select("[style*='url(' i]"):
            yield from css_links(tag.attr("style") or "")
        yield from self._link_elements()

    def _link_elements(self) -> Iterator[WrittenLink]:
        feeds: Counter[str] = Counter()
        for tag in self._select("link"):
            if not (href := tag.attr("href")):
                continue
            rel = tag.attr("rel") or ""
            relations = rel.lower().split()
            if not _LINKED_RELATIONS.isdisjoint(relations):
                yield href, None, rel, "link"
            elif "alternate" in relations and (kind := (tag.attr("type") or "").lower()) in _FEEDS:
                feeds[kind] += 1
                if feeds[kind] <= _MOST_FEEDS_OF_A_TYPE:
                    yield href, None, rel, "feed"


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


def _pictures(image: Element) -> Iterator[WrittenLink]:
    """A script puts `data-src` in place as it comes into view, and `src` may be a stand-in."""
    source, lazy = image.attr("src"), image.attr("data-src")
    lazy = lazy if lazy and lazy != source and _is_filled_in(lazy) else None
    if source and not source.startswith("data:"):
        yield source, _alternative_text(image), None, "img"
        if lazy:
            yield lazy, None, None, "data-src"
    elif lazy:
        yield lazy, _alternative_text(image), None, "img"
    elif source == "" and not any(name.startswith(_SET_LATER) for name in image.attrs):
        yield "", image.attr("alt") or "", None, "img"
    yield from _candidates(image)


def _is_filled_in(url: str) -> bool:
    """False for a pattern that a script completes, such as photo_{width}.jpg."""
    return "{" not in url
