"""The crontab lines in the docs, run as cron runs it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import ROOT
from tests.support.site import Reply, page


def documented_command(url, marker):
    lines = re.findall(r"```crontab\n(.*)\n```", (ROOT / "docs" / "deploying.md").read_text())
    (line,) = (line for line in lines if marker in line)
    assert "%" not in line, "cron reads % as a line break"
    command = line.split(maxsplit=5)[5].replace("https://example.com", url)
    return command.replace("/srv/meta_crawler/.venv/bin", str(Path(sys.executable).parent))


@pytest.mark.parametrize("marker", ["site.duckdb", "last.json"])
def test_a_crontab_line_prints_only_changes_and_failures(serve, tmp_path, marker):
    site = serve({"/": page("/a", title="Peat"), "/a": page(title="Sedge")})
    (tmp_path / "crawls").mkdir()

    def mail():
        return subprocess.run(
            ["/bin/sh", "-c", documented_command(site.url, marker)],
            cwd=tmp_path,
            env={"HOME": tmp_path, "PATH": "/usr/bin:/bin", "PYTHONPATH": ROOT},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout

    assert mail() == ""
    assert mail() == ""
    del site.pages["/"]
    assert mail() == f"error: cannot read {site.url}: HTTP 404\n"
    site.pages |= {"/": page("/a", title="Moss"), "/a": Reply(status=500)}
    changes = mail()
    assert "Peat" in changes
    assert "Moss" in changes
    site.pages["/a"] = page(title="", head="<meta name=robots content=noindex>")
    changes = mail()
    assert "(noindex, 1 page)" in changes
    assert "(title-missing, 1 page)" in changes
    assert ("Sedge" in changes) == (marker == "site.duckdb")
