"""Who reads the project file, and how its options meet the flags."""

import json

import pytest

from meta_crawler import audit, crawl, diff
from meta_crawler.api.audits.diff_options import DIFF_OPTIONS, WATCH_OPTIONS
from meta_crawler.api.audits.options import AUDIT_OPTIONS
from meta_crawler.errors import OptionError
from meta_crawler.options.table import OPTIONS
from tests.project_file.projects import CHECKS, SITE, command, found, shop, write
from tests.support.commands import path_of

FOLDER = f'url = "{SITE}"\n[audit]\ntarget = "public"\nonly = ["title-*"]\n'


def test_a_bare_audit_is_the_whole_command_and_its_crawl_can_be_audited_again(serve, folder, here):
    site = serve(shop())
    write(
        folder,
        f"""
        url = "{site.url}"
        blacklist = ["/archive"]
        [settings]
        USER_AGENT = "agency-bot"
        DEFAULT_REQUEST_HEADERS = {{ X-Client = "shop" }}
        [audit]
        overwrite_output = "saved.duckdb"
        fail_on = "error"
        format = "json"
        {CHECKS}
        [[check]]
        id = "merged"
        sql = "SELECT url FROM pages WHERE record->>'$.result.title' = 'Tea'"
        """,
    )
    ended = command(folder, "audit")
    own = [("draft-title", "/about.html"), ("price-missing", "/shop/cup.html")]
    assert (ended.status, found(ended, "draft-title", "price-missing")) == (1, own)
    assert found(ended, "merged") == [("merged", "/shop/tea.html")]
    assert not [path for path in site.asked if "archive" in path]
    sent = {(each.headers["User-Agent"], each.headers["X-Client"]) for each in site.log}
    assert sent == {("agency-bot", "shop")}

    site.close()
    assert found(here("audit", "saved.duckdb")) == found(ended)


def test_a_flag_beats_the_file(folder, here):
    write(folder, FOLDER + 'title_max = 5\ntitle_min = 0\nformat = "sarif"\nfail_on = "info"')
    assert (here("audit").status, "runs" in json.loads(here("audit").out)) == (1, True)
    assert found(here("audit", "--json")) == [
        ("title-long", "/about.html"),
        ("title-long", "/archive/2019.html"),
    ]
    ended = here("audit", "--json", "--title-max", "10", "--url", "https://preview.example")
    assert [each["url"] for each in json.loads(ended.out)["findings"]] == [
        "https://preview.example/about.html"
    ]
    assert "name the site" in here("audit", "--no-config").error


def test_a_folder_passes_over_what_only_a_server_needs(folder, here):
    needs = 'state = "s"\ncheck_external = true\nsettings.HTTPAUTH_PASS.env = "NOT_SET"\n'
    write(folder, needs + FOLDER)
    assert here("audit", "public").status == 0
    assert not (folder / "s").exists()


def test_paths_are_relative_to_the_file(folder, here, monkeypatch):
    write(folder, FOLDER + 'csv = "findings.csv"')
    monkeypatch.chdir(folder.parent)
    for config in ("project/meta-crawler.toml", "project"):
        assert here("audit", "--config", config).status == 0
        (folder / "findings.csv").unlink()


def test_pyproject_is_read_unless_there_is_a_file_of_our_own(folder, here):
    table = FOLDER.replace("[audit]", "[tool.meta-crawler.audit]") + 'fail_on = "info"'
    write(folder, f'[project]\nname = "x"\n[tool.meta-crawler]\n{table}', "pyproject.toml")
    assert here("audit").status == 1
    write(folder, FOLDER)
    assert here("audit").status == 0


def test_the_broken_pyproject_of_another_project_is_left_alone(folder, here):
    write(folder, '[project\ndependencies = ["meta_crawler"]', "pyproject.toml")
    assert here("audit", "public", "--url", SITE).status == 0


def test_python_reads_only_the_file_that_config_names(folder, capsys):
    file = write(folder, FOLDER + "json = true")
    with pytest.raises(OptionError, match="name the site"):
        audit()
    with pytest.raises(OptionError, match="name the crawls"):
        diff()
    with audit(config=file, only="link-broken") as result:
        assert {rule for rule, _ in found(result.findings)} == {"link-broken"}
    assert capsys.readouterr().out == ""


def test_each_way_to_crawl_takes_the_file(serve, folder, scrapy_crawl):
    site = serve(shop())
    file = write(
        folder,
        f"""
        url = "{site.url}"
        limit = 2
        select = {{ heading = "title::text" }}
        settings = {{ USER_AGENT = "from-the-file" }}
        crawl.overwrite_output = "records.json"
        {CHECKS}
        """,
    )
    ended = command(folder, "crawl", "-s", "USER_AGENT=flag", output=folder / "records.json")
    assert (ended.out, ended.paths) == ("", ["/", "/shop/tea.html"])
    selected = {"heading": "Tea", "check:.price": '<span class="price">4</span>'}
    assert ended.record("/shop/tea.html")["selected"] == selected
    assert {each.headers["User-Agent"] for each in site.log} == {"flag"}

    site.log.clear()
    assert scrapy_crawl(None, "-s", "META_LIMIT=1", config=file).paths == ["/"]
    assert [path_of(each["url"]) for each in crawl(config=file, limit=1)] == ["/"]
    assert {each.headers["User-Agent"] for each in site.log} == {"from-the-file"}


@pytest.mark.parametrize(
    ("section", "table"),
    [("", OPTIONS), ("audit", AUDIT_OPTIONS), ("diff", DIFF_OPTIONS), ("watch", WATCH_OPTIONS)],
)
def test_every_option_is_a_key(folder, here, section, table):
    for name in table.keys() - {"config"}:
        write(folder, f"{section}.{name} = [[0]]".lstrip("."))
        error = here("audit").error
        assert (f"line 1: {name}" in error, "unknown" in error) == (True, False), error
