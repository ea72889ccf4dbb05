"""The audit command: its options, its output, and which records it takes."""

import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from meta_crawler import from_string
from meta_crawler.auditing import parallel
from tests.auditing.crawls import SITE, TUESDAY, failed, feed, html, meta, page
from tests.support.commands import META_CRAWLER, ROOT

NO_ICON, NO_H1, NO_TITLE = page(icon=""), page("/a", h1=""), page("/b", title="")


def found(outcome):
    return [(f["rule"], f["url"].removeprefix(SITE)) for f in outcome.json["findings"]]


def test_all_lists_the_gravest_first_with_pages_values_and_fixes(run):
    records = [NO_ICON, page("/a", title="<title>Moss</title>"), failed("/b")]
    outcome = run("audit", records, "--all")
    assert outcome.out == (
        "error: Broken page (broken-page, 1 page)\n"
        "  Fix: Restore the page, redirect it, or correct the link that leads to it.\n"
        f"  {SITE}/b\n"
        f"    HTTP 404 (linked from {SITE}/)\n\n"
        "warning: Short title (title-short, 1 page)\n"
        "  Fix: Say more about the page: aim for 30 to 60 characters.\n"
        f"  {SITE}/a\n"
        "    <title>: Moss (4 characters)\n\n"
        "notice: No favicon declared (favicon-missing, 1 page)\n"
        '  Fix: Add a <link rel="icon">, unless the site serves /favicon.ico.\n'
        f"  {SITE}/\n\n"
        "3 pages: 1 error, 1 warning, 1 notice\n"
    )
    assert outcome.status == 0


def test_a_well_made_site_gets_one_line(run):
    status, out, err = run("audit", [page()], "--fail-on", "info", "--disable", "asset-*")
    assert (status, out, err.count("\n")) == (0, "1 page: no findings\n", 1)
    assert "Not run" in err
    assert ("link-broken" in err, "asset-broken" in err) == (True, False)


@pytest.mark.parametrize(
    ("record", "level", "status"),
    [(NO_ICON, "warning", 0), (NO_ICON, "info", 1), (NO_TITLE, "warning", 1)],
)
def test_fail_on(run, record, level, status):
    assert run("audit", [record], "--fail-on", level).status == status


def test_a_fault_of_a_template_is_one_line_and_the_widest_comes_first(run):
    records = [page(f"/blog/{n}", h1="", og_type="") for n in range(6)]
    records += [page(f"/shop/{n}", og_type="", **({} if n else {"h1": ""})) for n in range(9)]
    lines = [line for line in run("audit", records).out.splitlines() if "Fix:" not in line]
    assert lines[:-2] == [
        "warning: No Open Graph type (og-type-missing, all 15 pages)",
        f"  {SITE}/blog/0",
        "",
        "warning: No main heading (h1-missing, 7 pages)",
        f"  {SITE}/blog/0  all 6 pages under /blog/",
        f"  {SITE}/shop/0",
        "",
    ]
    assert run("audit", records, "--all").out.count(SITE) == 22


def test_page_text_is_no_formula_in_a_spreadsheet(run, tmp_path):
    paths = tmp_path / "findings.csv", tmp_path / "pages.csv"
    run("audit", [page(title="<title>=1+1</title>")], "--csv", paths[0], "--pages-csv", paths[1])
    assert all('"\'=1+1"' in path.read_text("utf-8") for path in paths)


def test_page_text_leaves_no_control_character_in_a_spreadsheet(run, tmp_path):
    paths = tmp_path / "findings.csv", tmp_path / "pages.csv"
    record = page()
    record["source"]["html_meta"]["titles"] = ["\x1b[2J\x9b\x00\u202eMoss"]
    run("audit", [record], "--csv", paths[0], "--pages-csv", paths[1])
    assert all(r"\x1b[2J\x9b\x00\u202eMoss" in path.read_text("utf-8") for path in paths)


def test_a_saved_page(run, tmp_path):
    (path := tmp_path / "page.html").write_text(html("/a", h1=""))
    assert found(run("audit", path, "--url", f"{SITE}/a", "--json")) == [("h1-missing", "/a")]


def test_several_processes_find_what_one_does(run, monkeypatch):
    old, new = ([page(f"/{n}", **{tag: ""}) for n in range(6)] for tag in ("h1", "icon"))
    alone = run("diff", old, new, "--json")
    for name, value in (("_ROWS_A_BATCH", 1), ("_BATCHES_ALONE", 1), ("_MOST_PROCESSES", 2)):
        monkeypatch.setattr(parallel, name, value)
    assert run("diff", old, new, "--json") == alone


def test_rules_can_be_switched_off(run):
    off = ["--disable", "title-*, favicon-missing", "--disable", "noindex"]
    outcome = run("audit", [NO_ICON, NO_H1, NO_TITLE], *off, "--json", "--fail-on", "error")
    assert (outcome.status, found(outcome)) == (0, [("h1-missing", "/a")])
    listed = run("audit", "--rules", *off).out
    assert "h1-missing" in listed
    assert "favicon-missing" not in listed


def test_a_threshold_changes_the_finding_and_its_fix(run):
    outcome = run("audit", [page()], "--title-min", "5", "--title-max", "20", "--json")
    [finding] = outcome.json["findings"]
    assert finding["rule"] == "title-long"
    assert "20 characters" in finding["fix"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--disable", "title-shrot"], "did you mean title-short?"),
        (["--title-max", "long"], "'long' is not a whole number"),
        (["--image-max-mb", "nan"], "'nan' is not a number"),
        (["--title-max", "10"], "--title-min (30) is above --title-max (10)"),
        (["--baseline", "pyproject.toml"], "line 1 is not valid JSON"),
        (["--baseline", "meta_crawler/py.typed"], "it is empty"),
        (["--baseline", "meta_crawler/record.schema.json"], "not the output of audit --json"),
        (["--csv", "a.csv", "--pages-csv", "a.csv"], "named for two outputs"),
        (["--fail-on", "fatal"], "invalid choice"),
    ],
)
def test_a_bad_option_is_named(run, options, message):
    outcome = run("audit", [page()], *options)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_later_reading_wins_where_two_start_urls_overlap(run):
    records = [page("/a", start="/shop/", at=TUESDAY, icon=""), page("/a", h1="")]
    assert found(run("audit", records, "--json")) == [("favicon-missing", "/a")]


def test_workers_files_are_one_crawl(run, tmp_path):
    (idle := tmp_path / "idle.jsonl").touch()
    title = "<title>One title that two pages have in common</title>"
    first = [page(), page("/a", title=title), failed("/c", None, "timed out")]
    second = [page(), page("/b", title=title), page("/c")]
    for files in ((first, second, []), (idle, second, first)):
        outcome = run("audit", *files, "--json")
        assert outcome.json["pages"] == 4
        assert found(outcome) == [("title-duplicate", "/a"), ("title-duplicate", "/b")]


def test_pages_without_a_url_are_audited_too(run, tmp_path):
    records = [from_string("<h1>One</h1>"), from_string("<h1>Two</h1>")]
    outcome = run("audit", records, "--json", "--html", tmp_path / "report.html")
    assert ("title-missing", "(page 2, which has no URL)") in found(outcome)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_page_text_cannot_steer_the_terminal(run, options):
    steering = "\x1b]0;x\x07\x9b2J\u202e[red]"
    record = page(card=meta("twitter:card", "x"))
    record["source"]["twitter_card"]["card"] = steering
    records = [record, failed(f"/{steering}", error=steering, referrer=steering)]
    for out in (run("audit", records, *options).out, run("diff", [page()], records, *options).out):
        assert "[red]" in out
        assert not re.search("[\x1b\x07\x9b\u202e]", out)


def test_a_terminal_gets_colour_and_the_first_pages(run, tmp_path):
    records = [failed(f"/é{number}") for number in range(12)]
    (tmp_path / "crawl.json").write_bytes(feed(records))
    ours, theirs = pty.openpty()
    command = [*META_CRAWLER, "audit", tmp_path / "crawl.json"]
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(command, stdout=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
    assert b"\x1b[1;31merror:" in shown
    assert (shown.count(rb"/\xe9"), b"Left out: " in shown) == (10, True)
    assert run("audit", records, "--all").out.count("HTTP 404") == 12


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("crawl.json", "is the crawl itself"),
        ("notes.txt", "is left as it is"),
        ("missing/report.html", "there is no folder"),
        ("", "is not a file"),
    ],
)
def test_a_report_overwrites_nothing_but_a_report(run, tmp_path, name, message):
    files = {tmp_path / "crawl.json": feed([page()]), tmp_path / "notes.txt": b"Buy boots."}
    for path, content in files.items():
        path.write_bytes(content)
    outcome = run("audit", tmp_path / "crawl.json", "--html", tmp_path / name)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_a_report_is_written_from_a_zipped_package(tmp_path):
    egg = shutil.make_archive(str(tmp_path / "egg"), "zip", ROOT, "meta_crawler")
    (tmp_path / "crawl.json").write_bytes(feed([NO_H1]))
    program = (
        "from meta_crawler.cli import audit as commands; print(commands.__file__);"
        "commands.run(['crawl.json', '--html', 'report.html'])"
    )
    environment = os.environ | {"PYTHONPATH": egg}
    out = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert out.decode().startswith(egg)
    assert "No main heading" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_rules_are_listed_for_programs_too(run):
    rules = run("audit", "--rules", "--json", "--title-max", "70").json["rules"]
    assert [rule["rule"] for rule in rules] == re.findall(r"(?m)^\S+", run("audit", "--rules").out)
    assert any("to 70 characters" in rule["fix"] for rule in rules)
