import json
from itertools import count

import pytest

from meta_crawler.errors import PageTooLargeError
from meta_crawler.extract import limits
from meta_crawler.extract.document import Document
from tests.extract.pages import PROSE, URL, article, html, read


@pytest.mark.parametrize("seconds_a_piece", [0, 0.002])
def test_whether_a_page_is_read_does_not_depend_on_the_machine_s_speed(
    monkeypatch, seconds_a_piece
):
    monkeypatch.setattr(limits.time, "thread_time", count(step=seconds_a_piece).__next__)
    rows = b"<p>Some words.</p>" * 20_000
    limits.enforce_limits(rows + b"<font>A row" * 5000)
    with pytest.raises(PageTooLargeError, match="never closed"):
        limits.enforce_limits(b"<font>" * 30_000 + rows)


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        ("<div itemscope itemtype=https://schema.org/Article>", "<div itemprop=description>"),
        ("<div vocab=https://schema.org/ typeof=Article>", "<div property=description>"),
        ("", "<div><h1>"),
    ],
)
def test_unclosed_elements_do_not_multiply_the_record(opening, unit):
    body = opening + (unit + PROSE) * 300
    record = read(body=body)
    assert len(json.dumps(record)) < 8 * len(body)
    assert (
        record["result"]["summary"].startswith("Peat")
        if opening
        else record["source"]["html_meta"]["h1"]
    )


@pytest.mark.parametrize(
    "unclosed",
    [
        "<p>" + "".join(f"<b class=b{number}>" for number in range(400)),
        "<p>" + "<b><I><font size=2><em>" * 3,
        "<strong>" * 5000,
    ],
    ids=["distinct", "few", "deep"],
)
def test_unclosed_formatting_does_not_multiply_the_tree(unclosed):
    page = html(body=article() + unclosed + "<p>Moss" * 10_000)
    document = Document(page, URL, {})
    assert len(document.tree.select("*")) <= page.count("<")
    assert document.tree.text.count("Moss") == 10_000


def test_a_long_page_with_a_few_slips_keeps_its_formatting():
    page = html(body="<p><b>Moss</b></p>" * 3000 + "<p><b><i><u>Peat")
    assert len(Document(page, URL, {}).tree.select("b")) == 3001
