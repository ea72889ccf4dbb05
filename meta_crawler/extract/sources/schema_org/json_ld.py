"""JSON-LD blocks as data, repaired where a template or a hand has slightly broken them."""

import json
import re
from typing import Any

import orjson
import turbohtml

from meta_crawler.extract.limits import MAX_DEPTH, MAX_REPAIRED_LENGTH, MAX_VALUES
from meta_crawler.extract.sources.schema_org.json_errors import (
    JsonFault,
    error_in,
    key_fault,
    syntax_fault,
)
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.patterns import pattern
from meta_crawler.records.types import JsonLdError

_OPENING_WRAPPER = pattern(r"\A(?:[\s/*]|<!--|-->|<!\[CDATA\[|>)*+")
# Strings are matched whole, so that nothing within one is taken for a fault.
_TOKEN = pattern(
    r"""(?P<string>"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)|'(?:[^'\\]++|\\.)*+(?:'|\\?\Z))"""
    r"|//[^\n]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)"
    r"""|,(?=\s*+[,\]}])|(?P<unseparated>[\]}](?=\s*+[\[{"]))""",
    re.DOTALL,
)
_ESCAPE_OR_QUOTE = pattern(r""""|\\(?:["'\\/bfnrt]|u[0-9a-fA-F]{4})?""")
_ESCAPED_START = pattern(r"[\s\[{]*&(?:quot|#0?34|#x22);")
# What may follow the last bracket of a block that was not cut off.
_HARMLESS_END = pattern(r"[\s;,/*]*(?:(?://|/\*|</|-->).*)?", re.DOTALL)
_ORJSON_DEPTH = 254


def read_blocks(blocks: list[str], cleaner: Cleaner) -> tuple[list[Any], list[JsonLdError]]:
    """The data of each block that holds an object or an array, and each broken block's error."""
    found: list[Any] = []
    errors = []
    allowance = MAX_REPAIRED_LENGTH
    for number, block in enumerate(blocks[:MAX_VALUES], 1):
        if not block.strip():
            cleaner.note("blank", "json_ld", None)
            continue
        fault = message = index = None
        try:
            data = orjson.loads(block)
        except orjson.JSONDecodeError as error:
            data, fault = _repaired(block, allowance), syntax_fault(block, error)
            message = f"{error.msg}, line {error.lineno}"
            allowance -= len(block)
        if isinstance(data, dict | list) and _is_shallow(data, block):
            index = len(found)
            found.append(data)
            if message:
                cleaner.note("repaired_json_ld", "json_ld", message)
            fault = fault or key_fault(block, data)
        else:
            cleaner.note("invalid_json_ld", "json_ld", message or block)
            problem = "too_deep" if isinstance(data, dict | list) else "not_an_object"
            fault = fault or JsonFault(problem, len(block) - len(block.lstrip()))
        if fault:
            errors.append(error_in(block, fault, number, index))
    return found, errors


def _repaired(block: str, allowance: int) -> Any:
    text = _OPENING_WRAPPER.sub("", block, count=1)
    if _ESCAPED_START.match(text):
        text = turbohtml.unescape(text)
    before, closing, after = text.rpartition("]]>")
    if closing and "}" not in after:
        text = before
    start = re.search(r"[\[{]", text)
    end = max(text.rfind("}"), text.rfind("]")) + 1
    # Completing a block that was cut off would invent the end of a value.
    if not start or not _HARMLESS_END.fullmatch(text, end):
        return None
    text = text[start.start() : end]
    try:
        try:
            values = json.loads(f"[{_TOKEN.sub(_mended, text)}]", strict=False)
            data = values[0] if len(values) == 1 else values
        except ValueError:
            if len(text) > allowance:
                return None
            import json_repair  # Slow to load, and it guesses, so it comes last.

            data = json_repair.loads(text, skip_json_loads=True)
        # These parsers allow what orjson will not write, such as NaN and lone surrogates.
        return orjson.loads(orjson.dumps(data)) or None
    except (ValueError, TypeError, RecursionError):
        return None


def _mended(token: re.Match[str]) -> str:
    if token.lastgroup == "string":
        return f'"{_ESCAPE_OR_QUOTE.sub(_json_escape, token[0][1:-1])}"'
    return f"{token[0]}," if token.lastgroup == "unseparated" else ""


def _json_escape(found: re.Match[str]) -> str:
    """A backslash that escapes nothing is a character of the text."""
    return {'"': '\\"', "\\'": "'", "\\": "\\\\"}.get(found[0], found[0])


def _is_shallow(data: Any, block: str) -> bool:
    """orjson has a limit of depth, so padding the data up to it is the quickest measure."""
    if block.count("{") + block.count("[") <= MAX_DEPTH:
        return True
    for _ in range(_ORJSON_DEPTH - MAX_DEPTH):
        data = [data]
    try:
        orjson.dumps(data)
    except TypeError:
        return False
    return True
