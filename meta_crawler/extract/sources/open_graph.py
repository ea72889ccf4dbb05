"""The Open Graph protocol (https://ogp.me)."""

from itertools import filterfalse
from typing import Any

from meta_crawler.extract.document import Document
from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.sources.tag_fields import Clean, Rules, joined, many, one, read_fields
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.recordings import is_recording
from meta_crawler.records.types import Media

_FIELDS: Rules = {
    "title": one(Cleaner.text, "og:title"),
    "summary": one(Cleaner.prose, "og:description"),
    "language": one(Cleaner.language, "og:locale"),
    "keywords": many(
        Cleaner.keywords, "article:tag", "og:article:tag", "book:tag", "video:tag", "og:video:tag"
    ),
    "authors": many(
        Cleaner.names,
        *("article:author", "og:article:author", "article:author_name", "book:author", "og:author"),
    ),
    "published": one(
        Cleaner.date,
        *("article:published_time", "og:article:published_time", "og:published_time"),
        *("article:published", "og:pubdate", "book:release_date", "video:release_date"),
        "music:release_date",
    ),
    "modified": one(
        Cleaner.date,
        *("article:modified_time", "og:article:modified_time", "og:updated_time"),
        "article:modified",
    ),
    "site_name": one(Cleaner.text, "og:site_name"),
    "canonical": one(Cleaner.absolute_url, "og:url"),
    "type": one(Cleaner.text, "og:type"),
    "locale_alternates": many(Cleaner.texts, "og:locale:alternate"),
}
# Each kind of media: the list that holds it, and the field that its notes name.
_MEDIA = {"image": "images", "video": "videos", "audio": "audio"}
_MEDIA_DETAILS: dict[str, Clean] = {
    "type": Cleaner.text,
    "width": Cleaner.number,
    "height": Cleaner.number,
    "alt": lambda cleaner, written, field: cleaner.text(written, field) if written else None,
}
_MEDIA_URLS = frozenset({"", "url", "secure_url"})
_OBJECT_TYPES = frozenset({"article", "book", "profile", "music", "video", "product"})
# The properties that the protocol lets repeat are lists even when they do not.
_ARRAYS = frozenset({"author", "tag", "actor", "director", "writer", "musician", "song", "album"})
# Properties of the entry before them, such as music:song:track.
_STRUCTURED = frozenset({"actor", "song", "album"})
_STRUCTURED_PREFIXES = tuple(
    start + kind for kind in (*_MEDIA, *_OBJECT_TYPES, "price") for start in ("og:", "")
)
# A property that also fills a field is noted under that field's name, and so only once.
_FIELD_OF = {
    "published_time": "published",
    "release_date": "published",
    "modified_time": "modified",
    "tag": "keywords",
    "author": "authors",
}
_DATE_ENDINGS = ("_time", "_date")


def read(document: Document, cleaner: Cleaner) -> dict[str, Any]:
    found = read_fields(_FIELDS, document.meta, cleaner)
    found["author"] = joined(found.get("authors", ()))
    for name in ("locale", "determiner"):
        found[name] = next(filter(None, map(str.strip, document.meta.get(f"og:{name}", ()))), None)
    media: dict[str, list[tuple[str, str]]] = {}
    for name, written in document.meta_tags:
        if not name.startswith(_STRUCTURED_PREFIXES):
            continue
        prefix, _, rest = name.removeprefix("og:").partition(":")
        is_media = prefix in _MEDIA and name.startswith("og:")
        if is_media and (rest in _MEDIA_URLS or rest in _MEDIA_DETAILS):
            media.setdefault(prefix, []).append((rest, written))
        elif prefix in _OBJECT_TYPES and rest:
            _add_property(found.setdefault(prefix, {}), rest, written, prefix, cleaner)
        elif prefix == "price" and rest:
            _add_property(
                found.setdefault("product", {}), f"price:{rest}", written, "product", cleaner
            )
    for kind, tags in media.items():
        found[_MEDIA[kind]] = _media(tags[:MAX_VALUES], kind, cleaner)
    offered = (image["url"] for image in found.get("images", ()))
    found["image"] = next(filterfalse(is_recording, offered), None)
    return found


def _media(tags: list[tuple[str, str]], kind: str, cleaner: Cleaner) -> list[Media]:
    """Each root tag begins an entry, and the structured tags after it describe that entry."""
    entries: list[dict[str, str]] = [{}]
    for part, written in tags:
        entry = entries[-1]
        other_spelling = entry.get("url" if part == "" else "", written)
        if part in _MEDIA_URLS and (
            part in entry or (part != "secure_url" and other_spelling != written)
        ):
            entries.append(entry := {})
        entry.setdefault(part, written)
    clean_url = cleaner.absolute_url if kind == "image" else cleaner.url
    found = []
    for entry in entries:
        urls = {part: clean_url(entry[part], kind) for part in entry if part in _MEDIA_URLS}
        if url := urls.get("") or urls.get("url") or urls.get("secure_url"):
            details: Any = {
                name: clean(cleaner, entry[name], f"{kind}_{name}") if name in entry else None
                for name, clean in _MEDIA_DETAILS.items()
            }
            found.append({"url": url, "secure_url": urls.get("secure_url"), **details})
    return found  # type: ignore[return-value]


def _add_property(
    properties: dict[str, Any], name: str, written: str, kind: str, cleaner: Cleaner
) -> None:
    if not written.strip():
        return
    clean = cleaner.date if name.endswith(_DATE_ENDINGS) else cleaner.text
    # Elsewhere this word is a template's slip, but here it may be one of the protocol's booleans.
    is_boolean = written == "false" and name not in _FIELD_OF
    value = written if is_boolean else clean(written, _FIELD_OF.get(name, kind))
    if value is None:
        return
    head, _, detail = name.partition(":")
    if head in _STRUCTURED:
        entries = properties.setdefault(head, [])
        if detail in ("", "url", "id") or not entries:
            entries.append({})
        entries[-1]["url" if detail in ("", "id") else detail] = value
    elif name in _ARRAYS:
        properties.setdefault(name, []).append(value)
    else:
        properties.setdefault(name.replace(":", "_"), value)
