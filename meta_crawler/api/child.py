"""Run a job in a child process: Scrapy runs only once in a process, and takes its event loop."""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import orjson

from meta_crawler.crawling.job import Job, Report
from meta_crawler.errors import CrawlInterruptedError
from meta_crawler.records.types import Record

_GRACE_SECONDS = 10
_BATCH_BYTES = 1 << 20


def run_job(job: Job) -> Report:
    """The crawl's report, once it has ended. Its error is in the report, and is not raised."""
    with closing(ChildCrawl(job)) as child:
        return child.report()


class ChildCrawl:
    """A running crawl. Records come through a file, so that a slow reader cannot stall it."""

    def __init__(self, job: Job, *, streams: bool = False) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="meta_crawler-")
        records = Path(self._folder.name, "records.jsonl")
        self._report = Path(self._folder.name, "report")
        message = pickle.dumps((replace(job, stream=records) if streams else job, self._report))
        self._records = records.open("w+b")
        self._unfinished_line = b""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "meta_crawler.api.crawl_process"],
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Ctrl-C is for the caller, who then stops the child once.
            start_new_session=True,
        )
        assert self._process.stdin
        self._pipe = self._process.stdin
        with suppress(BrokenPipeError):
            self._pipe.write(message)
            self._pipe.flush()

    def read(self) -> list[Record] | None:
        """The records written since the last call; None at the end. Raises the crawl's error."""
        has_ended = self._process.poll() is not None
        if data := self._records.read(_BATCH_BYTES):
            *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
            return list(map(orjson.loads, lines))
        if not has_ended:
            return []
        if error := self.report().error:
            raise error
        return None

    def report(self) -> Report:
        """How the crawl went. This waits for its end."""
        status = self._process.wait()
        if not self._report.exists():
            lost = f"the crawl's process ended early, with status {status}"
            return Report(CrawlInterruptedError(lost))
        report: Report = pickle.loads(self._report.read_bytes())
        return report

    def close(self) -> None:
        try:
            with suppress(BrokenPipeError):
                self._pipe.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        finally:
            self._process.kill()
            self._process.wait()
            self._records.close()
            self._folder.cleanup()
