"""Which rules are on, and with what thresholds."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from fnmatch import filter as matching

from meta_crawler.auditing.project_rules import CHECK_NOT_RUN, Check, ProjectRules
from meta_crawler.auditing.rules import RULES, SEVERITIES, Rule, Thresholds
from meta_crawler.errors import OptionError


@dataclass(frozen=True)
class RuleSet:
    """`rules` are gravest first, with the thresholds filled into their fixes."""

    rules: list[Rule]
    thresholds: Thresholds
    project: ProjectRules = field(default_factory=ProjectRules)

    @property
    def checks(self) -> list[Check]:
        """The project's checks that are on, each with its rule as it is in force."""
        on = {rule.id: rule for rule in self.rules}
        checks = (check for check in self.project.checks if check.rule.id in on)
        return [replace(check, rule=on[check.rule.id]) for check in checks]


def rule_set_of(
    thresholds: Thresholds,
    disabled: Sequence[str] = (),
    only: Sequence[str] = (),
    project: ProjectRules | None = None,
) -> RuleSet:
    """Raises OptionError."""
    project = project or ProjectRules()
    checks = {check.rule.id: check.rule for check in project.checks}
    ids = [*RULES, *checks]
    on = (_named(only, ids, "--only") if only else {*ids}) - _named(disabled, ids, "--disable")
    if only and not on:
        raise OptionError("--disable switches off every rule that --only names")
    built_in = (replace(rule, fix=rule.fix.format(**asdict(thresholds))) for rule in RULES.values())
    rules = [
        replace(rule, severity=project.severities.get(rule.id, rule.severity))
        for rule in (*built_in, *checks.values())
        if rule.id in on
    ]
    rules += [CHECK_NOT_RUN] if on & checks.keys() else []
    rules.sort(key=lambda rule: SEVERITIES.index(rule.severity))
    return RuleSet(rules, thresholds, project)


def rules_named(patterns: Sequence[str], ids: Collection[str]) -> set[str]:
    """Raises ValueError for a pattern that names none of them."""
    named: set[str] = set()
    for pattern in patterns:
        if not (found := matching(ids, pattern)):
            families = {f"{name.partition('-')[0]}-*" for name in ids} if "*" in pattern else ()
            close = get_close_matches(pattern.lower(), [*ids, *sorted(families)], n=1)
            hint = f"did you mean {close[0]}?" if close else "audit --rules lists them"
            raise ValueError(f"there is no rule {pattern!r} ({hint})")
        named.update(found)
    return named


def _named(patterns: Sequence[str], ids: Collection[str], flag: str) -> set[str]:
    try:
        return rules_named(patterns, ids)
    except ValueError as error:
        raise OptionError(f"{flag}: {error}") from None
