"""A page's schema.org data, held to the vocabulary and to Google's rich result requirements."""

from typing import NamedTuple

from meta_crawler.audit.structured_data.nodes import Nodes, SchemaFault
from meta_crawler.audit.structured_data.rich_results import check_rich_results
from meta_crawler.audit.structured_data.templates import template_of
from meta_crawler.audit.structured_data.vocabulary_checks import check_vocabulary
from meta_crawler.records.types import Record

__all__ = ["SchemaFault", "Validation", "validate", "validate_afresh"]


class Validation(NamedTuple):
    faults: list[SchemaFault]
    # Each rich result that the page has markup for, and whether the markup is enough for it.
    rich_results: dict[str, bool]


_BY_TEMPLATE: dict[int | None, Validation] = {}
_MOST_TEMPLATES, _MOST_FAULTS_KEPT = 2000, 50


def validate(record: Record) -> Validation:
    """The pages of one template share a result, so leave it as it is."""
    template = template_of(record)
    if known := _BY_TEMPLATE.get(template):
        return known
    validation = validate_afresh(record)
    if template is not None and len(validation.faults) <= _MOST_FAULTS_KEPT:
        if len(_BY_TEMPLATE) == _MOST_TEMPLATES:
            _BY_TEMPLATE.clear()
        # A fault that quotes the page's own URL is no other page's.
        if str(record["url"]) not in str(validation.faults):
            _BY_TEMPLATE[template] = validation
    return validation


def validate_afresh(record: Record) -> Validation:
    nodes = Nodes(record)
    check_vocabulary(nodes)
    rich_results = check_rich_results(nodes)
    return Validation(nodes.faults, rich_results)
