"""One thing to do or to know, with all the findings or changes that it explains."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from meta_crawler.auditing.rules import Severity


class Example(NamedTuple):
    """A URL that shows a cause, and what is seen there."""

    url: str
    note: str | None = None


@dataclass(frozen=True)
class Cause:
    """`pages` is how many it reaches, and `pattern` the shape of their URLs, if they have one.

    `id` stays the same from one crawl to the next. `findings` is how many it explains.
    `reach` puts its pages in words, where there is more to say than their number.
    `clicks` and `score` are those pages' sums, if known, and `at_stake` is the clicks in words.
    """

    title: str
    severity: Severity
    rules: tuple[str, ...]
    pages: int
    pattern: str | None = None
    examples: tuple[Example, ...] = ()
    fix: str | None = None
    id: str = ""
    findings: int = 0
    reach: str | None = None
    clicks: int | None = None
    score: float | None = None
    at_stake: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "severity": self.severity,
            "rules": list(self.rules),
            "pages": self.pages,
            "findings": self.findings,
            "pattern": self.pattern,
            "examples": [example.url for example in self.examples],
            "notes": [example.note for example in self.examples],
            "fix": self.fix,
            "clicks": self.clicks,
            "score": self.score,
        }
