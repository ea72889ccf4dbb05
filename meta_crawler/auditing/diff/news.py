"""The causes of what changed, gravest first. Each change is told under one of them."""

from dataclasses import replace

from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.causes import causes_of
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.diff.page_news import EXPLAINED, FIXED, page_causes
from meta_crawler.auditing.diff.value_news import kind_causes, value_causes
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.rules import SEVERITIES, TRAITS

_FEWEST_IN_A_MIGRATION = 10

# The new findings that follow from what became of a URL, and the fixed ones that follow from that
# or from a changed value.
_TOLD_ELSEWHERE = """
    key IN (FROM lost) OR coalesce(other_key, '') IN (FROM lost)
    OR rule IN (FROM hiding_rules) AND (
        key IN (SELECT key FROM hidden) OR coalesce(other_key, '') IN (SELECT key FROM hidden)
        OR site_of(key) IN (FROM closed_sites)
    )
    OR rule IN ('link-redirects', 'canonical-redirects')
        AND (other_key IN (SELECT to_key FROM moved) OR value IN (SELECT url FROM gone))
    OR rule IN ('redirect-temporary', 'redirect-chain', 'sitemap-not-indexable')
        AND (key IN (SELECT key FROM moved) OR coalesce(subject, '') IN (SELECT url FROM moved))
    OR rule = 'noindex' AND rule IN (SELECT rule FROM rules WHERE is_notice)
        AND key IN (SELECT key FROM added WHERE NOT is_back)
    OR rule = 'broken-page' AND key IN (
        SELECT other_key FROM came WHERE rule IN (SELECT rule FROM rules WHERE of_link)
    )
    OR key IN (SELECT key FROM changes WHERE kind IN ('emptied', 'replaced'))
        AND starts_with(rule, 'content-')
"""
_FIXED_ELSEWHERE = """
    (key, coalesce(field, '')) IN (SELECT (key, unnest(fields)) FROM changes WHERE kind = 'changed')
    OR key IN (SELECT key FROM restored) AND rule IN (SELECT rule FROM rules WHERE of_answer)
    OR coalesce(other_key, '') IN (SELECT key FROM restored)
    OR rule IN (FROM hiding_rules) AND (
        key IN (SELECT key FROM shown) OR coalesce(other_key, '') IN (SELECT key FROM shown)
        OR site_of(key) IN (FROM opened_sites)
    )
"""


def causes_of_changes(diff: Comparison) -> list[Cause]:
    diff.run(f"CREATE VIEW other_host AS SELECT {bool(diff.hosts)}; {EXPLAINED}")
    lost = page_causes(diff, "hidden", "gone", "down")
    shown = page_causes(diff, f"{FIXED}shown")
    moved = page_causes(diff, "moved")
    # What reaches most of the site explains the rest, and comes first even if it is no fault.
    leading = shown if not lost and diff.value("SELECT EXISTS (FROM opened_sites)") else []
    if moved and moved[0].pages >= _FEWEST_IN_A_MIGRATION:
        moved = [replace(moved[0], severity="warning", examples=moved[0].examples[:1])]
        leading = moved if all(cause.pages < moved[0].pages for cause in lost) else leading
    causes = [
        *lost,
        *page_causes(diff, "faulty-moves"),
        *kind_causes(diff, "emptied", "error", "The text is gone"),
        *(c for each in TRAITS.values() for c in kind_causes(diff, each.field, "error", each.lost)),
        *kind_causes(diff, "replaced", "warning", "Most of the text is replaced or lost"),
        *_finding_causes(diff.new_findings, _TOLD_ELSEWHERE, "news"),
        *kind_causes(diff, "robots", "warning", "robots.txt changed"),
        *kind_causes(diff, "sitemap", "warning", "A sitemap lists nothing any more"),
        *value_causes(diff, "removed", "warning"),
        *page_causes(diff, "not-compared"),
        *kind_causes(diff, "redirect", "warning", "A redirect changed"),
        *moved,
        *value_causes(diff, "changed", "info"),
        *kind_causes(diff, "text", "info", "The text changed"),
        *page_causes(diff, "added", "not-reached"),
        *shown,
        *page_causes(diff, f"{FIXED}restored"),
        *(
            replace(cause, id=FIXED + cause.id, severity="info", fix=None)
            for cause in _finding_causes(diff.fixed_findings, _FIXED_ELSEWHERE, "good_news")
        ),
    ]
    return sorted(
        causes, key=lambda cause: (cause not in leading, SEVERITIES.index(cause.severity))
    )


def _finding_causes(findings: Findings, is_explained: str, name: str) -> list[Cause]:
    """Those that are not explained become the view `name`."""
    rest = findings.without(f"coalesce({is_explained}, false)", name)
    return causes_of(rest) if findings.counts and rest.counts else []
