"""Where a JSON-LD block goes wrong for a strict reader, and in what way."""

import re
from typing import Any, NamedTuple

import orjson

from meta_crawler.net.urls import without_credentials
from meta_crawler.patterns import pattern
from meta_crawler.records.types import JsonLdError

_MOST_CHARACTERS_AROUND, _LINES_AROUND = 160, 2
# Each problem, the end of the text before it, and the start of the text at it. The first counts.
_PROBLEMS = (
    ("cut_off", "", r"\s*\Z"),
    ("trailing_comma", "", r",\s*[\]}]"),
    ("template_code", "", r"\{%|<[?%]|[$#]\{"),
    ("template_code", r"\{", r"[{%]"),
    ("comment", "", r"/[/*]|<!--|-->|<!\[CDATA\["),
    ("html_escaped", "", r"&#?\w+;"),
    ("html_tag", "", "<"),
    ("control_character", "", r"[\x00-\x1f]"),
    ("invisible_character", "", r"[\xa0\u2000-\u200f\u2028\u2029\u3000\ufeff]"),
    ("bad_escape", "", r"\\"),
    ("wrong_quotes", "", "['‘’“”„`]"),
    ("extra_comma", r"[,\[{]\s*", ","),
    ("missing_value", r":\s*", r"[,}]"),
    ("bad_number", r":\s*-?\d[\d.]*,?", r"\d|(?<=\.)"),
    ("bad_number", r":\s*", r"[-+.]?\d"),
    ("unquoted_key", r"[,{]\s*", r"[\w@$-]+\s*:"),
    ("bare_word", r"(?:[:,\[]|\A)\s*", r"[^\W\d]"),
    ("missing_colon", r'[,{]\s*"[^"]*"\s*', r'(?:"[^"]*"|[\w.]+)\s*[,}]|[\[{=]'),
    ("missing_comma", r'["\]}\w]\s*', r'"[^"]*"\s*[:,\]]|[\[{]'),
    ("unescaped_quote", r'"\s*', r"[^\]}]"),
    ("wrong_bracket", "", r"[\]}]"),
)
_KEY_OR_BRACE = pattern(r'("(?:[^"\\]++|\\.)*+")(\s*+:\s*+)?|[{}]')
_ID_THAT_IS_NO_TEXT = pattern(rb'"@id":[^"n]')


class JsonFault(NamedTuple):
    problem: str
    position: int


def syntax_fault(block: str, error: orjson.JSONDecodeError) -> JsonFault:
    at = error.pos
    if "after document" in error.msg and not block.startswith(("/", "<!", "-->"), at):
        return JsonFault("text_after_end", at)
    before = block[max(0, at - _MOST_CHARACTERS_AROUND) : at]
    for problem, ending, start in _PROBLEMS:
        if re.compile(start).match(block, at) and re.search(rf"{ending}\Z", before):
            return JsonFault(problem, min(at, len(block.rstrip())))
    return JsonFault("syntax", at)


def key_fault(block: str, data: Any) -> JsonFault | None:
    """In a block that parses: a key that is twice in one object, or an `@id` that is no text."""
    # A repeated key loses its quotation marks on the way through, so most blocks need no walk.
    again = orjson.dumps(data)
    if again.count(b'"') == block.count('"') and not _ID_THAT_IS_NO_TEXT.search(again):
        return None
    open_objects: list[set[str]] = []
    for token in _KEY_OR_BRACE.finditer(block):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            if (key := orjson.loads(token[1])) in open_objects[-1]:
                return JsonFault("repeated_key", token.start())
            if key == "@id" and not block.startswith(('"', "null"), token.end()):
                return JsonFault("id_not_text", token.start())
            open_objects[-1].add(key)
    return None


def error_in(block: str, fault: JsonFault, number: int, index: int | None) -> JsonLdError:
    at = fault.position
    before = block[max(0, at - _MOST_CHARACTERS_AROUND) : at].split("\n")[-1 - _LINES_AROUND :]
    after = block[at : at + _MOST_CHARACTERS_AROUND].split("\n")[: 1 + _LINES_AROUND]
    return JsonLdError(
        block=number,
        index=index,
        line=block.count("\n", 0, at) + 1,
        column=at - block.rfind("\n", 0, at),
        problem=fault.problem,
        before=without_credentials("\n".join(before)).lstrip("\n"),
        after=without_credentials("\n".join(after)).rstrip(),
    )
