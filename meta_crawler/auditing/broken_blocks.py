"""A page's JSON-LD blocks that search engines skip, each with its place and what to do."""

from typing import NamedTuple

from meta_crawler.records.types import JsonLdError, Record

INVALID, REPAIRED = "invalid-json-ld", "repaired-json-ld"

_ADVICE = {
    "bad_escape": r"write a backslash as \\, or remove it",
    "bad_number": "write the number as in 1200.5, or put it in double quotes",
    "bare_word": "put the word in double quotes; only true, false and null go without",
    "comment": "remove the comment or CDATA marks, which JSON does not have",
    "control_character": r"in a string, write a line break as \n and a tab as \t; or close it",
    "cut_off": "the block ends too soon: close each string and bracket, and write </ as <\\/",
    "extra_comma": "remove the extra comma",
    "html_escaped": "do not HTML-escape the block: a script's text is read as it is",
    "html_tag": "remove the HTML tag",
    "id_not_text": "write @id as text in double quotes, such as a URL",
    "invisible_character": "replace the invisible character with a plain space",
    "missing_colon": "put a colon between the key and its value",
    "missing_comma": "put a comma before this",
    "missing_value": "give the key a value, or leave it out",
    "not_an_object": "write an object or an array; was the data encoded twice?",
    "repeated_key": "the key is in this object twice: write it once, with a list of its values",
    "template_code": "the template's code was not run",
    "text_after_end": "the JSON has ended before this: remove it, or put the objects in one array",
    "too_deep": "the data nests too deeply to be read",
    "trailing_comma": "remove the comma before the closing bracket",
    "unescaped_quote": r"write a quotation mark within a string as \"",
    "unquoted_key": "put the key in double quotes",
    "wrong_bracket": "this bracket does not match the last one that was opened",
    "wrong_quotes": "use straight double quotes",
}
_GENERAL_ADVICE = "this is not JSON: write the block with a JSON library"
_IN_SOUND_JSON = ("repeated_key", "id_not_text")
_RULE_OF_NOTE = {"invalid_json_ld": INVALID, "repaired_json_ld": REPAIRED}


class BrokenBlock(NamedTuple):
    """`kept_at` is its index in `json_ld`, if it is there. `before` and `after` are as written."""

    rule: str
    kept_at: int | None
    place: str | None
    advice: str
    before: str = ""
    after: str = ""


def broken_blocks(record: Record) -> list[BrokenBlock]:
    found = record["source"]["schema_org"]
    if errors := found.get("json_ld_errors"):
        return list(map(_of_error, errors))
    # Before schema 3 there was only a note, which does not say of which block it is.
    is_alone = len(found["json_ld"]) == 1
    return [
        BrokenBlock(rule, 0 if is_alone and rule == REPAIRED else None, None, note["value"] or "")
        for note in record["notes"]
        if (rule := _RULE_OF_NOTE.get(note["code"]))
    ]


def _of_error(error: JsonLdError) -> BrokenBlock:
    is_repaired = error["index"] is not None and error["problem"] not in _IN_SOUND_JSON
    return BrokenBlock(
        REPAIRED if is_repaired else INVALID,
        error["index"],
        f"block {error['block']}, line {error['line']}, column {error['column']}",
        _ADVICE.get(error["problem"], _GENERAL_ADVICE),
        error["before"],
        error["after"],
    )
