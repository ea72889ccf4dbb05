from ada_url import join_url

from tests.support.commands import META_CRAWLER, SCRAPY_CRAWL_WITHOUT_DNS, run
from tests.support.site import page, redirect, sitemap, text
from tests.support.site_files import by_url, query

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


def test_one_href_leads_from_each_page_where_a_browser_would_go(serve, tmp_path):
    hrefs = ["x", "./x", "../x", "../../x", f"{'../' * 8}x", "./../x", "/x", "?x", "", "http:?x"]
    hrefs += ["#part", "x#part", " x", ".", "..", "ht\ntp:?x"]
    paths = ["/a", "/b", "/a/", "/a/b", "/a/c/", "/b/c/", "/a//c", "/a/b?to=/c/d"]
    paths += [f"/{top}{'/down' * 8}/" for top in "ab"]
    bases = {f"/based-{n}": base for n, base in enumerate(["/a/c/", "/a/b#/c/d", "/b/c/d"])}
    site = serve(
        {path: page(*hrefs) for path in paths}
        | {path: page(*hrefs, head=f'<base href="{base}">') for path, base in bases.items()}
        | {"/": page(*paths, *bases)}
    )
    file = tmp_path / "site.duckdb"

    run(*META_CRAWLER, "crawl", site.url, "--depth", "1", "-O", file)

    links = query(file, "SELECT source, href, target FROM links", site.origin)
    assert {link for link in links if link[0] != "/"} == {
        (path, href, join_url(site.origin + base, href).removeprefix(site.origin).partition("#")[0])
        for path, base in (dict(zip(paths, paths, strict=True)) | bases).items()
        for href in hrefs
    }
