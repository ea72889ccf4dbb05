from tests.crawling.rendering.conftest import chromium, playwright  # noqa: F401
from tests.support.commands import META_CRAWLER, run
from tests.support.site import page
from tests.support.site_files import by_url, query


def test_links_and_redirects_that_scripts_make(serve, tmp_path, playwright):  # noqa: F811
    site = serve(
        {
            "/": page(body="<script>document.body.innerHTML += '<a href=/a>Made</a>'</script>"),
            "/a": page(body="<script>location = '/'</script>"),
        }
    )
    file = tmp_path / "site.duckdb"
    assert run(*META_CRAWLER, "crawl", site.url, *playwright, "-O", file).status == 0
    assert query(file, "SELECT target, text FROM links", site.origin) == [("/a", "Made")]
    assert by_url(file, "target, refresh", site.origin, "redirects") == {"/a": ("/", True)}
