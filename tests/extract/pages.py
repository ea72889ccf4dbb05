"""Small pages, built from the parts that a test is about."""

import json
from html import escape

from meta_crawler import from_string

SITE = "https://almanac.invalid"
URL = f"{SITE}/notes/peat?from=menu"
PROSE = (
    "Peat builds up where waterlogged ground keeps dead moss from rotting. "
    "A raised bog gains about one millimetre of peat in a year, and holds it for millennia."
)


def html(head="", body="", root=""):
    return f"<!doctype html><html {root}><head>{head}</head><body>{body}</body></html>"


def read(head="", body="", root="", url=URL, **options):
    record = from_string(html(head, body, root), url, **options)
    assert "extractor_failed" not in codes(record), record["notes"]
    return record


def result(head="", body="", root="", url=URL):
    return read(head, body, root, url)["result"]


def codes(record):
    return [note["code"] for note in record["notes"]]


def meta(name, value, attribute=None):
    attribute = attribute or ("property" if ":" in name and "twitter" not in name else "name")
    return f'<meta {attribute}="{name}" content="{escape(value)}">'


def metas(*pairs):
    return "".join(meta(*pair) for pair in pairs)


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


def json_ld(data):
    return script(json.dumps(data))


def node(kind="Article", **properties):
    return {"@type": kind, **properties}


def article(header="", text=f"<p>{PROSE}</p>"):
    return f"<article><h1>How peat forms</h1>{header}{text}</article>"
