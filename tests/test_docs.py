"""The examples in the docs run. `python -m tests.test_docs` rewrites the table of options."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from meta_crawler import Record, errors
from meta_crawler.options.table import OPTIONS, Options
from tests.support.commands import ROOT, run

OPTIONS_PAGE = ROOT / "docs/crawling.md"
SERVE_DEMO = [sys.executable, ROOT / "examples/serve.py"]
DEMO_IS_PUBLIC = "import meta_crawler.net.addresses as a; a.is_public = '127.0.0.1'.__eq__"
ENV = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page, language, before=None):
    text = (ROOT / page).read_text(encoding="utf-8").replace("https://example.com/", "{url}")
    text = text[: text.index(before)] if before else text
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [block.replace("https://example.com", "{url}") for block in found]


def section(page, heading="Accuracy"):
    return (ROOT / page).read_text("utf-8").split(f"\n## {heading}\n")[1].partition("\n## ")[0]


def with_current_options(text):
    def shown(default):
        if default in (None, (), {}):
            return ""
        return f"`{','.join(default) if isinstance(default, tuple) else str(default).lower()}`"

    rows = "".join(
        f"| `{name}` | {shown(getattr(Options(), name))} | {option.metadata['meaning']} |\n"
        for name, option in OPTIONS.items()
    )
    return re.sub(r"(\| option \|.*\n.*\n)(?:\|.*\n)*", lambda table: table[1] + rows, text)


def test_the_table_of_options_is_true():
    text = OPTIONS_PAGE.read_text(encoding="utf-8")
    assert text == with_current_options(text), __doc__


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/values.md"])
def test_python_examples(page, tmp_path):
    examples = blocks(page, "python")
    assert examples
    code = "\n".join([DEMO_IS_PUBLIC, *examples])
    ended = run(*SERVE_DEMO, sys.executable, "-c", code, cwd=tmp_path)
    assert (ended.status, ended.err) == (0, "")


@pytest.mark.parametrize(
    "page", ["README.md", "docs/crawling.md", "docs/library.md", "docs/rules.md"]
)
def test_shell_examples(page, tmp_path):
    (tmp_path / "scrapy.cfg").write_bytes((ROOT / "scrapy.cfg").read_bytes())
    lines = "".join(blocks(page, "sh")).splitlines()
    commands = [line for line in lines if line.startswith(("scrapy", "meta-crawler"))]
    assert commands
    ended = run(*SERVE_DEMO, "sh", "-ec", "\n".join(commands), cwd=tmp_path, env=ENV)
    assert ended.status == 0, ended.err


def test_the_recipes_for_the_command_line(tmp_path):
    shutil.copytree(ROOT / "examples/site", tmp_path / "public")
    # A build names its own address, which must not change with the demo server's port.
    recipes = [
        block.replace("--url {url}", "--url http://demo.invalid")
        for block in blocks("docs/audit.md", "sh") + blocks("docs/builds.md", "sh")
    ]
    ended = run(*SERVE_DEMO, "sh", "-ec", "".join(recipes), cwd=tmp_path, env=ENV)
    assert ended.status == 0, ended.err
    assert {"report.html", "findings.csv", "pages.csv", "known.json"} <= {
        path.name for path in tmp_path.iterdir()
    }

    (gate,) = [recipe for recipe in recipes if "--fail-on" in recipe]
    (tmp_path / "public/visit.html").unlink()
    ended = run("sh", "-c", gate, cwd=tmp_path, env=ENV)
    assert (ended.status, "link-broken" in ended.out) == (1, True)

    (job,) = blocks("docs/builds.md", "yaml")
    step = " ".join(job.partition("run: >")[2].split()).replace("{url}", "http://demo.invalid")
    ended = run("sh", "-c", step, cwd=tmp_path, env=ENV)
    assert (ended.status, ended.out.startswith(("::error ", "::warning "))) == (1, True)


def test_the_recipe_for_extending(tmp_path):
    (tmp_path / "scrapy.cfg").write_bytes((ROOT / "scrapy.cfg").read_bytes())
    for name, code in zip(("mine", "notes"), blocks("docs/extending.md", "python"), strict=True):
        (tmp_path / f"{name}.py").write_text(code)
    commands = "".join(blocks("docs/extending.md", "sh", before="## Scrapyd"))
    commands = commands.replace("PYTHONPATH=.", "PYTHONPATH=.:$PYTHONPATH")
    ended = run(*SERVE_DEMO, "sh", "-ec", commands, cwd=tmp_path, env=ENV)
    records = {
        r["url"].split("/", 3)[3]: r for r in json.loads((tmp_path / "out.json").read_text())
    }
    assert records[""]["title_length"] == len(records[""]["result"]["title"])
    assert records["open-day.html"]["found_by"] == "link"
    assert "Scraped Items" in ended.out
    assert re.search(r"\w leads to \S+/notes/peat.html", ended.out)
    assert len(json.loads((tmp_path / "notes.json").read_text())) == len(records)
    assert "Warning" not in ended.err


def test_the_sample_record_is_part_of_a_real_one():
    def is_part(part, whole):
        if isinstance(part, dict):
            return all(is_part(value, whole[key]) for key, value in part.items())
        return part == whole

    real = run(*SERVE_DEMO, "meta-crawler", "{url}notes/peat.html", env=ENV).out
    (sample,) = blocks("docs/record.md", "json")
    assert is_part(json.loads(sample), json.loads(re.sub(r"http://[\d.:]+/", "{url}", real)))


def test_the_sample_audit_is_a_real_one_less_whole_causes():
    real = run(*SERVE_DEMO, "meta-crawler", "audit", "{url}", "--no-config", env=ENV).out
    real = re.sub(r"http://[\d.:]+/", "{url}", real)
    (sample,) = blocks("README.md", "text")
    start, end = sample.split("[…]\n")
    assert (real[: len(start)], real[-len(end) :]) == (start, end)


def test_the_readme_repeats_the_figures_of_the_docs():
    pairs = re.findall(r"\| \**(\d+\.\d)\** \| \**(\d+\.\d)\** \|", section("README.md"))
    assert pairs
    assert [p for p in pairs if " | ".join(p) not in section("docs/values.md")] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", section("README.md", "Docs"))
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


def test_every_key_of_the_record_is_listed():
    text = (ROOT / "docs/record.md").read_text(encoding="utf-8").partition("## result")[0]
    assert re.findall(r"^\| `(\w+)`", text, re.MULTILINE) == list(Record.__annotations__)


def test_every_error_that_the_library_raises_is_listed():
    text = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    names = {name for name in vars(errors) if name.endswith("Error")}
    assert set(re.findall(r"`(\w+Error)`", text)) - {"ValueError"} == names


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            file = page.parent / (target or page.name)
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


if __name__ == "__main__":
    OPTIONS_PAGE.write_text(with_current_options(OPTIONS_PAGE.read_text("utf-8")), "utf-8")
