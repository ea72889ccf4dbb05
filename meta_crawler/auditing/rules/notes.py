"""The faults that were noted when the page was read. Most rules' ids are the note's code."""

from collections.abc import Iterable
from functools import partial

from meta_crawler.auditing.rules.hreflang import hreflang_invalid
from meta_crawler.auditing.rules.registry import (
    Fault,
    RuleDetails,
    Severity,
    once_a_page,
    page_rule,
)
from meta_crawler.auditing.rules.social_tags import og_locale_malformed
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.auditing.wording import OPEN_GRAPH_TYPES
from meta_crawler.records.types import Note, Record

# fmt: off
_ROWS: tuple[tuple[str, Severity, str, str], ...] = (
    ("image-relative", "error", "Social image has a relative URL",
     "Write the whole URL, beginning with https://."),
    ("canonical-relative", "warning", "Relative canonical URL",
     "Write the whole URL, beginning with https://."),
    ("relative-url", "warning", "Relative URL where an absolute one is needed",
     "Write the whole URL, beginning with https://."),
    ("unresolvable-url", "info", "Relative URL on a page whose own URL is not known",
     "Read the page again with its URL, as in audit page.html --url URL."),
    ("invalid-url", "warning", "Invalid URL",
     "Write a whole http or https URL."),
    ("placeholder", "error", "Template placeholder in a tag",
     "Make the template fill the value in, or leave the tag out."),
    ("blank", "info", "Empty tag",
     "Give the tag a value, or remove it."),
    ("double-escaped", "warning", "Text is escaped twice",
     "Escape it once: people see &amp; where you meant &."),
    ("markup", "warning", "HTML tags in a description",
     "Strip the tags in the template: previews show them as they are written."),
    ("invalid-language", "warning", "Invalid language",
     "Use a language tag such as en or pt-BR."),
    ("invalid-date", "warning", "Invalid or implausible date",
     "Write the real date in ISO 8601, as in 2026-11-02T09:15:00+01:00."),
    ("invalid-number", "warning", "Invalid width or height",
     "Write a whole number of pixels, with no unit."),
    ("too-deep", "warning", "Microdata or RDFa nests too deeply",
     "Close each item's element, and do not let an item refer to itself."),
    ("extractor-failed", "info", "Part of the page could not be read",
     "Check the tags that are named yourself: the audit says nothing about them."),
    ("partial-page", "warning", "Only the start of the page could be read",
     "Make the page smaller or quicker, and keep its tags near the top of the <head>."),
    ("follow-up-failed", "warning", "The page's oEmbed, manifest or favicon could not be read",
     "Restore the file, or correct the <link> that names it."),
    ("empty-shell", "warning", "Page is empty until its scripts have run",
     "Render it on the server, since many robots run no scripts. --render audits what they add."),
    ("selector-missed", "info", "The selector for the main text matches nothing",
     "Correct text_from, or let the text be found in the usual way on these pages."),
    ("other-note", "info", "Fault noted by a newer meta_crawler",
     "Upgrade meta_crawler to have it explained."),
)
# fmt: on
_DETAILS: dict[str, RuleDetails] = {
    # A value that cannot be used counts as missing.
    **{
        rule: {"explains": ("*-missing",), "explains_only_its_field": True}
        for rule in ("blank", "placeholder", "invalid-url", "invalid-language")
    },
    "canonical-relative": {"any_page": True},
    "extractor-failed": {"any_page": True},
    "partial-page": {"any_page": True},
    "other-note": {"any_page": True},
    "empty-shell": {
        "reads": "notes.empty_shell",
        "cost": "hides",
        "explains": ("*-missing", "*-duplicate", "*-short", "content-*", "family-indexable"),
    },
}
_RULE_OF_CODE = {rule.replace("-", "_"): rule for rule, *_ in _ROWS}
# The first is no fault, and structured_data.py tells of the others.
_NOT_TOLD_HERE = ("no_language", "invalid_json_ld", "repaired_json_ld")


@once_a_page
def _faults_by_rule(record: Record) -> dict[str, list[Fault]]:
    faults: dict[str, list[Fault]] = {}
    for note in record["notes"]:
        if note["code"] not in _NOT_TOLD_HERE and not _is_said_elsewhere(note, record):
            rule = _rule_of(note)
            field = ".".join(filter(None, (note["source"], note["field"]))) or None
            code = note["code"] if rule == "other-note" else None
            faults.setdefault(rule, []).append(Fault(field, note["value"], code, subject=code))
    return faults


def _rule_of(note: Note) -> str:
    code, source, name = note["code"], note["source"], note["field"] or ""
    if code == "relative_url":
        if source in ("open_graph", "twitter_card") and "image" in name:
            return "image-relative"
        if source == "html_meta" and "canonical" in name:
            return "canonical-relative"
    return _RULE_OF_CODE.get(code, "other-note")


def _is_said_elsewhere(note: Note, record: Record) -> bool:
    if note["code"] == "invalid_language":
        checks = og_locale_malformed, hreflang_invalid
        faults = (fault for check in checks for fault in check(record, Thresholds()))
        return any(fault.value == note["value"] for fault in faults)
    # A tag such as article:published_time is read twice: for its field, and for its object.
    return note["field"] in OPEN_GRAPH_TYPES and any(
        other["field"] not in OPEN_GRAPH_TYPES and other | {"field": note["field"]} == note
        for other in record["notes"]
    )


def _noted(rule: str, record: Record, thresholds: Thresholds) -> Iterable[Fault]:
    return _faults_by_rule(record).get(rule, ())


for _row in _ROWS:
    _details = RuleDetails(reads="notes") | _DETAILS.get(_row[0], {})
    page_rule(*_row, **_details)(partial(_noted, _row[0]))
