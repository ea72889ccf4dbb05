"""The crontab line in the docs, run as cron runs it."""

import re
import subprocess
import sys
from pathlib import Path

from tests.support.commands import ROOT
from tests.support.site import page


def documented_command(url):
    (line,) = re.findall(r"```crontab\n(.*)\n```", (ROOT / "docs" / "deploying.md").read_text())
    assert "%" not in line, "cron reads % as a line break"
    command = line.split(maxsplit=5)[5].replace("https://example.com", url)
    return command.replace("/srv/meta_crawler/.venv/bin", str(Path(sys.executable).parent))


def test_the_crontab_line_prints_only_changes_and_failures(serve, tmp_path):
    site = serve({"/": page(title="Peat")})
    (tmp_path / "crawls").mkdir()

    def mail():
        return subprocess.run(
            ["/bin/sh", "-c", documented_command(site.url)],
            cwd=tmp_path,
            env={"HOME": tmp_path, "LOGNAME": "tova", "PATH": "/usr/bin:/bin", "SHELL": "/bin/sh"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout

    assert mail() == ""
    assert mail() == ""
    del site.pages["/"]
    assert mail() == f"error: cannot read {site.url}: HTTP 404\n"
    site.pages["/"] = page(title="Moss")
    changes = mail()
    assert "Peat" in changes
    assert "Moss" in changes
