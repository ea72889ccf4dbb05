"""What link elements and the Link header declare: canonical, translations, icons, feeds, media."""

import re
from typing import Any

from meta_crawler.extract.document import Document, Link
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.icons import sharpest_icon
from meta_crawler.extract.values.recordings import Recording, first_recordings, is_recording
from meta_crawler.extract.values.text import tidy
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Icon, TypedLink

# Best first. A mask icon is a one-colour stencil, so it is listed but is never the favicon.
_FAVICON_RELATIONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "fluid-icon")
_ICON_RELATIONS = frozenset({*_FAVICON_RELATIONS, "mask-icon"})
# The relations of which a page has one, and the key of each.
_SINGLE = {"manifest": "manifest", "amphtml": "amp", "image_src": "image"}
# The relations that lead to a recording, and the field that each stands for by itself.
_PLAYED = {"video_src": "video", "audio_src": "audio", "enclosure": None}
_RELATIONS = frozenset(
    {"canonical", "alternate", "feed", "sitemap", *_ICON_RELATIONS, *_SINGLE, *_PLAYED}
)
_LIST_OF_TYPE = {
    "application/rss+xml": "feeds",
    "application/atom+xml": "feeds",
    "application/feed+json": "feeds",
    "application/json+oembed": "oembed",
    "application/xml+oembed": "oembed",
    "text/xml+oembed": "oembed",
}
# Types that also serve for APIs and sitemaps, and are feeds only when the link says so.
_GENERAL_TYPES = frozenset(
    {"application/json", "application/rdf+xml", "application/xml", "text/xml"}
)
_SITEMAP_FILE = pattern(r"[/+.]xml\b|\.txt\b", re.IGNORECASE)
_SAYS_FEED = pattern(r"\b(?:feed|rss|atom)", re.IGNORECASE)
_COMMENTS = pattern(
    r"\b(?:comments?|kommentare?|commentaires|coment[aá]rios|commenti|reacties|komentarz\w+)\b",
    re.IGNORECASE,
)


def read(document: Document, cleaner: Cleaner) -> dict[str, Any]:
    lists: dict[str, list[Any]] = {
        name: [] for name in ("canonicals", "hreflang", "icons", "feeds", "sitemaps", "oembed")
    }
    single: dict[str, str | None] = {}
    recordings = []
    for link in document.links(_RELATIONS)[:MAX_VALUES]:
        media_type = link.attribute("type") or ""
        if link.rel in _SINGLE:
            key = _SINGLE[link.rel]
            single[key] = single.get(key) or cleaner.url(link.href, key)
        elif link.rel in _PLAYED or media_type.startswith(("video/", "audio/")):
            field = _PLAYED.get(link.rel)
            recordings.append(
                Recording(field, cleaner.url(link.href, field or "video"), media_type)
            )
        elif entry := _entry(link, media_type, cleaner):
            lists[entry[0]].append(entry[1])
    if is_recording(single.get("image") or ""):
        del single["image"]
    icon = sharpest_icon(lists["icons"])
    return {
        **lists,
        **single,
        **first_recordings(recordings),
        "icon": icon and icon["url"],
        "canonical": next(iter(lists["canonicals"]), None),
        "favicon": _favicon(lists["icons"]),
        "feed": _main_feed(lists["feeds"]),
    }


def _entry(link: Link, media_type: str, cleaner: Cleaner) -> tuple[str, Any] | None:
    """The list that a link belongs in, and its entry there."""
    kind = media_type.partition(";")[0].strip().lower() or None
    if link.rel == "canonical":
        url = cleaner.absolute_url(link.href, "canonical")
        return ("canonicals", url) if url else None
    if link.rel == "sitemap":
        # The relation is also used for a page that shows people the site's outline.
        is_for_robots = kind != "text/html" and _SITEMAP_FILE.search(f"{kind} {link.href}")
        url = cleaner.url(link.href, "sitemap") if is_for_robots else None
        return ("sitemaps", url) if url else None
    if link.rel in _ICON_RELATIONS:
        # An inline icon is sound markup but has no address to give.
        is_inline = link.href.startswith("data:")
        url = None if is_inline else cleaner.url(link.href, "favicon")
        icon = {"url": url, "rel": link.rel, "sizes": link.attribute("sizes") or None, "type": kind}
        return ("icons", icon) if url or is_inline else None
    name, title = _LIST_OF_TYPE.get(kind or ""), link.attribute("title") or ""
    if link.rel == "feed" or (kind in _GENERAL_TYPES and _SAYS_FEED.search(title)):
        name = "feeds"
    if name:
        url = cleaner.url(link.href, "feed" if name == "feeds" else name)
        typed = {"url": url, "type": kind, "title": tidy(title) or None}
        return (name, typed) if url else None
    language = link.attribute("hreflang")
    if language and (url := cleaner.absolute_url(link.href, "hreflang")):
        return "hreflang", {"language": language.strip(), "url": url}
    return None


def _favicon(icons: list[Icon]) -> str | None:
    ranked = (icon["url"] for rel in _FAVICON_RELATIONS for icon in icons if icon["rel"] == rel)
    return next(filter(None, ranked), None)


def _main_feed(feeds: list[TypedLink]) -> str | None:
    """The first feed that is not one of comments, if there is such a feed."""
    for feed in feeds[:-1]:
        if not _COMMENTS.search(f"{feed['title']} {feed['url']}"):
            return feed["url"]
    return feeds[-1]["url"] if feeds else None
