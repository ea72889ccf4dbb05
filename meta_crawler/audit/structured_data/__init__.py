"""A page's schema.org data, held to the vocabulary and to Google's rich result requirements."""

from typing import NamedTuple

from meta_crawler.audit.structured_data.nodes import Nodes, SchemaFault
from meta_crawler.audit.structured_data.rich_results import check_rich_results
from meta_crawler.audit.structured_data.vocabulary_checks import check_vocabulary
from meta_crawler.records.types import Record

__all__ = ["SchemaFault", "Validation", "validate"]


class Validation(NamedTuple):
    faults: list[SchemaFault]
    # Each rich result that the page has markup for, and whether the markup is enough for it.
    rich_results: dict[str, bool]


def validate(record: Record) -> Validation:
    nodes = Nodes(record)
    check_vocabulary(nodes)
    rich_results = check_rich_results(nodes)
    return Validation(nodes.faults, rich_results)
