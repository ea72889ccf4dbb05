"""The links of a page, as they are written in it."""

from collections.abc import Iterator

from turbohtml import Element

from meta_crawler.extract.document import Document

# The href, text and rel as they stand in the page, and the element.
Written = tuple[str, str | None, str | None, str]

_SOURCE_ATTRIBUTES = {
    **dict.fromkeys(("frame", "iframe", "source", "track", "audio", "embed"), ("src",)),
    "video": ("src", "poster"),
    "object": ("data",),
    "input": ("src",),
    "image": ("href", "xlink:href"),
}
_ASSET_RELATIONS = frozenset(
    {"stylesheet", "icon", "apple-touch-icon", "mask-icon", "manifest", "preload", "modulepreload"}
)
_LINKED_RELATIONS = _ASSET_RELATIONS | {"next", "prev", "previous"}
_MOST_TEXT_READ = 1000
_DECORATION = ("presentation", "none")


def written_links(document: Document) -> list[Written]:
    found: list[Written] = [
        (href, a.text.strip()[:_MOST_TEXT_READ] or _label(a), a.attr("rel"), "a")
        for a in document.tree.select("a")
        if (href := a.attr("href")) is not None
    ]
    found += _other_links(document)
    return found


def role_of(element: str, rel: str | None) -> str:
    if element in ("area", "frame"):
        return "anchor"
    is_hint = element == "link" and _ASSET_RELATIONS.isdisjoint((rel or "").lower().split())
    return "hint" if is_hint else "asset"


def _label(anchor: Element) -> str:
    """What stands for the text of a link that has none."""
    picture = anchor.select_one("img[alt]")
    return (picture and picture.attr("alt")) or anchor.attr("aria-label") or ""


def _other_links(document: Document) -> Iterator[Written]:
    select = document.tree.select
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
    for name, attributes in _SOURCE_ATTRIBUTES.items():
        for tag in select(name):
            yield from ((url, None, None, name) for url in map(tag.attr, attributes) if url)
    for tag in document.scripts:
        if source := tag.attr("src"):
            yield source, None, None, "script"
    for tag in select("link"):
        href, rel = tag.attr("href"), tag.attr("rel") or ""
        if href and not _LINKED_RELATIONS.isdisjoint(rel.lower().split()):
            yield href, None, rel, "link"


def _alternative_text(image: Element) -> str | None:
    if (alt := image.attr("alt")) is not None:
        return alt
    is_decoration = image.attr("aria-hidden") == "true" or image.attr("role") in _DECORATION
    is_a_counter = {image.attr("width"), image.attr("height")} <= {"0", "1"}
    return "" if is_decoration or is_a_counter else image.attr("aria-label")


def _candidates(image: Element) -> list[Written]:
    if not image.attr("srcset"):
        return []
    return [
        (link.url, None, None, "srcset") for link in image.links() if link.attribute == "srcset"
    ]
