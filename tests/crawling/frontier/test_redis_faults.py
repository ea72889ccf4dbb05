"""A Redis that is missing, goes away, or holds something else."""

import os
import pickle
import signal
import sys

import pytest

from meta_crawler import crawl
from meta_crawler.errors import ServiceError
from tests.support.commands import run, wait_until
from tests.support.site import page


class _MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.fixture
def busy_worker(serve, gate, worker):
    def busy_worker(**options):
        site = serve({"/": gate.before(page())})
        busy = worker(site.url, **options)
        wait_until(lambda: site.asked)
        return busy

    return busy_worker


def test_the_library_raises_when_redis_is_unreachable(serve, redis):
    site = serve({"/": page()})
    redis.process.kill()
    with pytest.raises(ServiceError, match=f"cannot use Redis at 127.0.0.1:{redis.port}"):
        crawl(site.url, redis=redis.url)
    assert not site.log


def test_a_wrong_password_is_not_shown(serve, worker, redis):
    site = serve({"/": page()})
    urls = [redis.url.replace(redis.password, wrong) for wrong in ("hunter2", "hunter2/")]
    workers = [worker(site.url, "-L", "DEBUG", redis=url) for url in urls]
    wrong, malformed = (each.finish() for each in workers)

    assert "invalid username-password pair" in wrong.error
    assert "percent-encoded" in malformed.error
    assert "hunter2" not in wrong.err + malformed.err


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda redis: redis.process.kill(), "cannot use Redis at 127.0.0.1"),
        (lambda redis: redis.process.send_signal(signal.SIGSTOP), "Timeout"),
        (lambda redis: redis.client.flushall(), "no longer holds this crawl"),
    ],
    ids=["dies", "hangs", "forgets"],
)
def test_redis_failing_midway_is_one_line(busy_worker, redis, mishap, cause):
    busy = busy_worker(redis=f"{redis.url}?socket_timeout=1")
    mishap(redis)
    failed = busy.finish()
    assert cause in failed.error
    assert failed.err.splitlines() == [failed.error]
    assert redis.password not in failed.err


def test_nothing_from_redis_is_unpickled(busy_worker, redis, tmp_path):
    busy = busy_worker()
    entry = b"0" * 21 + b"key\n" + pickle.dumps(_MakesAFolder(tmp_path / "ran"), protocol=0)
    redis.client.zadd(redis.key("state").replace(b":state", b":queue"), {entry: 0})
    assert "cannot read" in busy.finish().error
    assert not (tmp_path / "ran").exists()


def test_a_missing_extra_says_how_to_install_it(serve):
    without_extra = (
        "import sys; sys.modules['redis'] = None;"
        "from meta_crawler.cli.main import main; sys.exit(main())"
    )
    arguments = ["crawl", serve({}).url, "--redis", "redis://127.0.0.1:1"]
    assert "[redis]" in run(sys.executable, "-c", without_extra, *arguments).error
