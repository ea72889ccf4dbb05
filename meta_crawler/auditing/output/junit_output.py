"""An audit as JUnit XML: a suite for each cause, and a test case for each of its notes."""

from itertools import groupby
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.output.annotations import Annotation, annotations
from meta_crawler.auditing.rules import SEVERITIES
from meta_crawler.terminal.messages import printable

_NOT_IN_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    """A note fails if it is as grave as `fail_on`, or by default as a warning."""
    failing = SEVERITIES[: SEVERITIES.index(assessment.fail_on or "warning") + 1]
    root = Element("testsuites", name="meta-crawler audit")
    for cause, notes in groupby(annotations(assessment), lambda note: note.cause):
        suite = SubElement(root, "testsuite", name=_text(cause.title))
        for note in notes:
            _add_case(suite, note, fails=cause.severity in failing)
    # Some systems take a report without a test for a failure.
    suite = SubElement(root, "testsuite", name="The crawl")
    case = SubElement(suite, "testcase", classname="crawl", name="The site was read")
    if assessment.warnings:
        SubElement(case, "system-err").text = "\n".join(map(_text, assessment.warnings))
    for each in (root, *root):
        each.set("tests", str(len(each.findall(".//testcase"))))
        each.set("failures", str(len(each.findall(".//failure"))))
        each.set("errors", "0")
    indent(root)
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode("ascii")}\n')


def _add_case(suite: Element, note: Annotation, *, fails: bool) -> None:
    # Systems tell test cases apart by their names.
    name = f"{note.title}: {note.file or note.url} [{note.fingerprint[:8]}]"
    case = SubElement(suite, "testcase", classname=note.rule.id, name=_text(name))
    for attribute, value in (("file", note.file), ("line", note.line)):
        if value:
            case.set(attribute, _text(str(value)))
    if fails:
        told = SubElement(case, "failure", type=note.cause.severity, message=_text(note.message))
    else:
        told = SubElement(case, "system-out")
    told.text = _text(note.message)


def _text(text: str) -> str:
    return printable(text).translate(_NOT_IN_XML)
