import itertools
import shutil
import subprocess
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.commands import SCRAPY_CRAWL, finish, spider_arguments, start, wait_until
from tests.support.ports import free_port

PASSWORD = "peat-and-moss"


class Redis:
    def __init__(self, folder):
        self._library = pytest.importorskip("redis", reason="the redis extra is missing")
        if not shutil.which("redis-server"):
            pytest.skip("redis-server is not installed")
        self.port = free_port()
        self.password = PASSWORD
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        settings = {"bind": "127.0.0.1", "port": self.port, "save": "", "requirepass": PASSWORD}
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        self.process = start(["redis-server", *flags], cwd=folder, stdout=subprocess.DEVNULL)
        self.client = self._library.from_url(self.url)
        wait_until(self._answers)

    def _answers(self):
        with suppress(self._library.ConnectionError):
            return self.client.ping()

    def key(self, name):
        return next(iter(self.client.keys(f"meta_crawler:*:{name}")), "none")

    def wait_for_workers(self, count):
        wait_until(lambda: self.client.zcard(self.key("workers")) == count)

    def stop(self):
        self.process.kill()
        self.process.communicate()


@dataclass
class Worker:
    process: subprocess.Popen
    feed: Path

    def finish(self):
        return finish(self.process, self.feed)


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path)
    yield server
    server.stop()


@pytest.fixture
def worker(redis, tmp_path):
    """Start `scrapy crawl meta -a redis=...` with a feed of its own, and options as keywords."""
    numbers = itertools.count(1)
    with ExitStack() as processes:

        def worker(url, *flags, feed="jsonl", **options):
            path = tmp_path / f"part-{next(numbers)}.{feed}"
            arguments = spider_arguments(**{"url": url, "redis": redis.url, **options})
            process = start([*SCRAPY_CRAWL, *arguments, *flags, "-o", path])
            processes.callback(process.kill)
            return Worker(process, path)

        yield worker


class Gate(threading.Event):
    def before(self, reply):
        """A page that is held back until the gate is set."""

        def answer(asked):
            self.wait()
            return reply

        return answer


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.set()


@pytest.fixture
def crawl_together(worker, redis, gate):
    """Run two workers on a site whose first page waits at the gate until both have joined."""

    def crawl_together(url, *flags, **options):
        workers = [worker(url, *flags, **options) for _ in range(2)]
        redis.wait_for_workers(2)
        gate.set()
        return [each.finish() for each in workers]

    return crawl_together
