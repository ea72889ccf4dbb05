"""Compare two crawls: their pages, their declared values and their findings."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import translate
from functools import cache

from meta_crawler.audit.crawls import Crawl
from meta_crawler.audit.field_changes import Change, changed_fields
from meta_crawler.audit.findings import Findings, Policy, find
from meta_crawler.audit.pages import Page
from meta_crawler.audit.rules import Rule
from meta_crawler.audit.shelf import Shelf
from meta_crawler.audit.site_checks import Finding, check_site
from meta_crawler.audit.wording import tag_of

_GONE = (404, 410)
# Which link a crawl happens to follow first decides these, so they would come and go by chance.
_ORDER_DEPENDENT = ("redirect-chain", "canonical-redirects")
_PAGE_FAILURES = ("broken-page", "unreadable-page")


@dataclass
class Comparison:
    """`findings` are all those of the new crawl. `not_reached` holds pages of the old one."""

    old: Crawl
    new: Crawl
    findings: Findings
    gone: list[Page] = field(default_factory=list)
    added: list[Page] = field(default_factory=list)
    not_reached: list[Page] = field(default_factory=list)
    changed: dict[Page, list[Change]] = field(default_factory=dict)
    new_findings: Findings = field(default_factory=dict)
    fixed_findings: Findings = field(default_factory=dict)

    @property
    def has_news(self) -> bool:
        pages = self.gone or self.added or self.not_reached or self.changed
        return bool(pages or self.new_findings or self.fixed_findings)


def compare(old: Crawl, new: Crawl, shelf: Shelf, policy: Policy, ignored: list[str]) -> Comparison:
    comparison = Comparison(old, new, find(new, policy))
    is_ignored = _matcher(ignored)
    for key, page in new.pages.items():
        before = old.pages.get(key)
        if before is page:
            continue
        if before is None:
            # A new link to a missing page is a new finding, and no page was added.
            if page.error is None:
                comparison.added.append(page)
        elif page.status in _GONE and before.status not in _GONE:
            comparison.gone.append(page)
        elif changes := _changes(before, page, shelf, is_ignored):
            comparison.changed[page] = changes
    comparison.not_reached = [page for key, page in old.pages.items() if key not in new.pages]
    _compare_findings(comparison, policy)
    return comparison


def _matcher(patterns: list[str]) -> Callable[[str], bool]:
    """Whether a field is, or lies inside, one named by its path, its tag or its bare name."""
    names = [re.compile(translate(name + inside)) for name in patterns for inside in ("", "[.:]*")]

    @cache
    def is_ignored(path: str) -> bool:
        spellings = path, tag_of(path), path.partition(".")[2]
        return any(name.match(spelling) for name in names for spelling in spellings)

    return is_ignored


def _changes(old: Page, new: Page, shelf: Shelf, is_ignored: Callable[[str], bool]) -> list[Change]:
    changes = []
    if old.status != new.status:
        changes.append(Change("status", old.status, new.status))
    elif (old.error is None) != (new.error is None):
        changes.append(Change("error", old.error, new.error))
    changes = [change for change in changes if not is_ignored(change.field)]
    # The tags of a page that could not be read are unknown, not removed.
    if old.error is None and new.error is None and old.shelf_mark != new.shelf_mark:
        changes += changed_fields(shelf.get(old.shelf_mark), shelf.get(new.shelf_mark), is_ignored)
    return changes


def _compare_findings(comparison: Comparison, policy: Policy) -> None:
    old, new = comparison.old, comparison.new
    earlier = find(old, policy)
    # A finding that involves a page which was not reached this time may well still hold.
    unsettled: dict[str, list[Finding]] = {}
    if comparison.not_reached:
        unseen = {page.key: page for page in comparison.not_reached if not new.page_at(page.key)}
        for finding in check_site(Crawl(new.pages | unseen, new.starts)):
            unsettled.setdefault(finding[1].rule, []).append(finding)
    for rule in _comparable(policy.rules, old, new):
        before, after = earlier.get(rule, []), comparison.findings.get(rule, [])
        if came := [
            (page, fault)
            for page, fault in _without(after, before)
            # noindex is too costly to miss because the page was down the night before.
            if page.key not in old.pages
            or _could_show(old.pages[page.key], rule)
            or rule.id == "noindex"
        ]:
            comparison.new_findings[rule] = came
        if went := [
            (new.pages[page.key], fault)
            for page, fault in _without(before, after + unsettled.get(rule.id, []))
            if page.key in new.pages and _could_show(new.pages[page.key], rule)
        ]:
            comparison.fixed_findings[rule] = went


def _comparable(rules: list[Rule], old: Crawl, new: Crawl) -> list[Rule]:
    """Without the rules that depend on chance, or on an option that only one crawl had."""
    skipped = set(_ORDER_DEPENDENT)
    crawls = (old.pages.values(), new.pages.values())
    if not all(any(page.images_checked for page in pages) for pages in crawls):
        skipped |= {"image-broken", "image-not-image", "image-small", "image-heavy", "image-ratio"}
    return [rule for rule in rules if rule.id not in skipped]


def _could_show(page: Page, rule: Rule) -> bool:
    """Whether this reading of a page would have had the finding, if the fault was there."""
    return page.error is None or rule.id in _PAGE_FAILURES


def _without(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    """The value is left out of the match: a long title that was reworded is still long."""
    known = {(page.key, fault.field) for page, fault in others}
    return [(page, fault) for page, fault in findings if (page.key, fault.field) not in known]
