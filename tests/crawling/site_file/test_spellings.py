from tests.support.commands import SCRAPY_CRAWL_WITHOUT_DNS, run
from tests.support.site import page, redirect, sitemap, text
from tests.support.site_files import by_url

BARE, WWW = "http://moss.test", "http://www.moss.test"


def test_a_known_page_is_asked_for_in_each_spelling_that_is_linked_or_listed(serve, tmp_path):
    proxy = serve(
        {
            f"{BARE}/": page("/a", "/b"),
            f"{BARE}/a": page(f"{WWW}/"),
            f"{BARE}/b": page(),
            f"{BARE}/robots.txt": text(f"Sitemap: {WWW}/sitemap.xml"),
            f"{WWW}/sitemap.xml": text(sitemap(f"{WWW}/b")),
            f"{WWW}/": redirect(f"{BARE}/", 301),
            f"{WWW}/b": page(head=f"<link rel=canonical href={BARE}/b>"),
        }
    )
    file = tmp_path / "site.duckdb"

    run(
        *SCRAPY_CRAWL_WITHOUT_DNS, "-a", f"url={BARE}", "-O", file, env={"http_proxy": proxy.origin}
    )

    urls = by_url(file, "kind, reason", BARE)
    assert urls[f"{WWW}/"] == ("redirect", "redirect")
    assert urls[f"{WWW}/b"] == ("page", "canonical elsewhere")
    assert set(by_url(file, "status", BARE, "pages")) == {"/", "/a", "/b"}
