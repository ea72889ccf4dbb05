"""The rules, a file a topic. Importing a topic here is what switches its rules on."""

from meta_crawler.auditing.rules import (  # noqa: F401
    answers,
    assets,
    bots,
    canonicals,
    deploys,
    duplicates,
    families,
    hosts,
    hreflang,
    indexing,
    links,
    notes,
    own_content,
    page_text,
    redirects,
    sitemaps,
    social_images,
    social_tags,
    structured_data,
    traffic,
)
from meta_crawler.auditing.rules.registry import (
    RULES,
    SEVERITIES,
    TRAITS,
    Fault,
    Need,
    Rule,
    Severity,
)
from meta_crawler.auditing.rules.thresholds import Thresholds

__all__ = ["RULES", "SEVERITIES", "TRAITS", "Fault", "Need", "Rule", "Severity", "Thresholds"]
