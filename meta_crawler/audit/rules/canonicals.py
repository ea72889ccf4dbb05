"""Canonical URLs."""

from collections.abc import Iterator

from meta_crawler.audit.rules.registry import Fault, page_rule
from meta_crawler.audit.rules.thresholds import Thresholds
from meta_crawler.records.types import Record

_FIELD = "html_meta.canonical"


@page_rule(
    "canonical-several",
    "error",
    "Several different canonical URLs",
    "Keep one: search engines may ignore them all when they disagree.",
)
def canonical_several(record: Record, thresholds: Thresholds) -> Iterator[Fault]:
    canonicals = record["source"]["html_meta"]["canonicals"]
    if len(canonicals) > 1 and len(distinct := dict.fromkeys(canonicals)) > 1:
        yield Fault(_FIELD, ", ".join(distinct))
