"""A page's schema.org data, held to the vocabulary and to Google's rich result requirements."""

from typing import NamedTuple

from meta_crawler.auditing.broken_blocks import broken_blocks
from meta_crawler.auditing.structured_data.nodes import Nodes, SchemaFault
from meta_crawler.auditing.structured_data.rich_results import check_rich_results
from meta_crawler.auditing.structured_data.templates import template_of
from meta_crawler.auditing.structured_data.vocabulary_checks import check_vocabulary
from meta_crawler.records.types import Record

__all__ = ["SchemaFault", "SharedVerdicts", "Validation", "validate", "validate_afresh"]

_MOST_TEMPLATES, _MOST_FAULTS_KEPT = 2000, 50
_MISSES_IN_VAIN, _SELDOM = 30, 10


class Validation(NamedTuple):
    faults: list[SchemaFault]
    # Each rich result that the page has markup for, and whether the markup is enough for it.
    rich_results: dict[str, bool]


class SharedVerdicts:
    """The pages of one template share a result, so leave it as it is."""

    def __init__(self) -> None:
        self._by_template: dict[int | None, Validation] = {}
        self._misses = 0

    def validate(self, record: Record) -> Validation:
        self._misses += 1
        # To tell a template costs a quarter of a validation, so it is done seldom while in vain.
        if self._misses > _MISSES_IN_VAIN and self._misses % _SELDOM:
            return validate_afresh(record)
        template = template_of(record)
        if known := self._by_template.get(template):
            self._misses = 0
            return known
        validation = validate_afresh(record)
        faults = validation.faults
        # A fault that quotes the page's own URL is no other page's.
        if template and len(faults) <= _MOST_FAULTS_KEPT and str(record["url"]) not in str(faults):
            if len(self._by_template) == _MOST_TEMPLATES:
                self._by_template.clear()
            self._by_template[template] = validation
        return validation


validate = SharedVerdicts().validate


def validate_afresh(record: Record) -> Validation:
    """A broken block is not judged, save that the rich results that it was meant for are lost."""
    broken = {block.kept_at for block in broken_blocks(record)} - {None}
    nodes = Nodes(record, skipped=broken)
    check_vocabulary(nodes)
    rich_results = check_rich_results(nodes)
    if broken:
        rich_results = dict.fromkeys(check_rich_results(Nodes(record)), False) | rich_results
    return Validation(nodes.faults, rich_results)
