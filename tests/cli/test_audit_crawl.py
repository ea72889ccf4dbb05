"""`meta-crawler audit URL` and `meta-crawler audit FOLDER`."""

import json

import pytest

from tests.support import commands
from tests.support.commands import META_CRAWLER, records_in
from tests.support.site import page
from tests.support.site_files import query

LINK_RULES = ("link-broken", "asset-broken", "fragment-missing", "link-redirects")


def link_faults(done, origin):
    findings = json.loads(done.out)["findings"]
    return {
        (f["rule"], f["value"].removeprefix(origin)) for f in findings if f["rule"] in LINK_RULES
    }


def test_a_url_is_crawled_and_audited_and_its_outputs_are_kept(serve, tmp_path):
    site = serve({"/": page("/a", "/gone", "https://"), "/a": page(title="Moss")})
    file, feed = tmp_path / "site.duckdb", tmp_path / "crawl.json"
    flags = ["--json", "--fail-on", "error", "-O", file, "-O", feed]

    done = commands.run(*META_CRAWLER, "audit", site.url, *flags)

    assert done.status == 1
    assert link_faults(done, site.origin) == {("link-broken", "/gone"), ("link-broken", "https://")}
    assert query(file, "SELECT count(*) FROM pages") == [(3,)]
    assert "Moss" in [record["result"]["title"] for record in records_in(feed)]


def test_the_text_says_that_social_images_were_not_asked_for(serve):
    done = commands.run(*META_CRAWLER, "audit", serve({"/": page()}).url)
    assert "they need --check-images" in done.err


def test_a_site_that_cannot_be_read_is_an_error_and_no_finding(serve):
    site = serve({})
    done = commands.run(*META_CRAWLER, "audit", site.url.replace("//", "//bob:secret@"))
    assert (done.status, done.out) == (2, "")
    assert "HTTP 404" in done.error
    assert "secret" not in done.err


def test_a_folder_is_audited_as_if_served_with_no_request(serve, tmp_path):
    site, other, folder = serve({"*": page()}), serve({"*": page()}), tmp_path / "public"
    links = ["guide", "guide/#nowhere", "book.pdf", "out.html", "/pricing", other.url]
    card = f'<meta property=og:image content="{other.url}card.png">'
    files = {
        "index.html": page(*links, head=card, body="<img src=gone.png alt=''>"),
        "guide/index.html": page("../"),
        "robots.txt": "",
        "über uns/index.html": page("../lost.html"),
        "orphan.html": page("guide/"),
        "404.html": page("nothing.html"),
        "de/404/index.html": page("nothing.html"),
        "token.html": "site-verification: 123",
        "../outside.html": page(title="Not to be read"),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    (folder / "out.html").symlink_to("../outside.html")
    address, file = f"{site.url}docs/", tmp_path / "site.duckdb"

    done = commands.run(
        *META_CRAWLER, "audit", folder, "--url", address, "--json", "--check-images", "-O", file
    )

    assert link_faults(done, address) == {
        ("link-broken", "book.pdf"),
        ("link-broken", "out.html"),
        ("link-broken", "lost.html"),
        ("link-broken", "nothing.html"),
        ("link-broken", "de/404/nothing.html"),
        ("asset-broken", "gone.png"),
        ("fragment-missing", "guide/#nowhere"),
    }
    assert site.log == other.log == []
    assert "1 outside the folder" in done.err
    orphans = [f"{address}%C3%BCber%20uns/", f"{address}orphan.html"]
    assert [
        f["url"] for f in json.loads(done.out)["findings"] if f["rule"] == "page-orphan"
    ] == orphans
    of_no_depth = "SELECT url FROM urls WHERE kind = 'page' AND depth IS NULL ORDER BY url"
    assert [url for (url,) in query(file, of_no_depth)] == orphans


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "--url https://example.com"),
        ([".", "--url", "https://example.com"], "has no index.html"),
        ([".", "--url", "https://example.com", "--check-external"], "cannot be used with a folder"),
        (["crawl.json"], "crawl.json does not exist"),
        (["crawl.json", "--limit", "3"], "cannot be crawled"),
    ],
)
def test_mistakes(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = run("audit", *arguments)
    assert done.status == 2
    assert message in done.err
