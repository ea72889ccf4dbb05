"""Everything that the report says, as the templates and the scripts need it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.diff.sections import diff_sections, diff_summary
from meta_crawler.auditing.report import overview
from meta_crawler.auditing.report.blocks import PAGES_PER_BLOCK, add_while_room, packed
from meta_crawler.auditing.report.details import Details
from meta_crawler.auditing.report.filters import Filter, Filters
from meta_crawler.auditing.report.folds import Fold, entries_of
from meta_crawler.auditing.report.links import Links
from meta_crawler.auditing.report.listing import MOST_URLS, choose_listed, listed_rows
from meta_crawler.auditing.report.pictures import carried
from meta_crawler.auditing.report.site_parts import SiteParts
from meta_crawler.auditing.report.texts import readable
from meta_crawler.auditing.sections import audit_sections
from meta_crawler.auditing.trend import trend
from meta_crawler.net.urls import origin_of
from meta_crawler.terminal.messages import counted

_MOST_SITES_NAMED = 3


def contents_of(assessment: Assessment, comparison: Comparison | None) -> dict[str, Any]:
    audit, pictures = assessment.audit, assessment.pictures
    findings = [Fold(section, is_change=False) for section in audit_sections(assessment.counting)]
    sections = diff_sections(comparison) if comparison else []
    changes = [Fold(section, is_change=True) for section in sections]
    origins = list(
        dict.fromkeys(origin_of(url) if "://" in url else None for url in audit.snapshot.starts)
    )
    origin = origins[0] if len(origins) == 1 else None

    filters = Filters()
    choose_listed(audit, assessment.causes.table, _mentioned(changes, findings))
    rows = listed_rows(audit, filters, origin)
    links = Links(audit, origin)
    outlinks = links.outlink_counts()
    for url_id, row in rows.items():
        row |= {"outlinks": outlinks.get(url_id), "hops": links.hops_from(url_id)}
    entries = entries_of(changes + findings, rows.values(), filters)
    details = Details(audit, rows, filters)
    site_parts = SiteParts(audit, assessment.causes, rows, filters, origin)

    # The table's columns that only some audits have, by their key in a row.
    measures = {"score": "Score"} if audit.facts.has_links else {}
    measures |= {"clicks": f"{audit.traffic_unit.title()}s"} if audit.traffic_unit else {}
    site = {
        "pages": list(rows.values()),
        "targets": links.targets(),
        "filters": list(filters),
        "filterFacts": {id: (each.label, each.total) for id, each in filters.items()},
        "origin": origin,
        "sections": {fold.id: _section_facts(fold) for fold in changes + findings},
        "measures": measures,
        "pagesPerBlock": PAGES_PER_BLOCK,
    }
    blocks = {
        "site": packed(site),
        "links": links.block(),
        "pictures": packed(carried(details.picture_uses, pictures) if pictures else {}),
    }
    has_room = add_while_room(blocks, [entries, details.metadata, details.structure])
    return {
        "site": _site_name(origins),
        "origin": origin,
        "crawled_at": audit.snapshot.crawled_at,
        "compared_with": comparison and comparison.old.snapshot.crawled_at,
        "caveats": [
            *assessment.warnings,
            *assessment.remarks(),
            *_caveats(audit, filters, len(rows), has_room),
        ],
        "changes": changes,
        "change_summary": comparison and diff_summary(comparison),
        "totals": assessment.counting.totals(),
        "causes": overview.shown_causes(assessment.causes.ordered, findings),
        "judged_pages": audit.value("SELECT count(*) FROM read_pages WHERE indexable"),
        "panels": overview.panels(filters),
        "trends": overview.trends(trend(audit)),
        "coverage": overview.coverage(filters),
        "site_parts": site_parts,
        "findings": findings,
        "link_filters": _link_filters(links.target_counts()) if audit.facts.has_links else [],
        "filters": filters,
        "measures": measures,
        "blocks": blocks,
    }


def _mentioned(changes: list[Fold], findings: list[Fold]) -> Iterator[str]:
    """The URLs that need a row: those in the document, and a share of each kind of change."""
    for fold in changes + findings:
        yield from fold.urls
    for fold in changes:
        urls = (entry.url for entry in fold.section.entries())
        yield from islice(urls, MOST_URLS // (2 * len(changes)))


def _section_facts(fold: Fold) -> dict[str, Any]:
    section = fold.section
    return {
        "tone": section.tone,
        "badge": fold.badge,
        "title": section.title,
        "fix": section.rule and section.rule.fix,
        "isOfLinks": bool(section.rule and section.rule.of_link),
        "isChange": fold.is_change,
    }


def _site_name(origins: list[str | None]) -> str:
    if len(origins) > _MOST_SITES_NAMED:
        return counted(len(origins), "site")
    hosts = (origin.partition("://")[2] if origin else "a saved page" for origin in origins)
    return readable(", ".join(dict.fromkeys(hosts)))


def _link_filters(counts: dict[str, int]) -> list[Filter]:
    totals = {"all": sum(counts.values())} | counts
    labels = {"all": "Broken or redirecting", "broken": "Broken", "redirect": "Redirecting"}
    return [Filter(id, "Links", label, 0, totals.get(id, 0)) for id, label in labels.items()]


def _caveats(audit: Audit, filters: Filters, listed: int, has_room: bool) -> Iterator[str]:
    if audit.skipped:
        yield (
            f"This crawl holds pages but not their links, so {counted(len(audit.skipped), 'rule')} "
            "could not be run. Audit the site's URL, or a .duckdb site file, to have them all."
        )
    if listed < filters["urls"].total or not has_room:
        sample = (
            f"The lists hold a sample of {listed:,} of the {filters['urls'].total:,} URLs"
            if listed < filters["urls"].total
            else "Some pages' details are left out"
        )
        yield (
            f"{sample}, to keep this file small enough to send. Every total is exact. "
            "meta-crawler audit --csv and --pages-csv write all the findings and all the URLs."
        )
