import csv
import json
import os
import resource
import signal
import threading

import pytest

from tests.support.commands import SCRAPY_CRAWL, finish, records_in, run, start, wait_until
from tests.support.site import page


@pytest.fixture
def site(serve):
    return serve({"/": page("/a"), "/a": page()})


@pytest.fixture
def stalling_site(serve):
    """Its first two pages come at once, and its third only when the test is over."""
    over = threading.Event()
    pages = {"/": page("/a"), "/a": page("/stall"), "/stall": lambda _: over.wait(100) and page()}
    yield serve(pages)
    over.set()


def command(site, *flags):
    return [*SCRAPY_CRAWL, "-a", f"url={site.url}", *flags]


def stall(site, *flags):
    process = start(command(site, *flags))
    wait_until(lambda: "/stall" in site.asked)
    return process


def test_lower_o_adds_to_the_array_and_upper_o_replaces_it(site, out):
    first = run(*command(site, "-o", out), output=out).records
    out.write_text(json.dumps(first, indent=2), encoding="utf-8-sig")
    out.chmod(0o640)
    second = run(*command(site, "-o", out), output=out)
    assert (second.records[:2], len(second.records)) == (first, 4)
    assert "Added 2 records to the 2 already in" in second.err
    assert out.stat().st_mode & 0o777 == 0o640
    assert len(run(*command(site, "-a", "limit=0", "-o", out), output=out).records) == 4
    assert len(run(*command(site, "-O", out), output=out).records) == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("out.json", '[{"name": "not ours"}]'),
        ("out.json", "[\n"),
        ("out.jsonl", 'notes\n{"sch'),
        ("out.csv", "a,b\n1,2\n"),
        ("out.xml", "<items/>"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_before_any_request(site, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert name in run(*command(site, "-o", tmp_path / name)).error
    assert ((tmp_path / name).read_text(), site.log) == (content, [])
    assert [file.name for file in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("target", ["file/out.json", "folder.json", "out.txt", "nope://a/b.json"])
def test_an_unwritable_target_is_refused_before_any_request(site, tmp_path, target):
    (tmp_path / "file").touch()
    (tmp_path / "folder.json").mkdir()
    assert run(*command(site, "-O", target if ":" in target else tmp_path / target)).error
    assert site.log == []


def test_a_full_disk_is_an_error_and_keeps_the_earlier_file(site, out):
    run(*command(site, "-o", out))
    earlier = out.read_bytes()
    for room in (len(earlier) // 2, len(earlier) * 3 // 2):
        limit = lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))  # noqa: E731
        assert "cannot write" in run(*command(site, "-o", out), preexec_fn=limit).error
        assert out.read_bytes() == earlier
    assert "No space left" in run(*command(site, "-o", "/dev/full:jsonl")).error


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_crawl_keeps_its_pages_beside_the_file(site, stalling_site, out, interrupt):
    earlier = run(*command(site, "-o", out), output=out).records
    process = stall(stalling_site, "-o", out)
    process.send_signal(interrupt)
    ended = finish(process, out)
    assert "interrupted" in ended.error
    (partial,) = set(out.parent.iterdir()) - {out}
    assert str(partial) in ended.err
    assert ended.records == earlier
    assert [record["start_url"] for record in records_in(partial)] == [stalling_site.url] * 2


def test_a_file_in_use_is_refused_and_a_kill_leaves_it_whole_and_free(site, stalling_site, out):
    earlier = run(*command(site, "-o", out), output=out).records
    process = stall(stalling_site, "-O", out)
    assert "in use" in run(*command(site, "-o", out)).error
    process.kill()
    assert finish(process, out).records == earlier
    assert len(run(*command(site, "-o", out), output=out).records) == 4
    assert list(out.parent.iterdir()) == [out]


def test_json_lines_stream_and_a_torn_line_does_not_spoil_the_next_run(
    site, stalling_site, tmp_path
):
    lines = tmp_path / "out.jsonl"
    process = stall(stalling_site, "-o", lines)
    wait_until(lambda: lines.read_bytes().count(b"\n") == 2)
    process.kill()
    finish(process)
    os.truncate(lines, lines.stat().st_size - 40)
    assert run(*command(site, "-o", lines), output=lines).paths == ["/", "/", "/a"]


def test_csv_is_flat_and_holds_no_formula(serve, tmp_path):
    head = '<meta name="keywords" content="tørv, bog"><meta name="author" content="@x, &quot;y">'
    site = serve({"/": page("/gone", title="=1+1", head=head)})
    table = tmp_path / "out.csv"
    for _ in range(2):
        assert run(*command(site, "-o", table)).status == 0
    assert table.read_bytes().startswith(b"\xef\xbb\xbf")
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["200", "404"] * 2
    assert (rows[2]["title"], rows[2]["keywords"]) == ("'=1+1", "tørv | bog")
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_a_link_to_the_file_stays_a_link(site, out, tmp_path):
    out.symlink_to(tmp_path / "real.json")
    assert len(run(*command(site, "-O", out), output=out).records) == 2
    assert out.is_symlink()


def test_a_closed_pipe_ends_the_crawl(site):
    process = start([*SCRAPY_CRAWL, "-a", f"url={site.url}", "-o-:jsonl"])
    process.stdout.close()
    assert "cannot write standard output" in process.stderr.read()
    assert process.wait() == 1


def test_batches_and_other_formats_still_work(site, tmp_path):
    batches = ("-s", "FEED_EXPORT_BATCH_ITEM_COUNT=1", "-o", tmp_path / "%(batch_id)d.json")
    assert run(*command(site, *batches)).err.count("Wrote 1 record to") == 2
    assert [len(records_in(tmp_path / f"{n}.json")) for n in (1, 2)] == [1, 1]
    assert run(*command(site, "-o", tmp_path / "out.xml")).status == 0
    assert (tmp_path / "out.xml").read_text().count("<item>") == 2


@pytest.mark.parametrize(
    ("value", "cause"), [("1 / 0", "ZeroDivision"), ("object()", "cannot write")]
)
def test_a_user_s_pipeline_that_loses_a_page_fails_the_crawl(site, out, tmp_path, value, cause):
    step = f"def process_item(self, item): return item.update(extra={value}) or item"
    (tmp_path / "mine.py").write_text(f"class Mine:\n    {step}")
    pipelines = ("-s", 'ITEM_PIPELINES={"mine.Mine": 500}', "-o", out)
    ended = run(*command(site, *pipelines), env={"PYTHONPATH": str(tmp_path)}, output=out)
    assert (ended.status, ended.records) == (1, None)
    assert cause in ended.err.splitlines()[-1]
