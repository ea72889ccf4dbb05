"""The rules that one record is enough for. They read each source's own values, never the merge."""

import re
from collections.abc import Iterator
from http import HTTPStatus

from rich.cells import cell_len

from meta_crawler.audit.language_codes import is_hreflang
from meta_crawler.audit.rules import Fault, Thresholds, rule_of_note
from meta_crawler.audit.wording import OPEN_GRAPH_TYPES
from meta_crawler.records.types import CheckedImage, HtmlMeta, Note, OpenGraph, Record, Sources
from meta_crawler.terminal.messages import counted

_CARDS = ("summary", "summary_large_image", "player", "app")
_LOCALE = re.compile(r"[a-z]{2,3}_(?:[A-Z][a-z]{3}_)?(?:[A-Z]{2}|[0-9]{3})")
_SOCIAL_SOURCES = ("open_graph", "twitter_card")
_SOCIAL_TAGS = ("og:", "twitter:", *(f"{kind}:" for kind in OPEN_GRAPH_TYPES))
_LANGUAGE_RULES = ("og-locale-malformed", "hreflang-invalid")
_LARGE_CARD_RATIO = 1.91
_MEGABYTE = 1 << 20
# A real image of these types shows its dimensions, unless they lie beyond the part that was read.
_MEASURED_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_SURELY_READ_BYTES = 256 * 1024
# The page may be fine: it is the crawler that was turned away.
_TURNED_AWAY = (401, 403, 407, 429)


def page_faults(record: Record, thresholds: Thresholds) -> list[Fault]:
    if record["error"] is not None:
        return []
    sources = record["source"]
    faults = list(_html(sources["html_meta"], thresholds))
    faults += _open_graph(sources["open_graph"])
    faults += _twitter_card(sources)
    for image in record["images"]:
        faults += _image(image, sources, thresholds)
    if rendered := record["rendered"]:
        tags = [tag for tag in rendered["added"] if tag.startswith(_SOCIAL_TAGS)]
        if tags:
            faults.append(Fault("social-tags-need-scripts", value=", ".join(tags)))
    return _with_notes(faults, record["notes"]) if record["notes"] else faults


def is_broken(record: Record) -> bool:
    status = record["status"] or 0
    return record["error"] is not None and status not in _TURNED_AWAY and not 200 <= status < 300


def is_noindex(html: HtmlMeta) -> bool:
    return "noindex" in html["robots"] or "none" in html["robots"]


def check_route(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    """What went wrong on the way to the page."""
    if record["error"] is not None:
        rule = "broken-page" if is_broken(record) else "unreadable-page"
        yield Fault(rule, value=record["error"], detail=_led_from(record))
    elif record["found_by"] == "sitemap":
        yield Fault("sitemap-only", detail=_led_from(record))
    if len(hops := record["redirects"]) > thresholds.redirects_max:
        chain = " → ".join([*hops, record["url"] or ""])
        yield Fault("redirect-chain", value=chain, detail=_led_from(record))


def _led_from(record: Record) -> str | None:
    how = "listed in" if record["found_by"] == "sitemap" else "linked from"
    return f"{how} {record['referrer']}" if record["referrer"] else None


def _html(html: HtmlMeta, thresholds: Thresholds) -> Iterator[Fault]:
    # The lists hold the tags themselves, whereas "title" and "summary" may come from Dublin Core.
    bounds = thresholds.title_min, thresholds.title_max
    yield from _text("title", "html_meta.title", html["titles"], bounds)
    bounds = thresholds.description_min, thresholds.description_max
    yield from _text("description", "html_meta.summary", html["descriptions"], bounds)
    if not html["h1"]:
        yield Fault("h1-missing", "html_meta.h1")
    if not html["language"]:
        yield Fault("language-missing", "html_meta.language")
    if not html["favicon"] and all(icon["url"] for icon in html["icons"]):
        yield Fault("favicon-missing", "html_meta.favicon")
    if is_noindex(html):
        yield Fault("noindex", "html_meta.robots", ", ".join(html["robots"]))
    if len(canonicals := dict.fromkeys(html["canonicals"])) > 1:
        yield Fault("canonical-several", "html_meta.canonical", ", ".join(canonicals))
    for link in html["hreflang"]:
        if not is_hreflang(link["language"]):
            target = f"for {link['url']}"
            yield Fault("hreflang-invalid", "html_meta.hreflang", link["language"], target)


def _text(
    name: str, field: str, occurrences: list[str], bounds: tuple[int, int]
) -> Iterator[Fault]:
    if len(occurrences) > 1:
        quoted = ", ".join(f"“{occurrence}”" for occurrence in occurrences)
        yield Fault(f"{name}-repeated", field, quoted)
    if not occurrences:
        yield Fault(f"{name}-missing", field)
        return
    text = occurrences[0]
    # Search results cut by width, so a Chinese or Japanese character counts as two.
    width = len(text) if text.isascii() else cell_len(text)
    if not bounds[0] <= width <= bounds[1]:
        length = counted(len(text), "character")
        detail = length if width == len(text) else f"{length}, as wide as {width:,}"
        yield Fault(f"{name}-{'short' if width < bounds[0] else 'long'}", field, text, detail)


def _open_graph(graph: OpenGraph) -> Iterator[Fault]:
    if not graph["title"]:
        yield Fault("og-title-missing", "open_graph.title")
    if not graph["type"]:
        yield Fault("og-type-missing", "open_graph.type")
    if not graph["image"]:
        yield Fault("og-image-missing", "open_graph.image")
    if not graph["canonical"]:
        yield Fault("og-url-missing", "open_graph.canonical")
    for locale in (graph["locale"], *graph["locale_alternates"]):
        if locale and not _LOCALE.fullmatch(locale):
            yield Fault("og-locale-malformed", "open_graph.locale", locale)


def _twitter_card(sources: Sources) -> Iterator[Fault]:
    card, graph = sources["twitter_card"]["card"], sources["open_graph"]
    if card:
        if card.lower() not in _CARDS:
            yield Fault("twitter-card-unknown", "twitter_card.card", card)
    elif not (graph["title"] and graph["summary"]):
        yield Fault("twitter-card-missing", "twitter_card.card")


def _image(image: CheckedImage, sources: Sources, thresholds: Thresholds) -> Iterator[Fault]:
    if not image["checked"] or image["status"] == HTTPStatus.TOO_MANY_REQUESTS:
        return
    url, status, width, height = image["url"], image["status"], image["width"], image["height"]
    if status is None or status >= 300:
        yield Fault("image-broken", value=url, detail=image["error"] or f"HTTP {status}")
        return
    if (size := (image["bytes"] or 0) / _MEGABYTE) > thresholds.image_max_mb:
        yield Fault("image-heavy", value=url, detail=f"{size:.1f} MB")
    if not (width and height):
        if not (image["type"] or "").startswith("image/"):
            yield Fault("image-not-image", value=url, detail=image["type"] or image["error"])
        elif image["error"]:
            yield Fault("image-broken", value=url, detail=image["error"])
        elif image["type"] in _MEASURED_TYPES and (image["bytes"] or 0) < _SURELY_READ_BYTES:
            yield Fault("image-not-image", value=url, detail=f"only labelled {image['type']}")
    elif min(width, height) < thresholds.image_min_pixels:
        yield Fault("image-small", value=url, detail=f"{width}×{height} pixels")
    elif abs(
        width / height / _LARGE_CARD_RATIO - 1
    ) * 100 > thresholds.image_ratio_percent and url == _large_card_image(sources):
        yield Fault("image-ratio", value=url, detail=f"{width}×{height}, or {width / height:.2f}:1")


def _large_card_image(sources: Sources) -> str | None:
    twitter = sources["twitter_card"]
    if (twitter["card"] or "").lower() != "summary_large_image":
        return None
    return twitter["image"] or sources["open_graph"]["image"]


def _with_notes(faults: list[Fault], notes: list[Note]) -> list[Fault]:
    # A source that could not be read looks empty, which says nothing about the page.
    unread = {note["source"] for note in notes if note["code"] == "extractor_failed"}
    if unread:
        faults = [fault for fault in faults if (fault.field or "").partition(".")[0] not in unread]
    noted = (_noted(note) for note in notes if not _is_said_elsewhere(note, notes, faults))
    return list(dict.fromkeys([*faults, *noted]))


def _is_said_elsewhere(note: Note, notes: list[Note], faults: list[Fault]) -> bool:
    if note["code"] == "invalid_language":
        return any(f.rule in _LANGUAGE_RULES and f.value == note["value"] for f in faults)
    # A tag such as article:published_time is read twice: for its field, and for its object.
    return note["field"] in OPEN_GRAPH_TYPES and any(
        other["field"] not in OPEN_GRAPH_TYPES and other | {"field": note["field"]} == note
        for other in notes
    )


def _noted(note: Note) -> Fault:
    code, source, name = note["code"], note["source"], note["field"] or ""
    rule = rule_of_note(code)
    if code == "relative_url":
        if source in _SOCIAL_SOURCES and "image" in name:
            rule = "image-relative"
        elif source == "html_meta" and "canonical" in name:
            rule = "canonical-relative"
    field = ".".join(filter(None, (source, name))) or None
    return Fault(rule, field, note["value"], code if rule == "other-note" else None)
