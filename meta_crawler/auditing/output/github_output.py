"""An audit as GitHub Actions' workflow commands, which become notes on a pull request."""

from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.output.annotations import Annotation, annotations
from meta_crawler.auditing.output.files import write_lines
from meta_crawler.auditing.sections import audit_summary
from meta_crawler.terminal.messages import counted, printable

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
# Of a cause that is no error.
_MOST_NOTES = 10


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    write_lines(stream, _lines(assessment))


def _lines(assessment: Assessment) -> Iterator[str]:
    for warning in assessment.warnings:
        yield f"::warning title=The crawl is not whole::{_escaped(warning)}"
    for cause, some in groupby(annotations(assessment), lambda note: note.cause):
        notes = list(some)
        shown = notes if cause.severity == "error" else notes[:_MOST_NOTES]
        yield from map(_command, shown)
        if more := len(notes) - len(shown):
            said = f"{cause.title}: {counted(more, 'more place')}. audit --all lists them."
            yield f"::{_COMMANDS[cause.severity]} title={_property(cause.title)}::{_escaped(said)}"
    yield audit_summary(assessment.counting, assessment.audit.page_count)


def _command(note: Annotation) -> str:
    properties = {"file": note.file, "line": note.line, "title": f"{note.title} ({note.rule.id})"}
    given = (f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    return f"::{_COMMANDS[note.cause.severity]} {','.join(given)}::{_escaped(note.message)}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")
