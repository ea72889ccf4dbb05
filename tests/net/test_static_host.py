import pytest

from meta_crawler.net.static_host import StaticHost

DOCS = "https://example.com/docs"


@pytest.fixture
def host(tmp_path):
    for name in ("index.html", "a/index.html", "b.html", "b/c.png", "é f.pdf", "../secret.html"):
        file = tmp_path / "public" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    (tmp_path / "index.html").touch()
    for name, target in {
        "in.html": "b.html",
        "out.html": "../secret.html",
        "up": "..",
        "o": "o",
    }.items():
        (tmp_path / "public" / name).symlink_to(target)
    return StaticHost(tmp_path / "public", DOCS, "github-pages")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/", "index.html"),
        ("/a/?x=/y", "a/index.html"),
        ("/b", "b.html"),
        ("/%C3%A9%20f.pdf", "é f.pdf"),
        ("/in.html", "in.html"),
    ],
)
def test_a_file_is_served(host, path, name):
    assert host.file_at(DOCS + path) == host.folder / name


@pytest.mark.parametrize(
    "path",
    [
        "/B.html",
        "/b/",
        "/b.html/",
        "/out.html",
        "/out",
        "/up/secret.html",
        "/up/",
        "/up",
        "/o",
        "/..%2Fsecret.html",
        "/%00",
        "/%FF",
    ],
)
def test_nothing_else_is(host, path):
    assert host.serve(DOCS + path).status == 404


@pytest.mark.parametrize(
    ("url", "location"),
    [(DOCS, "/"), (f"{DOCS}/a?x=1", "/a/?x=1"), ("http://www.example.com/docs/b", "/b")],
)
def test_redirects(host, url, location):
    answer = host.answer(url)
    assert (answer.status, answer.headers["location"]) == (301, DOCS + location)


@pytest.mark.parametrize("url", ["https://example.com/docs2/", "https://example.org/docs/"])
def test_other_places_are_not_its_to_answer(host, url):
    assert host.serve(url) is None
