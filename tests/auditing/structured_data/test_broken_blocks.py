"""JSON-LD that a strict reader refuses: where, why, and what it costs."""

import json
import random

import pytest

from meta_crawler.auditing.broken_blocks import broken_blocks
from meta_crawler.auditing.structured_data import validate
from tests.auditing.crawls import html
from tests.auditing.structured_data.markup import CONTEXT, PRODUCT, VIDEO, blocks
from tests.extract.pages import read


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


def errors_in(text):
    return read(script(text))["source"]["schema_org"]["json_ld_errors"]


@pytest.mark.parametrize(
    ("marked", "problem"),
    [
        ('{"é": 1^,\n}', "trailing_comma"),
        ('{"a": 1,^, "b": 2}', "extra_comma"),
        ('{"a": "x"\n ^"b": 2}', "missing_comma"),
        ('{"a": ["x", "y" ^"z"]}', "missing_comma"),
        ('{"a": [{"b": 1} ^{"b": 2}]}', "missing_comma"),
        ('{"a" ^"x"}', "missing_colon"),
        ('{"a": ^, "b": 1}', "missing_value"),
        ('{"a": "the "^big" pond"}', "unescaped_quote"),
        ('{"a": "x^\ny"}', "control_character"),
        ('{"a": "it^\\\'s"}', "bad_escape"),
        ("{^'a': 1}", "wrong_quotes"),
        ("{^“a”: 1}", "wrong_quotes"),
        ("{^a: 1}", "unquoted_key"),
        ('{"a": ^undefined}', "bare_word"),
        ('{"a": 1,^50}', "bad_number"),
        ('{"a": ^01}', "bad_number"),
        ('{"a": [1^}', "wrong_bracket"),
        ('{"a": 1}^{"b": 1}', "text_after_end"),
        ('{"a": 1, ^// why\n"b": 1}', "comment"),
        ("{^&quot;a&quot;: 1}", "html_escaped"),
        ('{"a": {^{ title }}}', "template_code"),
        ("^<?php echo $schema", "template_code"),
        ('{^\xa0"a": 1}', "invisible_character"),
        ('{"a": "x"^\n', "cut_off"),
        ('^"{\\"a\\": 1}"', "not_an_object"),
        ('{"a": {"b": 1}, "b": "}", ^"a" : 2}', "repeated_key"),
        ('{"a": 1, ^"\\u0061": 2}', "repeated_key"),
        ('{^"@id": 7}', "id_not_text"),
        ('[{"a": {^"@id": ["x"]}}]', "id_not_text"),
    ],
)
def test_a_fault_has_its_place_and_its_own_advice(marked, problem):
    before, after = marked.split("^")
    [error] = errors_in(before + after)
    assert (error["problem"], error["before"], error["after"]) == (problem, before, after.rstrip())
    lines = before.split("\n")
    assert (error["line"], error["column"]) == (len(lines), len(lines[-1]) + 1)
    assert "JSON library" not in broken_blocks(read(script(before + after)))[0].advice


def test_sound_blocks_have_no_error():
    assert errors_in(r'[{"a": "\u0022@id\":1", "@id": null}, {"a": {"a": "\"a\":"}}]') == []


def test_a_block_has_an_error_exactly_if_a_strict_reader_refuses_it():
    def once_each(pairs):
        if len(dict(pairs)) < len(pairs):
            raise ValueError

    chance, sound = random.Random(1), '{"a": [1, {"b": "x", "ab": {}}], "aa": "y", "b": 2}'
    for _ in range(300):
        at = chance.randrange(1, len(sound))
        text = sound[:at] + chance.choice(["", *'",:{}[]\\\n']) + sound[at + chance.randrange(2) :]
        try:
            json.loads(text, object_pairs_hook=once_each)
        except ValueError:
            assert len(errors_in(text)) == 1, text
        else:
            assert errors_in(text) == [], text


def test_a_broken_block_gives_no_rich_result_and_a_sound_one_still_does():
    sound = json.dumps(CONTEXT | PRODUCT)
    assert validate(read(script(sound) + blocks(VIDEO))).rich_results["Product snippet"]
    for ending in (",}", ', "name": "Spade"}', ', "@id": 7}'):
        found = validate(read(script(sound[:-1] + ending) + blocks(VIDEO))).rich_results
        assert (found["Product snippet"], found["Video"]) == (False, True)


def test_each_broken_block_is_a_finding(run, tmp_path):
    saved, slip = tmp_path / "page.html", script('\n{"name": "Peat",\n}')
    saved.write_text(html(extra=slip + blocks(VIDEO) + slip + script('{"name": "Pe')))
    audit = run("audit", saved, "--json", "--fail-on", "error")
    found = [each for each in audit.json["findings"] if each["rule"].endswith("json-ld")]
    assert (audit.status, {each["severity"] for each in found}) == (1, {"error"})
    assert sorted((each["detail"].partition(":")[0], each["value"]) for each in found) == [
        ("block 1, line 2, column 16", '{"name": "Peat", }'),
        ("block 3, line 2, column 16", '{"name": "Peat", }'),
        ("block 4, line 1, column 13", '{"name": "Pe'),
    ]
