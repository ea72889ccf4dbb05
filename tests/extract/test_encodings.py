"""Bytes are read as a browser reads them; text is taken as it is."""

import pytest

from meta_crawler import from_string


@pytest.mark.parametrize(
    ("title", "encoding", "start", "content_type"),
    [
        ("泥炭の話", "shift_jis", "<meta http-equiv=content-type content='x;charset=sjis'>", None),
        ("泥炭沼泽", "gbk", "<meta charset=gb2312>", "text/html"),
        ("Торф и мох", "cp1251", "", 'text/html; charset="Windows-1251"'),
        ("Tourbière", "utf-8", "<meta charset=latin1>", "text/html;charset=UTF-8"),
        ("Tourbière", "utf-8", "<meta charset=utf-8>", "text/html; charset=unknown"),
        ("Tourbière", "utf-8", "", None),
        ("Tourbière", "utf-8", "<?xml version='1.0' encoding='utf-8'?>", "application/xhtml+xml"),
        ("Tourbière", "utf-8-sig", "", "text/html; charset=iso-8859-1"),
        ("Tourbière", "utf-16", "", None),
        ("“Tourbière”", "cp1252", "<meta charset=iso-8859-1>", None),
        ("Rašelina", "cp1250", f"<!--{' ' * 2000}--><meta charset=windows-1250>", None),
    ],
    ids=range(11),
)
def test_bytes(title, encoding, start, content_type):
    page = f"{start}<title>{title}</title>".encode(encoding)
    assert from_string(page, content_type=content_type)["result"]["title"] == title


def test_text_ignores_every_declared_charset():
    page = "<meta charset=shift_jis><title>Tourbière</title>"
    record = from_string(
        page, content_type="text/html; charset=koi8-r", select={"t": "title::text"}
    )
    assert record["result"]["title"] == record["selected"]["t"] == "Tourbière"


def test_a_lone_surrogate_costs_only_itself():
    assert from_string("<title>Peat \ud800 bog</title>")["result"]["title"] == "Peat ? bog"
