"""A crawl is read however it was saved, and anything else gets a message that names the cause."""

import copy
import gzip
import json

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from meta_crawler.errors import CrawlFileError
from meta_crawler.records import crawl_files
from meta_crawler.records.crawl_files import read_records
from tests.auditing.crawls import failed, feed, hreflang, page, with_image

RECORDS = [page(title='<title>Tørv ]}, "苔" \\ 🌱</title>'), failed("/a"), page("/b", h1="")]
FEED = feed(RECORDS)
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
INDENTED = json.dumps(RECORDS, indent=2)
LAYOUTS = {
    "JSON Lines": LINES.encode(),
    "no last line break": LINES.strip().encode(),
    "blank lines": LINES.replace("\n", "\n\n").encode(),
    "one line": json.dumps(RECORDS).encode(),
    "indented": INDENTED.encode(),
    "sorted keys": json.dumps(RECORDS, sort_keys=True).encode(),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    "joined feeds": feed(RECORDS[:1]) + feed(RECORDS[1:]),
    "CRLF": FEED.replace(b"\n", b"\r\n"),
    "BOM": FEED.decode().encode("utf-8-sig"),
}
NOT_CRAWLS = [
    (b"", "is empty"),
    (b"[]", "holds no records"),
    (FEED[:-3], "is cut off"),
    (FEED[:-500], "is cut off"),
    (LINES.encode()[:-500], "is cut off"),
    (FEED[: FEED.index("苔".encode()) + 1], "is cut off"),
    (FEED.replace(b'"status":404', b'"status":four'), "line 3 is not valid JSON"),
    (LINES.encode()[:-2] + b",}\n", "is damaged: line 3"),
    (b"<!doctype html><title>Report</title>", "looks like HTML"),
    (b"url,status\nhttps://almanac.invalid/,200\n", "looks like CSV"),
    (gzip.compress(FEED), "unpack it"),
    (FEED.decode().encode("utf-16"), "save it as UTF-8"),
    (b"[1, 2]", "line 1 holds '1, 2]'"),
    (b'{"name": "package"}', 'record 1 has no "schema"'),
    (feed([page() | {"schema": 99}]), "upgrade meta_crawler"),
    (feed([page(), page() | {"status": "200"}]), 'in record 2, "status" cannot hold "200"'),
    (feed([page() | {"source": {}}]), '"source.open_graph" is missing'),
    (feed([page() | {"crawled_at": "03/01/2027"}]), "not an ISO 8601 time"),
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 500) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)
quick = settings(
    max_examples=80,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "saved.json").write_bytes(content)
        return tmp_path / "saved.json"

    return save


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_records(saved, content):
    assert list(read_records(saved(content))) == RECORDS


@pytest.mark.parametrize(("content", "cause"), NOT_CRAWLS, ids=[cause for _, cause in NOT_CRAWLS])
def test_what_is_not_a_crawl_gets_one_line_with_the_cause(run, saved, content, cause):
    status, out, err = run("audit", saved(content))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "saved.json" in err
    assert cause in err


def test_a_missing_file_and_a_folder(run, tmp_path):
    assert "does not exist" in run("audit", tmp_path / "none.json").err
    assert "Is a directory" in run("diff", tmp_path).err


@quick
@given(layout=st.sampled_from(list(LAYOUTS)), chunk=st.integers(16, 5000))
def test_records_may_straddle_the_chunks_that_are_read(saved, monkeypatch, layout, chunk):
    monkeypatch.setattr(crawl_files, "_CHUNK", chunk)
    assert list(read_records(saved(LAYOUTS[layout]))) == RECORDS


@quick
@given(whole=st.sampled_from([FEED, INDENTED.encode()]), share=st.floats(0, 1))
def test_a_list_cut_anywhere_is_known_to_be_cut_off(saved, whole, share):
    end = 1 + int(share * (whole.rindex(b"]") - 1))
    with pytest.raises(CrawlFileError, match="is cut off"):
        list(read_records(saved(whole[:end])))


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from places(child, (*path, key))


FULL = with_image("/a", tags={"extra": hreflang(("de", "/")), "icon": "<link rel=icon href=x:>"})
FULL |= {
    "redirects": ["https://almanac.invalid/x"],
    "rendered": {"engine": "x", "added": ["og:x"], "changed": []},
}


@settings(quick, max_examples=4)
@example(place=("result", "title"), value=[{}])
@given(place=st.sampled_from(list(places(FULL))), value=JSON)
def test_no_value_anywhere_in_a_record_gives_a_traceback(run, tmp_path, place, value):
    spoilt = parent = copy.deepcopy(FULL)
    for key in place[:-1]:
        parent = parent[key]
    parent[place[-1]] = value
    status, _, err = run(
        "diff",
        [FULL],
        [RECORDS[0], FULL | {"url": RECORDS[2]["url"]}, spoilt],
        "--html",
        tmp_path / "r.html",
    )
    assert status in (0, 1) or err.startswith("error: ")
