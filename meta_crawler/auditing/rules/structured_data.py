"""schema.org data, against the vocabulary and Google's requirements for rich results."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TYPE_CHECKING

from meta_crawler.auditing.broken_blocks import INVALID, REPAIRED, broken_blocks
from meta_crawler.auditing.rules.registry import Fault, Severity, once_a_page, page_rule, trait
from meta_crawler.auditing.rules.thresholds import Thresholds
from meta_crawler.records.types import Record

if TYPE_CHECKING:
    from meta_crawler.auditing.structured_data import Validation

# fmt: off
_RULES: tuple[tuple[str, Severity, str, str], ...] = (
    ("schema-unknown-type", "error", "Structured data of an unknown type",
     "Use a type that schema.org defines, spelt as it spells it. Search engines ignore others."),
    ("schema-unknown-property", "warning", "Structured data has an unknown property",
     "Use a property that schema.org defines for the type, spelt as it spells it."),
    ("schema-bad-value", "warning", "Structured data has a bad value",
     "Write the value in the form that schema.org gives for the property."),
    ("rich-result-required", "error", "A rich result lacks what Google requires",
     "Add or correct the property. Until then Google shows no rich result for the item."),
    ("rich-result-recommended", "info", "A rich result lacks what Google recommends",
     "Add the properties that apply, for a fuller result."),
)
_SYNTAX_RULES: tuple[tuple[str, Severity, str, str], ...] = (
    (INVALID, "error", "Invalid JSON-LD",
     "Correct the block at the place that is named. Until then Google skips all of it."),
    (REPAIRED, "error", "JSON-LD has a syntax error",
     "Correct the block at the place that is named. The record repairs it, but Google skips it."),
)
# fmt: on
# Which blocks count rests on this, and it is known only since schema 3.
_READS = "schema_org.json_ld_errors"
_CHARACTERS_AROUND = 40


@once_a_page
def validation_of(record: Record) -> "Validation | None":
    """None for a page with no structured data, so that a site with none loads no tables."""
    found = record["source"]["schema_org"]
    if not (found["json_ld"] or found["microdata"] or found["rdfa"]):
        return None
    return _validator()(record)


@cache
def _validator() -> "Callable[[Record], Validation]":
    from meta_crawler.auditing.structured_data import validate

    return validate


def _faults(rule: str, record: Record, thresholds: Thresholds) -> Iterable[Fault]:
    if not (validation := validation_of(record)):
        return ()
    return [
        Fault(
            f"schema_org.{each.location[0]}", each.value, f"{each.path}: {each.message}", each.path
        )
        for each in validation.faults
        if each.rule == rule
    ]


def _syntax_faults(rule: str, record: Record, thresholds: Thresholds) -> Iterable[Fault]:
    blocks = (block for block in broken_blocks(record) if block.rule == rule)
    for earlier, block in enumerate(blocks):
        before, after = (re.sub(r"\s+", " ", text) for text in (block.before, block.after))
        if len(before) > _CHARACTERS_AROUND:
            before = "…" + re.sub(r"^\S{0,12} ", "", before[-_CHARACTERS_AROUND:])
        around = (before + after[:_CHARACTERS_AROUND]).strip()
        # Not by the block's number, which changes when a sound one is put before it.
        subject = str(earlier) if earlier else None
        detail = block.place and f"{block.place}: {block.advice}"
        yield Fault("schema_org.json_ld", around or block.advice, detail, subject)


for _rule in _RULES:
    page_rule(*_rule, reads=_READS, any_page=True)(partial(_faults, _rule[0]))
for _rule in _SYNTAX_RULES:
    page_rule(*_rule, reads=_READS, any_page=True)(partial(_syntax_faults, _rule[0]))


@trait("rich_results", lost="No longer eligible for a rich result", reads=_READS)
def eligible_rich_results(record: Record) -> Iterable[str]:
    validation = validation_of(record)
    return (
        [name for name, is_met in validation.rich_results.items() if is_met] if validation else ()
    )
