"""URLs and changed values, made fit to read."""

from urllib.parse import quote, unquote

from hypothesis import example, given, settings
from hypothesis import strategies as st

from meta_crawler.auditing.report.texts import changed_part, readable

quick = settings(max_examples=60, derandomize=True, deadline=None)
words = st.text("ab 泥.", max_size=30)


@quick
@given(st.text())
@example("泥 \u202e/%")
def test_a_readable_url_is_the_same_url_and_hides_nothing(path):
    url = f"https://almanac.invalid/{quote(path)}"
    assert unquote(readable(url)) == unquote(url)
    assert readable(url).isprintable()
    assert " " not in readable(url)


def test_a_change_in_a_script_without_spaces_marks_only_its_characters():
    part = changed_part("泥炭地の鳥たち2026", "泥炭地の花たち2026")
    assert part == {"before": "泥炭地の", "old": "鳥", "new": "花", "after": "たち2026"}


@quick
@given(words, words)
def test_a_short_change_is_shown_whole(old, new):
    part = changed_part(old, new)
    assert [part["before"] + part[side] + part["after"] for side in ("old", "new")] == [old, new]


@quick
@given(words, words, st.sampled_from(["moss ", "泥"]))
def test_a_change_deep_in_a_long_text_shows(old, new, filler):
    part = changed_part(*(filler * 700 + text + filler * 700 for text in (old, new)))
    assert (part["old"] == part["new"]) == (old == new)
    assert sum(map(len, part.values())) < 1400
