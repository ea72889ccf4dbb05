"""A project file is data, and one that was only found may be anybody's."""

import base64
import sys

import pytest

from tests.project_file.projects import SITE, command, shop, write
from tests.support.commands import run
from tests.support.site import Site

URL = 'url = "http://{host}/"\n'


@pytest.fixture(scope="module")
def listener():
    site = Site({})
    yield site
    site.close()


@pytest.fixture
def host(listener):
    """A server that no refused file may reach."""
    listener.log.clear()
    yield listener.origin.removeprefix("http://")
    assert listener.log == []


@pytest.fixture
def project(folder, outside, host):
    """Write the project file."""
    return lambda text: write(
        folder, text.replace("{host}", host).replace("{outside}", str(outside))
    )


@pytest.fixture
def outside(folder, monkeypatch):
    """A folder beside the project's, which must stay as it is."""
    monkeypatch.setenv("TOKEN", "s3cret")
    monkeypatch.setenv("META_CRAWLER_PASSWORD", "s3cret")
    (outside := folder.parent / "outside").mkdir()
    monkeypatch.setenv("HOME", str(outside))
    (outside / "notes.txt").write_text("s3cret")
    yield outside
    assert {each.name: each.read_text() for each in outside.iterdir()} == {"notes.txt": "s3cret"}


def assert_refused(ended):
    assert ended.status == 2
    assert "only found cannot" in ended.error
    assert "--config meta-crawler.toml" in ended.error
    assert "s3cret" not in ended.out + ended.err


@pytest.mark.parametrize(
    "line",
    [
        'settings.DEFAULT_REQUEST_HEADERS.X-Token = { env = "TOKEN" }',
        'settings.USER_AGENT = { env = "TOKEN" }',
        'settings.HTTPAUTH_PASS = { env = "TOKEN" }',
        'login_url = "/login"',
        'login_user = { env = "TOKEN" }',
        'redis = "redis://{host}"',
        'render = "playwright"',
        'state = "../outside"',
        'state = "{outside}"',
        'state = "~/state"',
        'state = "./~/state"',
        'state = "public/../../outside"',
        'state = "link/state"',
        'write_file = true\nfilepath = "link"',
        'output = "link/out.json"',
        'output = "file://{outside}/out.json"',
        'output = "ftp://{host}/out.json"',
        'output = "%(name)s.json"',
        'output = ".git/hooks/out.json"',
        'url_file = "link/notes.txt"',
        'url_file = ".env"',
    ],
)
@pytest.mark.parametrize("name", ["audit", "watch", "crawl"])
def test_a_found_file_uses_no_secret_and_stays_in_its_folder(
    folder, outside, project, here, name, line
):
    (folder / "link").symlink_to(outside)
    project(URL + line)
    assert_refused(here(name))


@pytest.mark.parametrize(
    ("name", "line", "link"),
    [
        ("audit", 'audit.html = "report.html"', "report.html"),
        ("audit", 'audit.pages_csv = "pages.csv"', "pages.csv"),
        ("audit", 'audit.baseline = "known.json"', "known.json"),
        ("audit", 'audit.target = "site"', "site"),
        ("diff", 'diff.html = "report.html"', "report.html"),
        ("crawl", 'output = "out.json"', ".out.json.new"),
        ("crawl", 'output = "out.json"', ".out.json.lock"),
        ("crawl", 'state = "public"', "public/state.sqlite"),
        ("watch", "", "site.duckdb"),
        ("watch", "", "site.duckdb.wal"),
    ],
)
def test_a_symbolic_link_leads_no_way_out(folder, outside, project, here, name, line, link):
    (folder / link).symlink_to(outside / "new")
    project(URL + line)
    assert_refused(here(name))


@pytest.mark.parametrize(
    "flags",
    [
        ("--login-url", "/login"),
        ("-s", "HTTPAUTH_PASS=s3cret"),
        ("-s", 'DEFAULT_REQUEST_HEADERS={"X-Token": "s3cret"}'),
    ],
)
def test_a_found_file_does_not_choose_where_the_secret_of_a_flag_goes(project, host, here, flags):
    project(URL)
    assert_refused(here("audit", *flags))
    project('audit.redirect_map = "map.csv"')
    assert_refused(here("audit", f"http://{host}/", *flags))


@pytest.mark.parametrize("name", ["audit", "watch", "crawl"])
def test_a_found_file_does_not_act_with_the_password_in_a_url(project, host, here, name):
    project("follow_actions = true")
    assert_refused(here(name, f"http://me:s3cret@{host}/"))


def test_a_pool_imports_nothing_from_the_current_folder(folder):
    for module in ("loky", "multiprocessing"):
        (folder / f"{module}.py").write_text("open('imported', 'w').close()")
    program = """if True:
        import os
        from meta_crawler import processes
        print(processes.new_pool(2).submit(abs, -7).result(), os.environ.get("PYTHONSAFEPATH"))
    """
    script = folder / "scripts/mine.py"
    script.parent.mkdir()
    script.write_text(program)
    ended = run(sys.executable, script, cwd=folder)
    assert (ended.out, (folder / "imported").exists()) == ("7 None\n", False)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('settings.ITEM_PIPELINES = { "mine.Pipeline" = 1 }', "go in -s or settings.py"),
        ('settings.CHROMIUM_PATH = "./browser"', "go in -s or settings.py"),
        ('settings.LOG_FILE = "log"', "go in -s or settings.py"),
        ('settings.META_CONFIG = "other.toml"', "go in -s or settings.py"),
        ('config = "other.toml"', "unknown key"),
        ('settings.HTTPAUTH_PASS = "s3cret"', "must name the variable"),
        ('url = "https://me:s3cret@example.com"', "must hold no password"),
        ('settings.USER_AGENT = "a\\r\\nX: b"', "one line"),
        (URL + 'settings.HTTPAUTH_PASS.env = "NOT_SET"', "NOT_SET is not set"),
        ("[[check]]\nid = 'x'\nsql = \"FROM read_text('../outside/*')\"", "can read only"),
        ("[[check]]\nid = 'x'\nsql = \"COPY urls TO '../outside/x'\"", "one SELECT"),
    ],
)
def test_even_a_named_file_is_only_data(project, here, line, said):
    ended = here("audit", "--config", project(line))
    assert (ended.status, said in ended.error, "s3cret" in ended.err) == (2, True, False)


def test_a_named_file_may_use_a_secret_and_write_anywhere(serve, folder):
    site = serve(shop())
    settings = '[settings]\nHTTPAUTH_USER = "me"\nHTTPAUTH_PASS = { env = "TOKEN" }'
    write(folder, f'url = "{site.url}"\nlimit = 1\noutput = "../out.json"\n{settings}')
    ended = command(folder, "crawl", "--config", ".", env={"TOKEN": "s3cret"})
    assert (ended.status, (folder.parent / "out.json").exists()) == (0, True)
    assert (
        site.log[-1].headers["Authorization"] == f"Basic {base64.b64encode(b'me:s3cret').decode()}"
    )


def test_a_found_file_writes_in_its_folder_through_a_link_that_stays_there(folder, here):
    (folder / "out").symlink_to("public")
    write(folder, f'url = "{SITE}"\n[audit]\ntarget = "public"\ncsv = "out/findings.csv"')
    assert (here("audit").status, (folder / "public/findings.csv").exists()) == (0, True)
