"""Open Graph and Twitter Card tags."""

import re
from collections.abc import Iterator

from meta_crawler.auditing.rules.registry import Fault, page_rule
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.auditing.wording import OPEN_GRAPH_TYPES
from meta_crawler.records.types import Record

_CARDS = ("summary", "summary_large_image", "player", "app")
_LOCALE = re.compile(r"[a-z]{2,3}_(?:[A-Z][a-z]{3}_)?(?:[A-Z]{2}|[0-9]{3})")
_SOCIAL_TAGS = ("og:", "twitter:", *(f"{kind}:" for kind in OPEN_GRAPH_TYPES))


@page_rule(
    "og-title-missing",
    "warning",
    "No Open Graph title",
    'Add a <meta property="og:title">, the headline of a shared link.',
    lacks="og:title",
)
def og_title_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["open_graph"]["title"]:
        yield Fault("open_graph.title")


@page_rule(
    "og-type-missing",
    "warning",
    "No Open Graph type",
    'Add a <meta property="og:type">, usually "website" or "article".',
    lacks="og:type",
)
def og_type_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["open_graph"]["type"]:
        yield Fault("open_graph.type")


@page_rule(
    "og-image-missing",
    "warning",
    "No Open Graph image",
    'Add a <meta property="og:image">; 1200×630 pixels suits most networks.',
    lacks="og:image",
)
def og_image_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["open_graph"]["image"]:
        yield Fault("open_graph.image")


@page_rule(
    "og-url-missing",
    "warning",
    "No Open Graph URL",
    'Add a <meta property="og:url"> with the canonical URL.',
    lacks="og:url",
)
def og_url_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    if not record["source"]["open_graph"]["canonical"]:
        yield Fault("open_graph.canonical")


@page_rule(
    "og-locale-malformed",
    "warning",
    "Malformed Open Graph locale",
    "Write it as language_TERRITORY, as in en_GB.",
)
def og_locale_malformed(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    graph = record["source"]["open_graph"]
    for locale in (graph["locale"], *graph["locale_alternates"]):
        if locale and not _LOCALE.fullmatch(locale):
            yield Fault("open_graph.locale", locale, subject=locale)


@page_rule(
    "twitter-card-missing",
    "warning",
    "No Twitter card, nor Open Graph to fall back on",
    'Add a <meta name="twitter:card">, or all of og:type, og:title and og:description.',
    lacks="twitter:card",
)
def twitter_card_missing(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    graph = record["source"]["open_graph"]
    has_fallback = graph["type"] and graph["title"] and graph["summary"]
    if not (record["source"]["twitter_card"]["card"] or has_fallback):
        yield Fault("twitter_card.card")


@page_rule(
    "twitter-card-unknown",
    "error",
    "Unknown Twitter card",
    "Use summary, summary_large_image, player or app.",
)
def twitter_card_unknown(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    card = record["source"]["twitter_card"]["card"]
    if card and card.lower() not in _CARDS:
        yield Fault("twitter_card.card", card)


@page_rule(
    "social-tags-need-scripts",
    "error",
    "Social tags exist only after rendering",
    "Put them in the HTML that the server sends: link-preview bots run no scripts.",
)
def social_tags_need_scripts(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    added = record["rendered"]["added"] if record["rendered"] else ()
    if added and (tags := [tag for tag in added if tag.startswith(_SOCIAL_TAGS)]):
        yield Fault(value=", ".join(tags))
