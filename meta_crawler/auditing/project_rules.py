"""What a project file says of the rules: their severities, its own checks, and what to ignore."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from meta_crawler.auditing.rules import Rule, Severity

CHECK_NOT_RUN = Rule(
    "check-not-run",
    "error",
    "A check of yours could not be run",
    "Audit the site itself, or crawl it again with this project file.",
    comes_and_goes=True,
    cost="breaks",
)


@dataclass(frozen=True)
class Ignore:
    """Without `rules`, it holds for all of them; without `urls`, everywhere.

    `place` is in the project file, and `written` is the entry in a few words.
    """

    rules: frozenset[str]
    urls: tuple[str, ...]
    place: str
    written: str


@dataclass(frozen=True)
class Check:
    """It has one of `require`, `forbid` and `sql`. `place` is in the project file."""

    rule: Rule
    urls: tuple[str, ...]
    place: str
    require: str | None = None
    forbid: str | None = None
    sql: str | None = None
    reads_links: bool = False
    reads_records: bool = False


@dataclass(frozen=True)
class ProjectRules:
    severities: Mapping[str, Severity] = field(default_factory=dict)
    checks: tuple[Check, ...] = ()
    ignores: tuple[Ignore, ...] = ()
