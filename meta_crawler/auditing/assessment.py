"""A checked audit, with all that its outputs need to tell of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import orjson

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.baseline import Baseline
from meta_crawler.auditing.causes import Causes
from meta_crawler.auditing.findings import Findings
from meta_crawler.auditing.own_checks import matching_no_page
from meta_crawler.auditing.places import FileFinder
from meta_crawler.auditing.rules import TRAITS, Severity
from meta_crawler.auditing.traffic import Traffic
from meta_crawler.terminal.messages import counted

_RULES_NAMED = 4

# Gives the content of each of these URLs that it can, in their order.
PictureSource = Callable[[list[str]], Iterable[tuple[str, bytes]]]


@dataclass
class Assessment:
    audit: Audit
    baseline: Baseline | None = None
    fail_on: Severity | None = None
    lists_everything: bool = False
    of_saved_pages: bool = False
    crawled_now: bool = False
    checked_images: bool = False
    note_on_unfinished: str | None = None
    pictures: PictureSource | None = None
    # Given if the findings have no places, so that the causes' examples get theirs.
    file_at: FileFinder | None = None
    traffic: Traffic | None = None

    @cached_property
    def counting(self) -> Findings:
        """The findings that are not in the baseline."""
        findings = self.audit.findings
        return findings if self.baseline is None else self.baseline.leaves(findings)

    @property
    def warnings(self) -> list[str]:
        """What the crawl is known to have missed."""
        return list(filter(None, (self.note_on_unfinished, *self.audit.facts.warnings)))

    @cached_property
    def causes(self) -> Causes:
        """Of the findings that are not in the baseline."""
        return Causes(self.counting, file_at=self.file_at)

    def indexable(self) -> Iterator[str]:
        """The URLs of the pages that search engines may index."""
        query = """SELECT url FROM urls WHERE indexable AND id IN (SELECT id FROM read_pages)
                   ORDER BY key"""
        return (url for (url,) in self.audit.rows(query))

    @property
    def not_run(self) -> list[str]:
        """A sentence for each group of rules that the crawl holds too little for."""
        lines = []
        if not self.of_saved_pages and (ids := [rule.id for rule in self.audit.skipped]):
            rules, more = ", ".join(ids[:_RULES_NAMED]), len(ids) - _RULES_NAMED
            rules += f" and {more} more" if more > 0 else ""
            lines.append(f"Not run, as they need a site file (-O site.duckdb): {rules}")
        wants_images = any(rule.needs == "check_images" for rule in self.audit.rule_set.rules)
        if self.crawled_now and wants_images and not self.checked_images:
            lines.append("Not run, as they need --check-images: the rules on social images' files")
        return lines + on_checks_not_run(self.audit)

    def remarks(self) -> Iterator[str]:
        """What is worth knowing, and is no fault."""
        yield from self.audit.ignored.remarks()
        for check in matching_no_page(self.audit, self.audit.rule_set.checks):
            yield f"{check.place}: the check {check.rule.id} has no page ({', '.join(check.urls)})"
        if self.of_saved_pages:
            yield from self._traits()
        if self.audit.facts.cut_by & {"limit", "depth"}:
            yield "The crawl stopped at its limit of pages or depth, so this is a part of the site."
        yield from self.audit.facts.remarks
        yield from self.traffic.remarks() if self.traffic else ()
        totals = self.audit.findings.totals(), self.counting.totals()
        if known := sum(totals[0].values()) - sum(totals[1].values()):
            yield f"Left out: {counted(known, 'finding')} in the baseline"

    def _traits(self) -> Iterator[str]:
        for _, url, text in sorted(self.audit.records("key, url")):
            record = orjson.loads(text)
            for trait in TRAITS.values():
                if names := ", ".join(trait.read(record)):
                    yield f"{url} has {trait.field.replace('_', ' ')}: {names}"


def on_checks_not_run(audit: Audit) -> list[str]:
    return [f"Not run, as {why}: {name}" for name, why in audit.checks_not_run.items()]
