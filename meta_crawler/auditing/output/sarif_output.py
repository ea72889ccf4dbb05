"""An audit as a SARIF 2.1.0 log, for code scanning."""

import json
from pathlib import PurePath
from typing import Any, TextIO
from urllib.parse import quote

from meta_crawler.auditing.assessment import Assessment
from meta_crawler.auditing.output.annotations import Annotation, annotations
from meta_crawler.auditing.rules import Rule
from meta_crawler.terminal.messages import printable
from meta_crawler.version import VERSION

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def write_audit(assessment: Assessment, stream: TextIO) -> None:
    notes = list(annotations(assessment))
    used = {note.rule.id for note in notes}
    rules = [rule for rule in assessment.audit.rule_set.rules if rule.id in used]
    places = {rule.id: place for place, rule in enumerate(rules)}
    gaps = [{"level": "warning", "message": _message(line)} for line in assessment.warnings]
    run = {
        "tool": {
            "driver": {"name": "meta_crawler", "version": VERSION, "rules": list(map(_rule, rules))}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": gaps}],
        "results": [_result(note) | {"ruleIndex": places[note.rule.id]} for note in notes],
    }
    stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n")


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": _message(rule.title),
        "fullDescription": _message(f"{rule.title}. {rule.fix}"),
        "help": _message(rule.fix),
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(note: Annotation) -> dict[str, Any]:
    uri = quote(note.url, safe="%/:?#@!$&'()*+,;=")
    if note.file:
        path = PurePath(note.file)
        uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": note.line or 1}}
    return {
        "ruleId": note.rule.id,
        "level": _LEVELS[note.cause.severity],
        "message": _message(note.message),
        "locations": [{"physicalLocation": location}],
        # GitHub reads only the first of these names.
        "partialFingerprints": {
            "primaryLocationLineHash": f"{note.fingerprint}:1",
            "metaCrawler/v1": note.fingerprint,
        },
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, braces are placeholders and `[text](url)` is a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}
