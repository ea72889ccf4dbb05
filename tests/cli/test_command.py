import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from meta_crawler.cli.main import main
from tests.support.commands import META_CRAWLER, finish, run, start
from tests.support.site import Reply, page


def test_one_page_from_a_url_a_file_or_stdin(serve, tmp_path):
    html = page(title="Tørv \x9b2J", head="<link rel=icon href=/i.png>")
    site = serve({"/": html})
    (tmp_path / "saved.html").write_text(html, encoding="utf-8")
    piped = start([*META_CRAWLER, "-", "--url", site.url], stdin=subprocess.PIPE)
    for shown in (
        run(*META_CRAWLER, site.url),
        run(*META_CRAWLER, "saved.html", "--url", site.url, cwd=tmp_path),
        finish(piped, stdin=html),
    ):
        result = json.loads(shown.out)["result"]
        assert (result["title"][:4], result["favicon"]) == ("Tørv", f"{site.url}i.png")
        assert "\x9b" not in shown.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["site.duckdb"], "did you mean meta-crawler audit site.duckdb"),
        (["audti"], "not a URL, a file or a command"),
        (["absent.html"], "No such file"),
        (["ftp://127.0.0.1/"], "must be an http(s) URL"),
        (["crawl"], "url is missing"),
        (["crawl", "http://127.0.0.1:9/", "--limt", "5"], "did you mean --limit"),
        (["crawl", "http://127.0.0.1:9/", "-s", "DOWNLOAD_TIMEOUT=soon"], "soon"),
    ],
)
def test_a_bad_command_line_is_one_line(arguments, cause):
    ended = run(*META_CRAWLER, *arguments)
    assert cause in ended.error
    assert (ended.status, ended.err.count("\n"), ended.out) == (2, 1, "")


@pytest.mark.parametrize(("arguments", "status"), [([], 2), (["help"], 0)])
def test_a_newcomer_is_shown_the_commands(capsys, arguments, status):
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(arguments))
    assert (ended.value.code, "audit URL" in "".join(capsys.readouterr())) == (status, True)


def test_audit_reads_a_saved_xhtml_page_as_xml(capsys, tmp_path):
    (path := tmp_path / "saved.xhtml").write_text(
        '<html xmlns="http://www.w3.org/1999/xhtml"><head><script/><title>T</title></head></html>'
    )
    main(["audit", str(path), "--all"])
    assert "title-short" in capsys.readouterr().out


def test_crawl_from_another_folder_to_stdout_with_flags(serve, tmp_path):
    site = serve({"/": page("/a", "/b", "/c", "/d"), "*": page(title="T")})
    flags = ["--blacklist", "/a,/b", "--blacklist=/c", "--no-sitemap", "--select", "t=title::text"]
    ended = run(*META_CRAWLER, "crawl", site.url, *flags, "-q", cwd=tmp_path)
    assert [record["selected"]["t"] for record in json.loads(ended.out)] == ["A page", "T"]
    assert (ended.status, ended.err, len(site.log)) == (0, "", 3)


def test_a_terminal_gets_a_progress_bar(serve, out):
    site = serve({"/": page("/a"), "/a": Reply(page(), delay=1)})
    screen, terminal = pty.openpty()
    process = start(
        [*META_CRAWLER, "crawl", site.url, "-o", out], {"TERM": "xterm"}, stderr=terminal
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:
        while chunk := file.read(4096):
            shown += chunk
    assert finish(process).status == 0
    assert b"1 of 2 pages" in shown
    assert b"Read 2 pages" in shown.rpartition(b" of 2 pages")[2]


def test_one_page_takes_its_user_agent_without_scrapy(serve):
    site = serve({"/": page()})
    flags = ["-s", "USER_AGENT=Mine", "-s", 'DEFAULT_REQUEST_HEADERS={"Accept-Language": "de"}']
    ended = run(*META_CRAWLER, site.url, *flags, env={"PYTHONPROFILEIMPORTTIME": "1"})
    (asked,) = site.log
    assert (asked.headers["User-Agent"], asked.headers["Accept-Language"]) == ("Mine", "de")
    assert ("pycurl" in ended.err, "scrapy" in ended.err, ended.status) == (True, False, 0)
