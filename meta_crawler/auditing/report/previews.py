"""What a search engine and the social networks would show for a page, faults and all."""

from typing import Any, NamedTuple

from rich.cells import set_cell_size

from meta_crawler.auditing.report.texts import readable
from meta_crawler.auditing.report.written import as_written, notes_on
from meta_crawler.auditing.rules.page_text import width_of
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.types import Record
from meta_crawler.terminal.messages import clipped

Preview = dict[str, Any]

_LAYOUTS = {"summary": "small", "app": "small", "summary_large_image": "large", "player": "large"}
_UNUSABLE_IMAGES = {
    "placeholder": "The image's URL is a placeholder",
    "invalid_url": "The image's URL is not valid",
    "relative_url": "The image's URL is relative, so it may not be loaded",
}
_LONGEST_IN_A_CARD = 200


class Tag(NamedTuple):
    """A tag, and where a record and its notes have it."""

    name: str
    source: str
    field: str
    # The key that lists only this tag's values, where `field` may come from Dublin Core too.
    every: str | None = None


class Shown(NamedTuple):
    tag: str | None = None
    text: str | None = None


_TITLE = Tag("<title>", "html_meta", "title", "titles")
_DESCRIPTION = Tag("meta description", "html_meta", "summary", "descriptions")
_H1 = Tag("<h1>", "html_meta", "h1", "h1")
_PAGE_TEXT = Tag("page text", "content", "summary")
_OG_TITLE = Tag("og:title", "open_graph", "title")
_OG_DESCRIPTION = Tag("og:description", "open_graph", "summary")
_OG_IMAGE = Tag("og:image", "open_graph", "image")
_X_TITLE = Tag("twitter:title", "twitter_card", "title")
_X_DESCRIPTION = Tag("twitter:description", "twitter_card", "summary")
_X_IMAGE = Tag("twitter:image", "twitter_card", "image")


def previews_of(record: Record, reason: str | None, thresholds: Thresholds) -> list[Preview]:
    """`reason` is why the page is not indexable."""
    address = readable(record["url"] or "").partition("://")[2].partition("?")[0]
    trail = [step for step in address.split("/") if step] or [""]
    return [
        _search_result(record, trail, reason, thresholds),
        _shared_link(record, trail[0]),
        _x_card(record, trail[0]),
    ]


def _search_result(
    record: Record, trail: list[str], reason: str | None, thresholds: Thresholds
) -> Preview:
    title = _first_shown(record, _TITLE, _H1, _OG_TITLE)
    summary = _first_shown(record, _DESCRIPTION, _PAGE_TEXT)
    wanted = (("title", title, _TITLE), ("description", summary, _DESCRIPTION))
    made_up = " or ".join(name for name, shown, tag in wanted if shown.tag != tag.name)
    caveat = made_up and f"The page declares no {made_up}, so a search engine makes its own."
    return {
        "name": "Search result",
        "layout": "search",
        "caveat": f"Not shown in search results: {reason}." if reason else caveat,
        "site": clipped(record["result"]["site_name"] or trail[0], _LONGEST_IN_A_CARD),
        "trail": " › ".join(trail),
        "icon": record["source"]["html_meta"]["favicon"],
        "title": _cut(title.text or "Untitled", thresholds.title_max),
        "summary": _cut(summary.text or "", thresholds.description_max),
        "tags": {"Title": title.tag, "Description": summary.tag},
    }


def _cut(text: str, most: int) -> str:
    """Cut exactly when the rule for its length finds it too long."""
    return f"{set_cell_size(text, most).rstrip()}…" if width_of(text) > most else text


def _shared_link(record: Record, host: str) -> Preview:
    title = _first_shown(record, _OG_TITLE, _TITLE)
    summary = _first_shown(record, _OG_DESCRIPTION, _DESCRIPTION)
    card = _card(record, host, title, summary, _OG_IMAGE)
    return card | {"name": "Shared link", "layout": "large"}


def _x_card(record: Record, host: str) -> Preview:
    title = _first_shown(record, _X_TITLE, _OG_TITLE)
    summary = _first_shown(record, _X_DESCRIPTION, _OG_DESCRIPTION)
    kind = (record["source"]["twitter_card"]["card"] or "summary").lower()
    lack = "twitter:card is unknown" if kind not in _LAYOUTS else not title.text and "no title"
    return _card(record, host, title, summary, _X_IMAGE, _OG_IMAGE) | {
        "name": "X (Twitter) card",
        "layout": _LAYOUTS.get(kind, "small"),
        "caveat": f"Shown as a plain link, without this card: {lack}." if lack else None,
    }


def _card(record: Record, host: str, title: Shown, summary: Shown, *images: Tag) -> Preview:
    tag, image, imageless = None, None, "No image"
    for candidate in images:
        url, notes = _value(record, candidate), notes_on(record, candidate.source, candidate.field)
        faults = [
            _UNUSABLE_IMAGES[code]
            for code, written in notes
            if code in _UNUSABLE_IMAGES and (not url or url.endswith(written.lstrip("./")))
        ]
        if url or faults:
            tag = candidate.name
            image, imageless = (None, faults[0]) if faults else (url, imageless)
            break
    return {
        "site": host,
        "title": clipped(title.text or "Untitled", _LONGEST_IN_A_CARD),
        "summary": clipped(summary.text or "", _LONGEST_IN_A_CARD),
        "image": image,
        "imageless": imageless,
        "tags": {"Title": title.tag, "Description": summary.tag, "Image": tag},
    }


def _first_shown(record: Record, *tags: Tag) -> Shown:
    for tag in tags:
        if written := as_written(record, tag.source, tag.field, _value(record, tag)):
            return Shown(tag.name, written.text)
    return Shown()


def _value(record: Record, tag: Tag) -> str | None:
    sources: Any = record["source"]
    values = sources[tag.source][tag.every] if tag.every else [sources[tag.source][tag.field]]
    return next(iter(values), None)
