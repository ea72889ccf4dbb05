"""`meta_crawler.audit`."""

import asyncio
import gc
import json
import logging
import signal
import sys
import tempfile
from io import StringIO

import nbformat
import pytest
from nbclient import NotebookClient

from meta_crawler import audit, errors
from meta_crawler.api.audits.options import AUDIT_OPTIONS, AuditKeywords
from tests.auditing import crawls
from tests.support import commands
from tests.support.site import page


@pytest.fixture
def feed(tmp_path):
    path = tmp_path / "crawl.json"
    path.write_bytes(crawls.feed([crawls.page(), crawls.page("/a", h1=""), crawls.failed("/b")]))
    return path


def global_settings():
    handlers = map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))
    logs = logging.root.manager.disable, logging.getLogRecordFactory(), logging.root.handlers[:]
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), *handlers, *logs


def test_a_site_is_audited_twice_in_a_running_loop_and_nothing_is_left(
    serve, tmp_path, monkeypatch, capfd
):
    site = serve({"/": page("/a", "/gone"), "/a": page(title="Moss")})
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    async def as_in_jupyter():
        before = global_settings()
        with audit(site.url, only="link-*", fail_on="error") as whole:
            with audit(site.url, limit=1, overwrite_output=tmp_path / "site.duckdb") as part:
                assert (whole.pages, part.pages) == (3, 1)
                assert global_settings() == before
            assert [each["value"] for each in whole.findings] == [f"{site.url}gone"]
            assert (whole.failed, whole.totals["error"]) == (True, 1)
            assert whole.sql("SELECT count(*) FROM links WHERE source = ?", [site.url]) == [(2,)]
            whole.write_html(tmp_path / "report.html")

    asyncio.run(as_in_jupyter())
    assert "Broken link" in (tmp_path / "report.html").read_text("utf-8")
    assert (list(scratch.iterdir()), capfd.readouterr()) == ([], ("", ""))
    with audit(tmp_path / "site.duckdb") as one, audit(tmp_path / "site.duckdb") as other:
        assert one.findings == other.findings != []


def test_it_gives_what_the_command_prints(run, feed):
    with audit(feed, title_max=32) as result:
        for name in ("text", "json"):
            result.write(name, stream := StringIO())
            assert stream.getvalue() == run("audit", feed, "--title-max", 32, "--format", name).out
        printed = json.loads(stream.getvalue())
        assert (result.findings, result.totals) == (printed["findings"], printed["totals"])


def test_a_mistake_leaves_the_result_usable_and_the_crawl_whole(feed):
    content = feed.read_bytes()
    with audit(feed) as result:
        for query in ("DROP TABLE new.findings", "SELECT nothing", f"FROM read_text('{feed}')"):
            with pytest.raises(errors.QueryError):
                result.sql(query)
        with pytest.raises(errors.OutputError, match="is the crawl itself"):
            result.write("json", feed)
        assert result.sql("SELECT rule FROM findings ORDER BY 1") == [
            ("broken-page",),
            ("h1-missing",),
        ]
    assert feed.read_bytes() == content
    with pytest.raises(errors.MetaCrawlerError, match="closed"):
        result.sql("SELECT 1")


def test_a_mistyped_keyword_is_named(feed):
    with pytest.raises(errors.OptionError, match="did you mean 'fail_on'"):
        audit(feed, failon="error")


def test_the_type_checker_knows_every_option():
    assert AUDIT_OPTIONS.keys() <= AuditKeywords.__annotations__.keys()


def test_a_script_without_a_main_guard_runs_once_however_large_the_crawl(feed, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from meta_crawler import audit\n"
        "from meta_crawler.auditing import parallel\n"
        "parallel._ROWS_A_BATCH = parallel._BATCHES_ALONE = 1\n"
        f"print(len(audit({str(feed)!r}).findings))\n"
    )
    done = commands.run(sys.executable, script)
    assert (done.out, done.err) == ("2\n", "")


def test_in_jupyter(serve):
    site = serve({"/": page("/gone")})
    code = (
        "from meta_crawler import audit\n"
        f"with audit({site.url!r}, only='link-*', format='text') as result:\n"
        "    print(result.sql('SELECT count(*) FROM pages'))"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook, timeout=150).execute()
    shown = "".join(output["text"] for output in notebook.cells[0].outputs)
    assert ("Broken link" in shown, shown.endswith("[(2,)]\n")) == (True, True)
