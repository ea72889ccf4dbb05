"""What `audit` gives, and what the result of `diff` has in common with it."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self, TextIO

from meta_crawler.api.audits.options import AuditOptions, FileName
from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.output import json_output
from meta_crawler.auditing.output.files import check_target, whole_file
from meta_crawler.auditing.output.formats import FORMATS
from meta_crawler.auditing.public_views import PublicViews
from meta_crawler.auditing.queries import Answer
from meta_crawler.auditing.query_process import SECONDS
from meta_crawler.auditing.rules import SEVERITIES, Severity
from meta_crawler.errors import MetaCrawlerError, OptionError
from meta_crawler.options.parsers import file_named


class Result:
    """A crawl's tables, open until `close()` or the end of a `with` block."""

    def __init__(self, resources: ExitStack, audit: Audit) -> None:
        self._resources = resources
        self._views = PublicViews(audit)
        resources.callback(self._views.close)
        self._close = weakref.finalize(self, resources.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the database and the temporary files."""
        self._close()

    def sql(
        self, query: str, parameters: Sequence[Any] = (), *, seconds: float = SECONDS
    ) -> list[tuple[Any, ...]]:
        """The rows of a SELECT on the site file's views and `findings`. Raises QueryError."""
        return self.select(query, parameters, seconds=seconds).rows

    def select(
        self,
        query: str,
        parameters: Sequence[Any] = (),
        *,
        most_rows: int | None = None,
        seconds: float = SECONDS,
    ) -> Answer:
        """As `sql`, with the names of the `columns` beside the `rows`."""
        with self._reading():
            return self._views.select(query, parameters, most_rows=most_rows, seconds=seconds)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        if not self._close.alive:
            raise MetaCrawlerError("this result is closed: read it inside its `with` block")
        try:
            yield
        except (MetaCrawlerError, OSError):
            raise
        except Exception:
            # What opened the files can tell whether one of them is to blame.
            self._close.detach()
            with self._resources:
                raise


class AuditResult(Result):
    """An audit. Its lists and totals are those of `audit --json`, made when first asked for."""

    def __init__(
        self,
        resources: ExitStack,
        assessment: Assessment,
        inputs: Sequence[Path],
        options: AuditOptions,
    ) -> None:
        super().__init__(resources, assessment.audit)
        self._assessment = assessment
        self.note_on_unfinished = assessment.note_on_unfinished
        self._fail_on = assessment.fail_on
        self._inputs = inputs
        # As the keywords and the project file give them together.
        self.options = options

    @cached_property
    def pages(self) -> int:
        """How many pages were audited."""
        with self._reading():
            return self._assessment.audit.page_count

    @cached_property
    def causes(self) -> list[dict[str, Any]]:
        """What to do or to know, the costliest first, less what the baseline has."""
        with self._reading():
            return [cause.as_json() for cause in self._assessment.causes.ordered]

    def findings_of(self, cause: str) -> list[dict[str, Any]]:
        """The findings that the cause with this `id` explains."""
        with self._reading():
            return list(json_output.finding_items(self._assessment.causes.findings_of(cause)))

    @cached_property
    def indexable(self) -> list[str]:
        """The URLs of the pages that search engines may index."""
        with self._reading():
            return list(self._assessment.indexable())

    @cached_property
    def findings(self) -> list[dict[str, Any]]:
        """Every finding, gravest first, those in the baseline too."""
        with self._reading():
            return list(json_output.finding_items(self._assessment.audit.findings))

    @cached_property
    def totals(self) -> dict[Severity, int]:
        """How many findings there are of each severity."""
        with self._reading():
            return self._assessment.audit.findings.totals()

    @property
    def ignored(self) -> int:
        """How many findings the project file's `[[ignore]]` entries took out."""
        return self._assessment.audit.ignored.findings

    @property
    def notes_on_ignores(self) -> list[str]:
        """A sentence on how many findings were ignored, and one for each entry that took none."""
        return list(self._assessment.audit.ignored.remarks())

    @cached_property
    def failed(self) -> bool:
        """Whether a finding that is not in the baseline is as grave as `fail_on`."""
        failing = SEVERITIES[: SEVERITIES.index(self._fail_on) + 1] if self._fail_on else ()
        with self._reading():
            return any(rule.severity in failing for rule in self._assessment.counting.counts)

    @property
    def not_run(self) -> list[str]:
        """A sentence for each group of rules that the crawl holds too little for."""
        with self._reading():
            return self._assessment.not_run

    @property
    def warnings(self) -> list[str]:
        """What the crawl is known to have missed."""
        with self._reading():
            return self._assessment.warnings

    def write(self, format: str, to: FileName | TextIO) -> None:
        """Write one of the command's outputs to a text stream, or whole to a file."""
        if format not in FORMATS:
            raise OptionError(f"format must be {' or '.join(FORMATS)}, not {format!r}")
        with self._reading(), ExitStack() as opened:
            if isinstance(to, str | PathLike):
                path = file_named(to)
                check_target(path, "the output", FORMATS[format].suffixes, self._inputs)
                to = opened.enter_context(whole_file(path))
            FORMATS[format].write(self._assessment, to)

    def write_html(self, to: FileName | TextIO) -> None:
        """Write the report."""
        self.write("html", to)
