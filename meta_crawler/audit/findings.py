"""Run the rules that are switched on, and group what they find."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from fnmatch import filter as matching

from meta_crawler.audit.crawls import Crawl
from meta_crawler.audit.rules import RULES, SEVERITIES, Rule, Severity, Thresholds
from meta_crawler.audit.site_checks import Finding, check_site
from meta_crawler.errors import OptionError

Findings = dict[Rule, list[Finding]]


@dataclass(frozen=True)
class Policy:
    """The rules that are on, gravest first, and their thresholds."""

    rules: list[Rule]
    thresholds: Thresholds


def policy_of(thresholds: Thresholds, disabled: list[str]) -> Policy:
    off: set[str] = set()
    for pattern in disabled:
        if not (ids := matching(RULES, pattern)):
            close = get_close_matches(pattern, RULES, n=1)
            hint = f"did you mean {close[0]}?" if close else "audit --rules lists them"
            raise OptionError(f"--disable: there is no rule {pattern!r} ({hint})")
        off.update(ids)
    rules = [
        replace(rule, fix=rule.fix.format(**asdict(thresholds)))
        for rule in RULES.values()
        if rule.id not in off
    ]
    return Policy(sorted(rules, key=lambda rule: SEVERITIES.index(rule.severity)), thresholds)


def find(crawl: Crawl, policy: Policy) -> Findings:
    by_id: dict[str, list[Finding]] = {rule: [] for rule in RULES}
    for page in crawl.pages.values():
        for fault in page.faults:
            by_id[fault.rule].append((page, fault))
    for finding in check_site(crawl):
        by_id[finding[1].rule].append(finding)
    return {rule: by_id[rule.id] for rule in policy.rules if by_id[rule.id]}


def totals(findings: Findings) -> dict[Severity, int]:
    counts = Counter[Severity]()
    for rule, found in findings.items():
        counts[rule.severity] += len(found)
    return {severity: counts[severity] for severity in SEVERITIES}
