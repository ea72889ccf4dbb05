"""Which rules are on, and with what thresholds."""

from collections.abc import Sequence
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


def rule_set_of(
    thresholds: Thresholds, disabled: Sequence[str] = (), only: Sequence[str] = ()
) -> RuleSet:
    """Raises OptionError."""
    on = (_named(only, "--only") if only else RULES.keys()) - _named(disabled, "--disable")
    if only and not on:
        raise OptionError("--disable switches off every rule that --only names")
    rules = [
        replace(rule, fix=rule.fix.format(**asdict(thresholds)))
        for rule in RULES.values()
        if rule.id in on
    ]
    return RuleSet(sorted(rules, key=lambda rule: SEVERITIES.index(rule.severity)), thresholds)


def _named(patterns: Sequence[str], flag: str) -> set[str]:
    named: set[str] = set()
    for pattern in patterns:
        if not (ids := matching(RULES, pattern)):
            close = get_close_matches(pattern, RULES, n=1)
            hint = f"did you mean {close[0]}?" if close else "audit --rules lists them"
            raise OptionError(f"{flag}: there is no rule {pattern!r} ({hint})")
        named.update(ids)
    return named
