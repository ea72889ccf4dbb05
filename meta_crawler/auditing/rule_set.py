"""Which rules are on, and with what thresholds."""

from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from fnmatch import filter as matching

from meta_crawler.auditing.rules import RULES, SEVERITIES, Rule, Thresholds
from meta_crawler.errors import OptionError


@dataclass(frozen=True)
class RuleSet:
    """`rules` are gravest first, with the thresholds filled into their fixes."""

    rules: list[Rule]
    thresholds: Thresholds


def rule_set_of(thresholds: Thresholds, disabled: list[str]) -> RuleSet:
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
    return RuleSet(sorted(rules, key=lambda rule: SEVERITIES.index(rule.severity)), thresholds)
