"""Deploy a copy of the project to a real Scrapyd that has nothing but the dependencies."""

import json
import shutil
import site as python_site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
import requests

from tests.support.commands import ROOT, path_of, run, start, wait_until
from tests.support.ports import free_port
from tests.support.redis_server import RedisServer
from tests.support.site import page
from tests.support.site_files import query

DEPLOYED_VERSION = "99.0"
WITHOUT_THE_CHECKOUT = {"PYTHONPATH": ""}


class Node:
    def __init__(self, folder):
        self.folder = folder
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        configuration = (ROOT / "scrapyd.conf").read_text()
        (folder / "scrapyd.conf").write_text(f"{configuration}http_port = {port}\n")
        command = [_python_with_dependencies(folder / "venv"), "-m", "scrapyd", "-l", "node.log"]
        self._process = start(command, WITHOUT_THE_CHECKOUT, folder, stderr=subprocess.DEVNULL)

    def get(self, path):
        with suppress(requests.ConnectionError):
            return requests.get(self.url + path, timeout=60)

    def run_job(self, job, **arguments):
        """The job's records and its log."""
        form = {"project": "meta_crawler", "spider": "meta", "jobid": job, **arguments}
        assert requests.post(f"{self.url}schedule.json", form, timeout=60).json()["status"] == "ok"
        wait_until(lambda: self.get(f"status.json?job={job}").json()["currstate"] == "finished")
        items = self.get(f"items/meta_crawler/meta/{job}.jl")
        records = [json.loads(line) for line in items.content.splitlines()] if items else []
        return records, self.get(f"logs/meta_crawler/meta/{job}.log").text

    def close(self):
        self._process.terminate()
        self._process.communicate()


def _python_with_dependencies(folder):
    """A folder named in a .pth file has its own left unread, an editable install's among them."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "dependencies.pth").write_text("\n".join(python_site.getsitepackages()))
    return folder / "bin" / "python"


def _copy_project(copy, node):
    shutil.copytree(ROOT / "meta_crawler", copy / "meta_crawler")
    for name in ("pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, copy)
    targets = (ROOT / "scrapy.cfg").read_text()
    assert "http://localhost:6800/" in targets
    (copy / "scrapy.cfg").write_text(targets.replace("http://localhost:6800/", node.url))
    (copy / "meta_crawler" / "version.py").write_text(f'VERSION = "{DEPLOYED_VERSION}"\n')


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    for name in ("scrapyd", "scrapyd_client"):
        pytest.importorskip(name, reason="the scrapyd extra is missing")
    copy = tmp_path_factory.mktemp("project")
    with closing(Node(tmp_path_factory.mktemp("node"))) as node:
        _copy_project(copy, node)
        wait_until(lambda: node.get("daemonstatus.json"))
        command = Path(sys.executable).with_name("scrapyd-deploy")
        deployed = run(command, cwd=copy, env=WITHOUT_THE_CHECKOUT)
        assert '"spiders": 1' in deployed.out, deployed.err + deployed.out
        yield node


def test_a_job_takes_list_arguments_and_runs_the_egg(node, serve, tmp_path):
    tags = '<meta name="author" content="Tova"><meta property="og:type" content="article">'
    site = serve({"/": page("/kept", "/cart", "/login", head=tags), "/kept": page()})
    records, log = node.run_job(
        "lists",
        url=site.url,
        blacklist="/cart,/login",
        meta_types='["author", "og:type"]',
        write_file="true",
        filepath=tmp_path / "site.duckdb",
        _version=node.get("listversions.json?project=meta_crawler").json()["versions"][0],
    )

    assert [path_of(record["url"]) for record in records] == ["/", "/kept"]
    assert records[0]["meta"] == {"author": "Tova", "og:type": "article"}
    assert {asked.headers["User-Agent"] for asked in site.log} == {
        f"meta_crawler/{DEPLOYED_VERSION}"
    }
    assert "Read 2 pages" in log
    assert query(tmp_path / "site.duckdb", "SELECT count(*) FROM links") == [(3,)]


def test_a_failed_job_says_why_at_the_end_of_its_log(node, serve, tmp_path):
    """It is a worker, so the script for Redis has to be read from the zipped egg."""
    site = serve({})
    with closing(RedisServer(tmp_path)) as redis:
        records, log = node.run_job("failed", url=site.url, redis=redis.url)
    assert not records
    assert log.endswith(f"ERROR: cannot read {site.url}: HTTP 404\n")


def test_a_job_fails_if_another_copy_shadows_the_deployed_one(node, serve):
    site = serve({"/": page()})
    shadow = node.folder / "meta_crawler"
    shadow.symlink_to(ROOT / "meta_crawler")
    try:
        records, log = node.run_job("shadowed", url=site.url)
    finally:
        shadow.unlink()
    assert (records, site.log) == ([], [])
    assert "shadows the deployed version" in log.splitlines()[-1]


def test_the_egg_holds_every_file_of_the_package(node):
    (egg,) = node.folder.glob("eggs/meta_crawler/*.egg")
    files = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "meta_crawler").rglob("*.*")
        if path.suffix != ".pyc"
    }
    with zipfile.ZipFile(egg) as archive:
        assert files - set(archive.namelist()) == set()
