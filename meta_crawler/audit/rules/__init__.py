"""The rules, a file a topic. Importing a topic here is what switches its rules on."""

from meta_crawler.audit.rules import (  # noqa: F401
    across_pages,
    canonicals,
    hreflang,
    indexing,
    notes,
    page_text,
    social_images,
    social_tags,
    structured_data,
)
from meta_crawler.audit.rules.registry import RULES, SEVERITIES, TRAITS, Fault, Rule, Severity
from meta_crawler.audit.rules.thresholds import Thresholds

__all__ = ["RULES", "SEVERITIES", "TRAITS", "Fault", "Rule", "Severity", "Thresholds"]
