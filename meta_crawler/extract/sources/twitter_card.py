"""Twitter Cards: summary, summary_large_image, player and app."""

import re
from typing import Any

from meta_crawler.extract.document import Document
from meta_crawler.extract.sources.tag_fields import Rules, one, picture, read_fields, without_empty
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.names import names_in
from meta_crawler.extract.values.recordings import Recording, first_recordings
from meta_crawler.patterns import pattern

_FIELDS: Rules = {
    "title": one(Cleaner.text, "twitter:title", "twitter:text:title"),
    "summary": one(Cleaner.prose, "twitter:description"),
    "image": picture(
        Cleaner.absolute_url,
        *("twitter:image", "twitter:image:src", "twitter:image:url", "twitter:image0"),
    ),
    "canonical": one(Cleaner.url, "twitter:url"),
    "site": one(Cleaner.text, "twitter:site"),
    "site_id": one(Cleaner.text, "twitter:site:id"),
    "creator": one(Cleaner.text, "twitter:creator"),
    "creator_id": one(Cleaner.text, "twitter:creator:id"),
    "image_alt": one(Cleaner.text, "twitter:image:alt"),
}
_CARD = one(Cleaner.text, "twitter:card")
_PLAYER: Rules = {
    "url": one(Cleaner.url, "twitter:player"),
    "width": one(Cleaner.number, "twitter:player:width"),
    "height": one(Cleaner.number, "twitter:player:height"),
    "stream": one(Cleaner.url, "twitter:player:stream"),
    "stream_content_type": one(Cleaner.text, "twitter:player:stream:content_type"),
}
# An app's URL has a scheme of its own, so it is kept as text.
_APP_STORES: dict[str, Rules] = {
    store: {
        part: one(Cleaner.text, f"twitter:app:{part}:{store}") for part in ("name", "id", "url")
    }
    for store in ("iphone", "ipad", "googleplay")
}
_APP_COUNTRY = one(Cleaner.text, "twitter:app:country")
_APP_TAGS = frozenset(
    tag for rules in _APP_STORES.values() for rule in rules.values() for tag in rule.tags
)
_HANDLE = pattern(r"@\w[\w .-]*")
# The label beside a name in twitter:label1 and twitter:data1.
_WRITTEN_BY = pattern(
    r"written by|author|verfasst von|geschrieben von|écrit par|escrito por|scritto da"
    r"|geschreven door|napisane przez",
    re.IGNORECASE,
)


def read(document: Document, cleaner: Cleaner) -> dict[str, Any]:
    meta = document.meta
    found = read_fields(_FIELDS, meta, cleaner)
    # Of this tag alone, X takes the last.
    found["card"] = _CARD.read(lambda tag: meta.get(tag, [])[::-1], cleaner, "card")
    creator = found.get("creator")
    if creator and (_HANDLE.fullmatch(creator) or names_in(creator)):
        found["author"] = creator
    for number in "12":
        if (label := meta.get(f"twitter:label{number}")) and _WRITTEN_BY.match(label[0]):
            found["authors"] = cleaner.names(meta.get(f"twitter:data{number}", ()), "authors")
    if "twitter:player" in meta or "twitter:player:stream" in meta:
        found["player"] = player = without_empty(
            {name: rule.read(meta.get, cleaner, "player") for name, rule in _PLAYER.items()}
        )
        stream = Recording("video", player.get("stream"), player.get("stream_content_type"))
        found |= first_recordings([stream, Recording(None, player.get("url"))])
    if not _APP_TAGS.isdisjoint(meta):
        stores = {
            store: without_empty(
                {name: rule.read(meta.get, cleaner, "app") for name, rule in rules.items()}
            )
            or None
            for store, rules in _APP_STORES.items()
        }
        found["app"] = without_empty(
            stores | {"country": _APP_COUNTRY.read(meta.get, cleaner, "app")}
        )
    return found
