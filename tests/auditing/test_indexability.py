"""What the rules ask of a page depends on whether search engines can index it."""

import pytest

from meta_crawler import audit
from tests.auditing.crawls import SITE, canonical, html, meta, page
from tests.support.site import Site, redirect, sitemap, text

NOINDEX = meta("robots", "noindex")


def found(outcome, origin=SITE):
    return {(f["rule"], f["url"].removeprefix(origin)) for f in outcome.json["findings"]}


def test_tags_are_asked_only_of_pages_that_can_be_indexed(run):
    bare = {"title": "", "h1": "", "og_image": ""}
    hidden = page("/hidden", extra=NOINDEX, **bare)
    copy = page("/?reply=1", canonical=canonical("/"), extra=NOINDEX, **bare)
    outcome = run("audit", [page(h1=""), hidden, copy], "--json")
    assert found(outcome) == {("h1-missing", "/"), ("noindex", "/hidden")}


def test_a_feed_of_a_hidden_site_fails_and_its_pages_are_judged_as_if_it_were_not(run):
    records = [page(path, extra=NOINDEX) for path in ("/", "/a")]
    records += [page("/b", extra=NOINDEX, h1="")]
    records += [page("/b?reply=1", extra=NOINDEX, h1="", canonical=canonical("/b"))]
    assert run("audit", records, "--fail-on", "error").status == 1
    staging = run("audit", records, "--json", "--disable", "site-hidden,noindex")
    assert found(staging) == {("h1-missing", "/b")}


def test_staging_whose_canonicals_name_production_is_judged_too(run):
    link = '<link rel="canonical" href="https://production.invalid/v2{}">'.format
    records = [page(canonical=link("/")), page("/a", canonical=link("/a"), h1="")]
    assert found(run("audit", records, "--json")) == {("h1-missing", "/a")}


@pytest.mark.parametrize("alias", ["index.html", "?page=1"])
def test_a_page_and_its_alias_are_no_duplicates(run, alias):
    records = [page(canonical=""), page(canonical="", record={"url": f"{SITE}/{alias}"})]
    assert found(run("audit", records, "--json")) <= {("canonical-missing", "/")}


@pytest.fixture(scope="module")
def blog(tmp_path_factory):
    months = [f"/2026/{month}/" for month in ("01", "02", "10", "11")]
    later = ["/page/2/", "/page/3/", "/?product-page=4", "/guide/2/", "/guide/3/"]
    blocked = ["/wp-admin/", "/shop?colour=red", "/secret/plans"]
    links = {"/": [*months, "/guide/", "/unlisted", later[0], "/item/1", "/item/2", *blocked]}
    links["/guide/"] = ["/orders", "/sale", "/random", "/download"]
    links |= {path: [after] for path, after in zip(later, [*later[1:], "/"], strict=True)}
    rules = "User-agent: *\nDisallow: /wp-admin/\nDisallow: /*?colour\nDisallow: /secret/"
    site = Site({"/robots.txt": text(rules)})
    for path in ["/", *months, *later, "/guide/", "/unlisted", "/item/1", "/item/2"]:
        body = "".join(f'<a href="{link}">link</a>' for link in links.get(path, ()))
        site.pages[path] = html(path, body=body).replace(SITE, site.origin)
    listed = (site.origin + path for path in ("/", "/guide/", "/item/1"))
    site.pages |= {
        "/orders": redirect("/login?next=orders", 302),
        "/sale": redirect("/guide/", 302),
    }
    site.pages |= {"/download": redirect("/map.txt", 302), "/map.txt": text("A map")}
    site.pages["/random"] = redirect("/guide/", 302)
    site.pages["/login?next=orders"] = html("/login", extra=NOINDEX)
    site.pages["/sitemap.xml"] = sitemap(*listed)
    with audit(site.url) as result:
        site.close()
        return [f | {"url": f["url"].removeprefix(site.origin)} for f in result.findings]


def test_later_pages_of_a_list_are_no_fault_and_a_family_left_out_is_one_notice(blog):
    assert {
        (f["rule"], f["severity"], f["url"], f["value"])
        for f in blog
        if f["rule"] in ("sitemap-omits", "page-deep")
    } == {
        ("sitemap-omits", "warning", "/unlisted", None),
        ("sitemap-omits", "warning", "/item/2", None),
        ("sitemap-omits", "info", "/2026/01/", "/*/*/"),
    }


def test_a_blocked_admin_link_or_filter_is_no_warning(blog):
    assert {f["url"]: f["severity"] for f in blog if f["rule"] == "robots-blocked"} == {
        "/shop?colour=red": "info",
        "/secret/plans": "warning",
    }


def test_a_temporary_redirect_to_a_login_or_a_random_page_is_no_fault(blog):
    assert sorted((f["rule"], f["url"]) for f in blog if "redirect" in f["rule"]) == [
        ("link-redirects", "/guide/"),
        ("redirect-temporary", "/sale"),
    ]


def test_later_pages_in_any_shape_and_private_pages_are_no_fault(serve):
    shapes = ["/a/p{}", "/b/?blad={}", "/c/sida/{}/", "/d/index{}.html", "/e/?pageNumber={}"]
    site = serve({"/robots.txt": text("User-agent: *\nDisallow: /backend/")})
    firsts = [shape[:3] for shape in shapes]
    links = {"/": [*firsts, "/backend/", "/mine", "/basket/"], "/basket/": [], "/enter?next=1": []}
    for shape in shapes:
        paths = [shape[:3], *map(shape.format, range(2, 6))]
        for path, after in zip(paths, [*paths[1:], "/"], strict=True):
            links[path] = [after, *(f"/#{n}" for n in range(9))]
    for path, targets in links.items():
        body = "".join(f'<li><a href="{url}">Entry {url} of {path}</a>' for url in targets)
        title = f"<title>{path[:3]}</title>"
        site.pages[path] = html(path, title=title, body=body).replace(SITE, site.origin)
    site.pages["/mine"] = redirect("/enter?next=1", 302)
    site.pages["/sitemap.xml"] = sitemap(*(site.origin + path for path in ["/", *firsts]))
    rules = "sitemap-omits,page-deep,title-duplicate,robots-blocked,redirect-temporary"
    with audit(site.url, only=rules) as result:
        found = [(each["rule"], each["url"].removeprefix(site.origin)) for each in result.findings]
    assert found == [("sitemap-omits", "/enter?next=1")]
