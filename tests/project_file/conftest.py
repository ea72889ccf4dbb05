import pytest

from meta_crawler.cli.main import main
from tests.folders.builds import build
from tests.project_file.projects import shop
from tests.support.commands import Run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with the shop's build in `public`."""
    pages = {path.lstrip("/") or "index.html": html for path, html in shop().items()}
    build(tmp_path / "project/public", pages)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def here(folder, capsys):
    """Run a command in this process. It must end before any crawl, or read only files."""

    def here(*words):
        status = main(list(map(str, words)))
        return Run(status, *capsys.readouterr())

    return here
