"""Causes: one thing to do or to know, with all the findings that it explains."""

import pytest

from meta_crawler import audit
from tests.auditing.crawls import SITE, failed, html, meta, page
from tests.support.site import Site, sitemap, text

NOINDEX = meta("robots", "noindex")
NO_SOCIAL_TAGS = dict.fromkeys(
    ("og_title", "og_description", "og_type", "og_image", "og_url", "card", "description"), ""
)


def causes(outcome):
    return [(cause["rules"], cause["pages"]) for cause in outcome.json["causes"]]


def titled(path, number):
    return page(path, title=f"<title>The title that pair number {number} has in common</title>")


def test_the_tags_that_a_template_lacks_are_one_cause(run):
    outcome = run("audit", [page(f"/{n}", **NO_SOCIAL_TAGS) for n in range(6)], "--json")
    [cause] = outcome.json["causes"]
    assert (len(cause["rules"]), cause["pages"], cause["findings"]) == (6, 6, 36)
    assert (cause["severity"], cause["pattern"]) == ("warning", "/*")
    assert cause["examples"] == [f"{SITE}/0"]
    assert "template" in cause["fix"]


def test_groups_of_duplicates_stay_apart_and_are_no_template(run):
    records = [titled(f"/{n}{twin}", n) for n in range(40) for twin in "ab"]
    outcome = run("audit", records, "--json")
    *apart, more = sorted(outcome.json["causes"], key=lambda cause: cause["pages"])
    assert [cause["pages"] for cause in apart] == [2] * 5
    assert more["title"].endswith("35 more groups")
    assert not any(cause["pattern"] for cause in outcome.json["causes"])


def test_groups_that_differ_in_the_same_way_are_one_cause(run):
    names = ("moss", "peat", "heather", "sundew")
    records = [titled(f"/docs/{old}{name}", name) for name in names for old in ("", "v1/")]
    records += [titled("/a", 0), titled("/b", 0)]
    versions, pair = run("audit", records, "--json").json["causes"]
    assert versions["title"].endswith("4 groups whose URLs differ only in /v1")
    assert (versions["pages"], pair["pages"]) == (8, 2)


def test_the_filters_of_a_shop_are_one_cause(run):
    paths = [f"/{kind}?{by}={n}" for kind in "ab" for by in ("hue", "make") for n in "vwxyz"]
    paths += ["/a", "/b", "/a?hue=v&make=v", "/a?make=v&size=v"]
    records = [titled(path, path[1]) for path in paths]
    found = run("audit", records, "--json").json["causes"]
    patterns = [cause["pattern"] for cause in found if cause["rules"][0] == "family-indexable"]
    assert patterns == ["/*?make=* or /*?hue=*"]


def test_pages_that_share_a_title_and_a_description_are_one_cause(run):
    same = {
        "description": meta("description", "Moss " * 20),
        "title": f"<title>{'Bog ' * 9}</title>",
    }
    outcome = run("audit", [page("/a", **same), page("/b", **same)], "--json")
    assert causes(outcome) == [(["title-duplicate", "description-duplicate"], 2)]


def test_an_empty_shell_is_the_cause_of_what_it_lacks(run):
    shell = {"title": "", "h1": "", "body": '<div id="root"></div><script src="/app.js"></script>'}
    outcome = run("audit", [page(f"/{n}", **shell, **NO_SOCIAL_TAGS) for n in range(6)], "--json")
    [cause] = outcome.json["causes"]
    assert (cause["rules"][0], cause["severity"]) == ("empty-shell", "error")
    assert "title-missing" in cause["rules"]


def test_an_empty_tag_explains_that_it_is_missing_and_nothing_else(run):
    outcome = run("audit", [page(title="<title> </title>", h1="")], "--json")
    assert causes(outcome) == [(["blank", "title-missing"], 1), (["h1-missing"], 1)]
    assert outcome.json["causes"][0]["severity"] == "error"


def test_what_hides_comes_before_what_is_broken_and_customs_come_last(run):
    records = [page(f"/{n}", extra=NOINDEX) for n in range(9)] + [failed("/gone"), page(h1="")]
    records += [page(f"/short{n}", title=f"<title>{n}</title>") for n in range(3)]
    assert [rules for rules, _ in causes(run("audit", records, "--json"))] == [
        ["noindex"],
        ["broken-page"],
        ["h1-missing"],
        ["title-short"],
    ]


def test_the_text_stays_short_and_says_what_it_left_out(run):
    tags = ["title", "description", "h1", "icon", "og_title", "og_type", "og_image", "og_url"]
    records = [page(f"/{tag}/{n}", **{tag: ""}) for tag in tags for n in range(30)]
    records += [titled(f"/{n}{twin}", n) for n in range(40) for twin in "ab"]
    records += [failed(f"/gone{n}", status) for n, status in enumerate([404, 403] * 50)]
    records += [page(f"/x{n}", title=f"<title>{'x' * n}</title>") for n in (1, 99)]
    records += [page(f"/y{n}", description=meta("description", "y" * n)) for n in (1, 199)]
    records += [
        page("/z", card=meta("twitter:card", "x"), html="<html>", extra=meta("og:url", "z"))
    ]
    lines = run("audit", records).out.splitlines()
    assert 70 < len(lines) <= 80
    assert "more causes" in lines[-2]
    assert "--all" in lines[-2]
    outcome = run("audit", records, "--json").json
    assert sum(cause["findings"] for cause in outcome["causes"]) == len(outcome["findings"])


def test_only_disable_and_a_baseline_hold_for_the_text_the_causes_and_the_report(run, tmp_path):
    records = [page(h1=""), page("/a", title=""), page("/b", icon="")]
    (known := tmp_path / "known.json").write_text(run("audit", records[:2], "--json").out)
    report = tmp_path / "report.html"
    for flags in (["--only", "fav*"], ["--disable", "h1-*,title-*"], ["--baseline", known]):
        assert causes(run("audit", records, *flags, "--json")) == [(["favicon-missing"], 1)]
        for said in (
            run("audit", records, *flags, "--html", report).out,
            report.read_text("utf-8"),
        ):
            assert ("No favicon" in said, "No main heading" in said) == (True, False)


@pytest.fixture(scope="module")
def shop():
    products = [f"/product/{name}" for name in "abcdefghijkl"]
    site = Site({})

    def put(path, *links, **changes):
        body = "".join(f'<a href="{link}">link</a>' for link in ("/menu-gone", *links))
        site.pages[path] = html(path, body=body, **changes).replace(SITE, site.origin)

    put("/", *products, "/stray", "/members")
    put("/members", "/a1", "/a2", extra=NOINDEX)
    for path in products:
        put(path, f"{path}/reviews")
    with audit(site.url, only="link-broken,broken-page") as result:
        site.close()
        yield result


def test_a_menu_a_family_of_targets_and_links_on_hidden_pages_are_causes_apart(shop):
    assert [(cause["title"], cause["pages"], cause["pattern"]) for cause in shop.causes] == [
        ("Broken link, on most pages", 14, None),
        ("Broken link", 12, "/product/*/reviews"),
        ("Broken link", 1, None),
        ("Broken link, only on pages that cannot be indexed", 1, None),
    ]


def test_a_cause_gives_its_findings(shop):
    found = shop.findings_of(shop.causes[-1]["id"])
    assert [finding["href"] for finding in found] == ["/a1", "/a2"]


def test_what_the_crawl_said_is_in_each_output_of_a_later_audit(run, serve, tmp_path):
    site, file, report = serve({}), tmp_path / "site.duckdb", tmp_path / "report.html"
    site.pages |= {"/": html(), "/robots.txt": text(f"Sitemap: {site.url}gone.xml")}
    audit(site.url, overwrite_output=file).close()
    written = run("audit", file, "--json", "--html", report).json
    [warning] = written["warnings"]
    assert "HTTP 404" in warning
    for said in (run("audit", file).out, report.read_text("utf-8")):
        assert warning in said
    assert warning in run("audit", file, "--format", "github").out


def test_a_hidden_page_in_the_sitemap_is_one_cause_and_the_first(serve):
    site = serve({"/": '<a href="/gone">Gone</a>', "/shop": NOINDEX})
    site.pages["/sitemap.xml"] = sitemap(site.url, f"{site.url}shop")
    with audit(site.url, only="noindex,sitemap-not-indexable,link-broken") as result:
        rules = [cause["rules"] for cause in result.causes]
    assert rules == [["sitemap-not-indexable", "noindex"], ["link-broken"]]
