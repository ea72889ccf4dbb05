"""A real redis-server on loopback, with a password."""

import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.support.commands import start, wait_until
from tests.support.ports import free_port

PASSWORD = "peat-and-moss"


class RedisServer:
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

    def close(self):
        self.process.kill()
        self.process.communicate()
