"""How a crawl went. Its figures are also in Scrapy's stats, under `meta/`."""

import logging
import time
from collections import Counter
from typing import TYPE_CHECKING

from meta_crawler.crawling.job import Report
from meta_crawler.errors import MetaCrawlerError, PageError
from meta_crawler.net.urls import without_credentials
from meta_crawler.terminal.messages import counted, printable

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger("meta_crawler")

_MOST_LINES = 20
_SKIPPED = "skipped/"
# The counts that the summary mentions, if they are not zero.
_SENTENCES = {
    "empty_shells": "{pages} had no content without JavaScript: "
    "try render=playwright or render=splash.",
    "actions": "Not requested, as they may log out or change something: {count:,} "
    "(follow_actions=true requests them).",
    "unchanged": "Unchanged since the last crawl, and not downloaded: {count:,}.",
}


class Outcome:
    def __init__(self, crawler: "Crawler | None" = None) -> None:
        self._counts: Counter[str] = Counter()
        self._crawler = crawler
        self._began = time.monotonic()
        self._remarks: dict[str, None] = {}
        self._warnings: dict[str, str] = {}
        self._outputs: list[str] = []
        self.error: MetaCrawlerError | None = None
        # Whether the records tell how the site stands, and so may replace earlier ones.
        self.is_whole = True
        self.start_error: PageError | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return _first_few(list(self._warnings.values()))

    @property
    def remarks(self) -> tuple[str, ...]:
        return _first_few(list(self._remarks))

    @property
    def records(self) -> int:
        return self.total("pages") + self.total("failures")

    def count(self, name: str, number: int = 1) -> None:
        self._counts[name] += number
        if self._crawler:
            self._crawler.stats.inc_value(f"meta/{name}", number)

    def total(self, name: str) -> int:
        return self._counts[name]

    def skip(self, reason: str) -> None:
        self.count(_SKIPPED + reason)

    def remark(self, line: str) -> None:
        """A line for the summary, such as what was cut on purpose."""
        self._remarks[line] = None

    def warn(self, line: str, subject: str | None = None) -> None:
        """Say that the crawl is missing something. Only the first line on a subject is kept."""
        self._warnings.setdefault(subject or line, line)

    def note_output(self, line: str) -> None:
        self._outputs.append(line)

    def note_error(self, error: MetaCrawlerError, *, is_whole: bool = False) -> None:
        """The first error is the one reported, unless it left the crawl whole and this does not."""
        if self.is_whole:
            self.error, self.is_whole = error, is_whole

    def report(self) -> Report:
        if self.error and not self.records:
            return Report(self.error)
        return Report(self.error, self._summary(), self.warnings)

    def tell_scrapy(self) -> None:
        """Log the report and set the exit status, for a crawl that Scrapy's own command runs."""
        error, summary, warnings = self.report()
        for level, lines in ((logging.INFO, summary), (logging.WARNING, warnings)):
            for line in lines:
                logger.log(level, "%s", printable(without_credentials(line)))
        if error and self._crawler:
            logger.error("%s", printable(without_credentials(str(error))))
            self._crawler.stats.set_value("finish_reason_error", True)

    def _summary(self) -> tuple[str, ...]:
        seconds = time.monotonic() - self._began
        pages, failures = self.total("pages"), self.total("failures")
        lines = [f"Read {counted(pages, 'page')}, {failures:,} failed, in {seconds:.1f} s."]
        if skipped := [
            f"{count:,} {name.removeprefix(_SKIPPED)}"
            for name, count in self._counts.items()
            if name.startswith(_SKIPPED)
        ]:
            lines.append(f"Skipped: {', '.join(skipped)}.")
        lines += [
            sentence.format(count=count, pages=counted(count, "page"))
            for name, sentence in _SENTENCES.items()
            if (count := self.total(name))
        ]
        return (*lines, *self.remarks, *self._outputs)


def _first_few(lines: list[str]) -> tuple[str, ...]:
    more = len(lines) - _MOST_LINES
    return (*lines[:_MOST_LINES], f"And {more:,} more like these.") if more > 0 else tuple(lines)
