import itertools
import subprocess
import threading
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.commands import SCRAPY_CRAWL, finish, spider_arguments, start
from tests.support.redis_server import RedisServer


@dataclass
class Worker:
    process: subprocess.Popen
    feed: Path

    def finish(self):
        return finish(self.process, self.feed)


@pytest.fixture
def redis(tmp_path):
    with closing(RedisServer(tmp_path)) as server:
        yield server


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
