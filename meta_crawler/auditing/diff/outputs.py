"""The outputs of `diff` and `watch`: one table of writers, each of which takes a text stream."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TextIO

from meta_crawler.auditing.cause import Cause
from meta_crawler.auditing.diff.comparison import Comparison
from meta_crawler.auditing.diff.hosts import only_site
from meta_crawler.auditing.diff.json_lists import LISTS
from meta_crawler.auditing.diff.mail import mail_lines
from meta_crawler.auditing.diff.news import causes_of_changes
from meta_crawler.auditing.diff.sections import diff_sections, diff_summary
from meta_crawler.auditing.output.files import write_lines
from meta_crawler.auditing.output.json_output import crawl_facts, write_object
from meta_crawler.auditing.output.text_output import write_sections
from meta_crawler.auditing.rules import SEVERITIES, Severity
from meta_crawler.net.urls import origin_of

_ORIGIN = re.compile(r"https?://[^/\s]+")


@dataclass
class Changes:
    """A comparison, with all that its outputs need. `severity` is the mildest that is told."""

    comparison: Comparison
    severity: Severity
    lists_everything: bool
    # The command that prints all of it, if one can.
    in_full: str | None

    @cached_property
    def causes(self) -> list[Cause]:
        told = SEVERITIES[: SEVERITIES.index(self.severity) + 1]
        return [cause for cause in causes_of_changes(self.comparison) if cause.severity in told]

    @property
    def warnings(self) -> list[str]:
        return list(self.comparison.new.facts.warnings)

    @property
    def warnings_beside_causes(self) -> list[str]:
        """Without those that only repeat that a site is down."""
        query = "SELECT url FROM new.failures SEMI JOIN down USING (key)"
        down = {origin_of(url) for (url,) in self.comparison.rows(query)}
        return [line for line in self.warnings if down.isdisjoint(_ORIGIN.findall(line))]


def _write_text(changes: Changes, stream: TextIO) -> None:
    comparison = changes.comparison
    if not changes.lists_everything:
        site = only_site(comparison.new.snapshot)
        write_lines(stream, mail_lines(changes.causes, site, changes.in_full))
    elif changes.causes:
        told = SEVERITIES[: SEVERITIES.index(changes.severity) + 1]
        sections = [
            section
            for section in diff_sections(comparison)
            if ("info" if section.tone == "good" else section.tone) in told
        ]
        write_sections(stream, sections, diff_summary(comparison), everything=True)


def _write_json(changes: Changes, stream: TextIO) -> None:
    comparison = changes.comparison
    about = {
        "old": crawl_facts(comparison.old),
        "new": crawl_facts(comparison.new),
        "causes": (cause.as_json() for cause in changes.causes),
        "warnings": changes.warnings,
    }
    write_object(
        stream, about | {name: items(comparison=comparison) for name, items in LISTS.items()}
    )


def _write_report(changes: Changes, stream: TextIO) -> None:
    from meta_crawler.auditing import report

    report.write_comparison(changes.comparison, stream)


WRITERS: dict[str, Callable[[Changes, TextIO], None]] = {
    "text": _write_text,
    "json": _write_json,
    "html": _write_report,
}
