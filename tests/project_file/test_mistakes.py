"""A mistake stops the run with status 2, and names its place and what was meant."""

import tomllib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meta_crawler.api.audits.project import Project
from meta_crawler.errors import OptionError
from meta_crawler.options.project_file.document import ProjectFile
from tests.project_file.projects import CHECKS, SITE, write

CHECK = '[[check]]\nid = "mine"\n'


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('# a note\nblacklst = ["/cart"]', 2, "did you mean blacklist?"),
        ('[audit]\n\nfail-on = "error"', 3, "did you mean fail_on?"),
        ('[audti]\nfail_on = "error"', 1, "did you mean audit?"),
        ('limit = 5\nfail_on = "error"', 2, "belongs under [audit]"),
        ('user_agent = "me"', 1, "write USER_AGENT under [settings]"),
        ("limit = 'many'", 1, "limit must be a whole number"),
        ("blacklist = ['regex:(']", 1, "bad pattern"),
        ('[watch]\nseverity = "warn"', 2, "must be error or warning or info"),
        ('[watch]\ndisable = ["noindx"]', 2, "did you mean noindex?"),
        ('[audit.severity]\nnoindex = "error"\nh1-mising = "error"', 3, "mean h1-missing?"),
        ('[audit]\nseverity = { noindex = "eror" }', 2, "did you mean error?"),
        ('[[ignore]]\nurls = ["/a"]\n[[ignore]]\nrules = [\n"go-*"]', 4, "did you mean og-*?"),
        ('[[ignore]]\nurl = ["/a"]', 2, "did you mean urls?"),
        ('[[ignore]]\nurls = ["archive/*"]', 2, "did you mean '/archive/*'?"),
        ("[[ignore]]\nurls = ['^/archive/.*$']", 2, "did you mean '/archive/*'?"),
        ('[[ignore]]\nurls = ["x.example/*"]', 2, "did you mean 'https://x.example/*'?"),
        ('[[ignore]]\nrules = ["noindex"]\nurls = []', 3, "urls is empty"),
        ('[[ignore]]\nreason = "old"', 1, "needs rules, urls or both"),
        ('[[ignore]]\nurls = ["/a"]\nlimit = 5', 3, "put it above the first table"),
        ('[ignore]\nurls = ["/a"]', 1, "begin each ignore with [[ignore]]"),
        ('[[checks]]\nid = "mine"', 1, "did you mean check?"),
        (CHECK + 'requires = "h1"', 3, "did you mean require?"),
        (CHECK + 'require = "h1["', 3, "not valid CSS"),
        (CHECK + 'require = "h1"\nforbid = "h2"', 1, "exactly one of"),
        (CHECK + 'require = "h1"\n' + CHECK + 'require = "h2"', 5, "is taken"),
        ('[[check]]\nid = "noindex"\nrequire = "h1"', 2, "is taken"),
        (CHECK + 'sql = """\nSELECT url FROM pages WHERE\ntitel = 1\n"""', 3, '"title"'),
        (CHECK + 'sql = """SELECT url FROM urls WHERE\ndepth = 1"""\nfixx = ""', 5, "mean fix?"),
        (CHECK + 'sql = "SELECT source FROM links"', 3, "must give a column url"),
        ("limit = 1\nlimit = 2", 2, "given twice"),
        ("url = “https://example.com”", 1, "straight quotes"),
        ("url = https://example.com", 1, "put text in quotes"),
        ("```toml\nlimit = 1\n```", 1, "Markdown fence"),
        ("sitemap = False", 1, "write true or false"),
        ('state = "C:\\Users\\me"', 1, "single quotes"),
    ],
)
def test_a_mistake(folder, here, text, line, said):
    write(folder, text)
    ended = here("audit", "public", "--url", SITE)
    assert (ended.status, ended.out) == (2, "")
    assert ended.error.startswith(f"error: meta-crawler.toml, line {line}: ")
    assert said in ended.error


@pytest.mark.parametrize("name", ["audit", "diff", "watch", "crawl"])
def test_each_command_checks_the_whole_file(folder, here, name):
    write(folder, '[project]\n[[tool.meta-crawler.ignore]]\nrules = "noindx"', "pyproject.toml")
    ended = here(name)
    assert (ended.status, "pyproject.toml, line 3: " in ended.error) == (2, True)


def test_a_file_that_would_be_passed_over_is_named(folder, here):
    assert "cannot read other.toml" in here("audit", "--config", "other.toml").error
    write(folder, "[tool.meta_crawler]\nlimit = 1", "pyproject.toml")
    assert "did you mean meta-crawler?" in here("audit").error
    write(folder, "limit = 1", "meta_crawler.toml")
    assert "rename it to meta-crawler.toml" in here("audit").error


def test_a_file_as_windows_saves_it(folder, here):
    text = f'url = "{SITE}"\n{CHECKS}'
    (folder / "meta-crawler.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert "price-missing" in here("audit", "--rules").out
    (folder / "meta-crawler.toml").write_text(text, "utf-16")
    assert "not in UTF-8" in here("audit", "--rules").error


WORDS = st.sampled_from(
    """url state select settings audit watch output target severity disable since ignore check id
    urls rules require message env HTTPAUTH_PASS DEFAULT_REQUEST_HEADERS noindex error /a ~x""".split()  # noqa: E501, SIM905
)
VALUES = st.recursive(
    WORDS | st.text(max_size=4) | st.integers() | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(WORDS, VALUES, min_size=1, max_size=1))
def test_any_values_are_read_or_refused(tmp_path_factory, values):
    file = ProjectFile(tmp_path_factory.getbasetemp() / "x.toml", False, "", values)
    with suppress(OptionError):
        project = Project(file, is_command=True)
        project.for_audit([], {})
        assert project.for_watch({})["output"]


def test_the_line_of_every_key_is_known():
    file = ProjectFile("x.toml", True, CHECKS, tomllib.loads(CHECKS))
    lines = CHECKS.split("\n")
    for keys in file.entries("check"):
        for name, value in file.table(keys).items():
            line = lines[int(file.place((*keys, name)).split()[-1]) - 1]
            assert tomllib.loads(line) == {name: value}
