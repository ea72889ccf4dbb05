"""The one table of rules, and the thresholds that users may change."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from meta_crawler.records.notes import NOTE_CODES

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Rule(NamedTuple):
    """`fix` may name a threshold in braces."""

    id: str
    severity: Severity
    title: str
    fix: str


class Fault(NamedTuple):
    """What one rule found on one page. `field` is a path such as "open_graph.image"."""

    rule: str
    field: str | None = None
    value: str | None = None
    detail: str | None = None


def _threshold(default: float, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True, slots=True)
class Thresholds:
    title_min: int = _threshold(30, "the fewest characters in a title")
    title_max: int = _threshold(60, "the most characters in a title")
    description_min: int = _threshold(70, "the fewest characters in a description")
    description_max: int = _threshold(155, "the most characters in a description")
    image_min_pixels: int = _threshold(200, "the least width and height of a social image")
    image_max_mb: float = _threshold(8, "the largest social image, in MB of 1,048,576 bytes")
    image_ratio_percent: float = _threshold(25, "how far a large card's image may be from 1.91:1")
    redirects_max: int = _threshold(1, "the most redirects on the way to a page")


# fmt: off
_TABLE = (
    Rule("broken-page", "error", "Broken page",
         "Restore the page, redirect it, or correct the link that leads to it."),
    Rule("unreadable-page", "warning", "Page is protected or could not be read",
         "If the page is meant for everyone, let crawlers read it."),
    Rule("redirect-chain", "warning", "Chain of redirects",
         "Link to the final URL, and redirect the first one straight to it."),
    Rule("noindex", "info", "Page is hidden from search engines",
         "Remove noindex from the robots tag or header if the page should be found."),
    Rule("sitemap-only", "info", "Only the sitemap knows the page",
         "Link to the page from the site, or take it out of the sitemap."),

    Rule("title-missing", "error", "No title",
         "Add a <title> that says what the page is about."),
    Rule("title-repeated", "warning", "Several titles on one page",
         "Keep one <title> and remove the others."),
    Rule("title-duplicate", "warning", "Same title on several pages",
         "Give each page a title of its own, or point the copies' canonical at the original."),
    Rule("title-short", "warning", "Short title",
         "Say more about the page: aim for {title_min} to {title_max} characters."),
    Rule("title-long", "warning", "Long title",
         "Shorten it to {title_max} characters, so that search results show all of it."),
    Rule("description-missing", "warning", "No description",
         'Add a <meta name="description"> that sums the page up.'),
    Rule("description-repeated", "warning", "Several descriptions on one page",
         'Keep one <meta name="description"> and remove the others.'),
    Rule("description-duplicate", "warning", "Same description on several pages",
         "Describe each page in words of its own."),
    Rule("description-short", "warning", "Short description",
         "Say more about the page: aim for {description_min} to {description_max} characters."),
    Rule("description-long", "warning", "Long description",
         "Shorten it to {description_max} characters, so that search results show all of it."),
    Rule("h1-missing", "warning", "No main heading",
         "Put the page's heading in an <h1>."),
    Rule("language-missing", "warning", "No language",
         'Name the language on the root element, as in <html lang="en">.'),
    Rule("favicon-missing", "info", "No favicon declared",
         'Add a <link rel="icon">, unless the site serves /favicon.ico.'),

    Rule("og-title-missing", "warning", "No Open Graph title",
         'Add a <meta property="og:title">, the headline of a shared link.'),
    Rule("og-type-missing", "warning", "No Open Graph type",
         'Add a <meta property="og:type">, usually "website" or "article".'),
    Rule("og-image-missing", "warning", "No Open Graph image",
         'Add a <meta property="og:image">; 1200×630 pixels suits most networks.'),
    Rule("og-url-missing", "warning", "No Open Graph URL",
         'Add a <meta property="og:url"> with the canonical URL.'),
    Rule("og-locale-malformed", "warning", "Malformed Open Graph locale",
         "Write it as language_TERRITORY, as in en_GB."),
    Rule("twitter-card-missing", "warning", "No Twitter card, nor Open Graph to fall back on",
         'Add a <meta name="twitter:card">, or both og:title and og:description.'),
    Rule("twitter-card-unknown", "error", "Unknown Twitter card",
         "Use summary, summary_large_image, player or app."),
    Rule("social-tags-need-scripts", "error", "Social tags exist only after rendering",
         "Put them in the HTML that the server sends: link-preview bots run no scripts."),

    Rule("image-relative", "error", "Social image has a relative URL",
         "Write the whole URL, beginning with https://."),
    Rule("image-broken", "error", "Broken social image",
         "Restore the image, or correct its URL."),
    Rule("image-not-image", "error", "Social image is not an image",
         "Point the tag at the JPEG, PNG or WebP file itself."),
    Rule("image-small", "warning", "Small social image",
         "Use an image of at least {image_min_pixels}×{image_min_pixels} pixels."),
    Rule("image-heavy", "warning", "Heavy social image",
         "Compress the image to under {image_max_mb:g} MB."),
    Rule("image-ratio", "warning", "Image does not fit a large card",
         "Crop it to about 1.91:1, such as 1200×630, or use the summary card."),

    Rule("canonical-several", "error", "Several different canonical URLs",
         "Keep one: search engines may ignore them all when they disagree."),
    Rule("canonical-relative", "warning", "Relative canonical URL",
         "Write the whole URL, beginning with https://."),
    Rule("canonical-broken", "error", "Canonical URL is broken",
         "Point it at a page that works."),
    Rule("canonical-redirects", "warning", "Canonical URL redirects",
         "Point it at the URL where the redirect ends."),
    Rule("canonical-noindex", "error", "Canonical URL is hidden from search engines",
         "Point it at a page that may be indexed, or remove that page's noindex."),
    Rule("hreflang-invalid", "error", "Bad hreflang code",
         "Use a language code and perhaps a region, as in de or en-GB, or x-default."),
    Rule("hreflang-no-self", "warning", "hreflang links leave out the page itself",
         "List the page itself among its language versions."),
    Rule("hreflang-no-return", "warning", "hreflang link is not returned",
         "Make each language version list all the others."),
    Rule("hreflang-broken", "error", "hreflang link is broken",
         "Point it at a page that works, or remove it."),

    # From a record's notes. Each id is the note's code.
    Rule("placeholder", "error", "Template placeholder in a tag",
         "Make the template fill the value in, or leave the tag out."),
    Rule("blank", "info", "Empty tag",
         "Give the tag a value, or remove it."),
    Rule("double-escaped", "warning", "Text is escaped twice",
         "Escape it once: people see &amp; where you meant &."),
    Rule("markup", "warning", "HTML tags in a description",
         "Strip the tags in the template: previews show them as they are written."),
    Rule("relative-url", "warning", "Relative URL where an absolute one is needed",
         "Write the whole URL, beginning with https://."),
    Rule("unresolvable-url", "info", "Relative URL on a page whose own URL is not known",
         "Read the page again, giving its URL."),
    Rule("invalid-url", "warning", "Invalid URL",
         "Write a whole http or https URL."),
    Rule("invalid-language", "warning", "Invalid language",
         "Use a language tag such as en or pt-BR."),
    Rule("invalid-date", "warning", "Invalid date",
         "Write it in ISO 8601, as in 2026-11-02T09:15:00+01:00."),
    Rule("invalid-number", "warning", "Invalid width or height",
         "Write a whole number of pixels, with no unit."),
    Rule("invalid-json-ld", "error", "Invalid JSON-LD",
         "Write the block with a JSON library: search engines skip what they cannot parse."),
    Rule("repaired-json-ld", "warning", "JSON-LD has a syntax slip",
         "Look for trailing commas, comments and raw line breaks in the block."),
    Rule("too-deep", "warning", "Microdata or RDFa nests too deeply",
         "Close each item's element, and do not let an item refer to itself."),
    Rule("extractor-failed", "info", "Part of the page could not be read",
         "Look at the tags of that source yourself: the audit says nothing about them."),
    Rule("other-note", "info", "Fault noted by a newer meta_crawler",
         "Upgrade meta_crawler to have it explained."),
)
# fmt: on


def rule_of_note(code: str) -> str:
    return code.replace("_", "-") if code in NOTE_CODES else "other-note"


RULES = {rule.id: rule for rule in _TABLE}
# A note that has no row above is still reported.
for _code, _meaning in NOTE_CODES.items():
    _id = rule_of_note(_code)
    RULES.setdefault(_id, Rule(_id, "warning", _meaning.rstrip("."), "Correct the value shown."))
