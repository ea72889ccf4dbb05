"""How a crawl went, in figures and in words."""

import time
from collections import Counter
from dataclasses import dataclass, field

from meta_crawler.errors import MetaCrawlerError, PageError
from meta_crawler.terminal.messages import counted

_MOST_REMARKS = 20


@dataclass
class Outcome:
    pages: int = 0
    failures: int = 0
    empty_shells: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    # One line each, in order and without repeats: what was cut, what could not be read.
    remarks: dict[str, None] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    start_error: PageError | None = None
    # An error that lets the rest of the crawl go on, and is reported at its end.
    late_error: MetaCrawlerError | None = None
    error: MetaCrawlerError | None = None
    began: float = field(default_factory=time.monotonic)

    def remark(self, line: str) -> None:
        self.remarks[line] = None

    def summary(self) -> list[str]:
        seconds = time.monotonic() - self.began
        lines = [
            f"Read {counted(self.pages, 'page')}, {self.failures:,} failed, in {seconds:.1f} s."
        ]
        if self.skipped:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.skipped.items())
            lines.append(f"Skipped: {reasons}.")
        if self.empty_shells:
            lines.append(
                f"{counted(self.empty_shells, 'page')} had no content without JavaScript: "
                "try render=playwright or render=splash."
            )
        lines += list(self.remarks)[:_MOST_REMARKS]
        if len(self.remarks) > _MOST_REMARKS:
            lines.append(f"And {len(self.remarks) - _MOST_REMARKS:,} more such remarks.")
        return lines + self.files
