import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.commands import META_CRAWLER, ROOT, run, wait_until

SPLASH_FLAGS = "--ip 127.0.0.1 --disable-xvfb --disable-ui --browser-engines=webkit"
SPLASH_ENVIRONMENT = {
    "QT_QPA_PLATFORM": "offscreen",
    "QTWEBENGINE_CHROMIUM_FLAGS": "--no-sandbox --disable-background-networking",
}


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_splash():
    python = Path(os.environ.get("SPLASH_PYTHON", ROOT / ".splash/bin/python"))
    if not python.exists():
        pytest.skip(f"no Splash at {python}: set SPLASH_PYTHON (see docs/architecture.md)")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [python, "-m", "splash.server", "--port", str(port), *SPLASH_FLAGS.split()]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | SPLASH_ENVIRONMENT, **quiet) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, "Splash did not start"
            process.url = f"http://127.0.0.1:{port}"
            yield process
        finally:
            process.kill()


@pytest.fixture
def own_splash():
    """A Splash that the test may stop."""
    with running_splash() as process:
        yield process


@pytest.fixture(scope="session")
def splash():
    with running_splash() as process:
        yield ["--render", "splash", "-s", f"SPLASH_URL={process.url}"]


@pytest.fixture(scope="session")
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    return path


@pytest.fixture(scope="session")
def playwright(chromium):
    if not find_spec("scrapy_playwright"):
        pytest.skip("scrapy-playwright is not installed")
    return ["--render", "playwright"]


@pytest.fixture(scope="session", params=["playwright", "splash"])
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def render(request, engine):
    """The flags that render with each engine in turn."""
    return request.getfixturevalue(engine)


@pytest.fixture
def crawl(out):
    def crawl(*words, command=META_CRAWLER, **details):
        return run(*command, "crawl", *words, "-O", out, output=out, **details)

    return crawl
