"""The project files in the docs are right, and the recipes run on the demo site."""

import re
import shutil

import pytest

from meta_crawler.options.project_file.settings import PLAIN_SETTINGS
from tests.project_file.projects import write
from tests.support.commands import ROOT, run
from tests.test_docs import ENV, SERVE_DEMO, blocks

PAGE = "docs/project-file.md"


@pytest.mark.parametrize("text", blocks(PAGE, "toml"))
def test_each_example_is_accepted(folder, here, text):
    write(folder, text.replace("{url}", "https://example.com"))
    ended = here("audit", "--rules")
    assert (ended.status, ended.err) == (0, "")
    assert all(name in ended.out for name in re.findall('id = "(.*)"', text))


def test_the_message_and_the_list_of_settings_are_true(folder, here):
    text = blocks(PAGE, "toml")[0].replace("{url}", "https://example.com")
    write(folder, text.replace("h1-missing", "h1-mising"))
    assert [here("audit").err] == blocks(PAGE, "text")
    assert all(f"`{name}`" in (ROOT / PAGE).read_text("utf-8") for name in PLAIN_SETTINGS)


def test_the_recipes(tmp_path):
    shutil.copytree(ROOT / "examples/site", tmp_path / "public")
    own, client = blocks(PAGE, "toml")[:2]
    one, many = (block.replace("$ ", "") for block in blocks(PAGE, "console"))
    script = "".join(
        f"mkdir -p {folder}; cat > {folder}/meta-crawler.toml <<END\n{text}END\n"
        for folder, text in ((".", own), ("clients/acme", client), ("clients/bog", client))
    )
    script += "".join(f'{line}; echo "status $?"\n' for line in (one + many).splitlines())
    ended = run(*SERVE_DEMO, "sh", "-c", script, cwd=tmp_path, env=ENV)
    assert re.findall(r"^status (\d+)", ended.out, re.MULTILINE) == list("11000"), ended.err
    assert "that was" not in ended.out
    assert {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("site.duckdb")} == {
        "site.duckdb",
        "clients/acme/site.duckdb",
        "clients/bog/site.duckdb",
    }
    assert (tmp_path / "clients/acme/report.html").exists()
