"""The faults that reading a page repairs or skips. The codes are stable."""

NOTE_CODES = {
    "blank": "A tag is present but empty.",
    "placeholder": "A value is a template's leftover, such as {{ title }} or undefined.",
    "double_escaped": "Text was HTML-escaped twice, and was unescaped once more.",
    "markup": "A description held HTML tags, which were removed.",
    "relative_url": "A social or canonical URL was relative, and was resolved against the page.",
    "unresolvable_url": "A relative URL was skipped because the page's own URL is not known.",
    "invalid_url": "A value that should be an http(s) URL is not one.",
    "invalid_language": "A language or locale is not a valid tag.",
    "no_language": "A language tag such as zxx or mul is valid, but names no one language.",
    "invalid_date": "A date could not be read, or is not plausible.",
    "invalid_number": "A width or height is not a whole number.",
    "repaired_json_ld": "A JSON-LD block is not valid JSON, but could be repaired.",
    "invalid_json_ld": "A JSON-LD block is not valid JSON, and was skipped.",
    "selector_missed": "`text_from` matches nothing here, so the text was found in the usual way.",
    "too_deep": "Microdata or RDFa nests too deeply or in a circle, and was skipped.",
    "empty_shell": "The page has scripts, and next to nothing to read until they have run.",
    "extractor_failed": "One source could not be read; the others were.",
    "partial_page": "A preview is of the start of a page that is too large, or stopped coming.",
    "follow_up_failed": "A preview is without the oEmbed, manifest or favicon that `field` names.",
}
