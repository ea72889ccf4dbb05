"""Sitemaps that can be crawled, but that a search engine cannot use."""

from tests.support import commands
from tests.support.site import page, sitemap, text


def test_a_sitemap_is_broken_whoever_names_it(serve, run, tmp_path):
    def site_with(path, written, head="", robots=""):
        site = serve({"/": page(head=head), "/orphan": page(), "/robots.txt": text(robots)})
        site.pages[path] = text(written(f"{site.url}orphan"))
        return site

    linking = "<link rel=sitemap href=/map.xml><link rel=sitemap href=/outline>"
    local, other = "http://localhost:1313/", "https://other.invalid/"
    sites = {
        "on localhost": site_with("/sitemap.xml", lambda url: sitemap(local)),
        "on localhost:": site_with("/sitemap.xml", lambda url: sitemap(local, index=True)),
        "another host": site_with("/sitemap.xml", lambda url: sitemap(other)),
        "cut off": site_with("/sitemap.xml", lambda url: sitemap(url, url)[:-20]),
        "an HTML page": site_with("/sitemap.xml", lambda url: page()),
        "names it by a relative": site_with("/map.xml", sitemap, robots="Sitemap: /map.xml"),
        "lists a relative": site_with("/map.xml", lambda url: sitemap("/orphan"), linking),
    }
    sound = [serve({"/": page()}), serve({"*": page()}), site_with("/map.xml", sitemap, linking)]
    file, urls = tmp_path / "site.duckdb", (each.url for each in (*sites.values(), *sound))
    commands.run(*commands.META_CRAWLER, "crawl", ",".join(urls), "-O", file)

    findings = run("audit", file, "--json").json["findings"]

    broken = [each for each in findings if each["rule"] == "sitemap-broken"]
    assert len(broken) == len(sites)
    for cause, site in sites.items():
        [found] = [each for each in broken if each["url"].startswith(site.url)]
        assert cause in found["value"]
        assert found["severity"] == ("warning" if cause == "another host" else "error")
    for site in (*list(sites.values())[-2:], sound[-1]):
        assert "/orphan" in site.asked
