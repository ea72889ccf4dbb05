"""Run the project's commands as a user does, each in a process of its own."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]
SCRAPY_CRAWL = [sys.executable, "-m", "scrapy", "crawl", "meta"]
# Made-up host names must not be sent to a name server.
SCRAPY_CRAWL_WITHOUT_DNS = [
    sys.executable,
    "-c",
    "from meta_crawler.net import addresses; from scrapy.cmdline import execute;"
    "addresses.look_up = lambda host: []; execute()",
    *SCRAPY_CRAWL[3:],
]
META_CRAWLER = [sys.executable, "-m", "meta_crawler"]
# For the address check, 127.0.0.2 stands in for the public internet.
PUBLIC_STAND_IN = "127.0.0.2"
WITH_STAND_IN = [
    sys.executable,
    "-c",
    "import sys; from meta_crawler.net import addresses;"
    "from meta_crawler.cli.main import main;"
    f"addresses.is_public = {PUBLIC_STAND_IN!r}.__eq__; sys.exit(main())",
]


@dataclass
class Run:
    status: int
    out: str
    err: str
    records: list | None = None

    @property
    def paths(self):
        return sorted(path_of(record["url"]) for record in self.records)

    def record(self, path):
        (found,) = [record for record in self.records if path_of(record["url"]) == path]
        return found

    @property
    def error(self):
        """The one line that a failure ends with."""
        assert self.status != 0
        assert "Traceback" not in self.err
        (line,) = [line for line in self.err.splitlines() if line.startswith("error: ")]
        return line


def path_of(url):
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


def start(command, env=None, cwd=ROOT, **details):
    kept = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    return subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env={**kept, "PYTHONPATH": str(ROOT), **(env or {})},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **details},
    )


def finish(process, output=None, stdin=None):
    try:
        out, err = process.communicate(stdin, timeout=150)
    finally:
        process.kill()
    return Run(process.returncode, out, err, records_in(output) if output else None)


def run(*command, output=None, **details):
    return finish(start(command, **details), output)


def spider_arguments(**options):
    pairs = (
        f"{k}={json.dumps(v) if isinstance(v, list | dict) else v}" for k, v in options.items()
    )
    return [word for pair in pairs for word in ("-a", pair)]


def records_in(path):
    if not path.is_file() or path.suffix not in (".json", ".jsonl"):
        return None
    content = path.read_bytes()
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in content.splitlines()]
    return json.loads(content)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
