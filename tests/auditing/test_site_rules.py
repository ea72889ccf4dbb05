"""The rules, changes and outputs that need a site file, on a real crawl."""

import csv
import re
from types import SimpleNamespace

import pytest

from meta_crawler import audit
from meta_crawler.auditing.rules import RULES
from meta_crawler.auditing.rules.preconditions import WHAT_IS_THERE, fruitless
from tests.auditing.crawls import PICTURE, SITE, html, meta
from tests.auditing.shop import a, first_night, second_night, served_by
from tests.support import commands
from tests.support.in_process import run_alone
from tests.support.site import Reply, Site, sitemap, text

EXPECTED = {
    "link-broken": {
        ("/", "/gone"),
        ("/moss", "/gone"),
        ("/peat", "/gone"),
        ("/", "/dead-end"),
        ("/", "/loop"),
        ("/", "/theirs"),
    },
    "asset-broken": {
        *(("/moss", asset) for asset in ("/none.png", "/none.gif", "/none.jpg", "/1")),
        ("/peat", "/none.js"),
    },
    "fragment-missing": {("/", "/moss#nowhere"), ("/", "/#own")},
    "link-redirects": {("/", "/old"), ("/", "/older"), ("/", "/soon")},
    "image-alt-missing": {("/moss", "/card.png")},
    "redirect-temporary": {("/soon", "/peat")},
    "redirect-chain": {("/moss", "/older → /old → /moss")},
    "robots-blocked": {("/private/a", "Disallow: /private/")},
    "sitemap-not-indexable": {("/old", "redirect"), ("/hidden", "noindex"), ("/over", "noindex")},
    "sitemap-omits": {("/unlisted", "")},
    "sitemap-only": {("/hidden", "")},
    "canonical-redirects": {("/copy", "/older")},
    "canonical-blocked": {("/shut", "/private/a")},
    "canonical-ignored": {("/stray", "/moss")},
    "content-duplicate": {("/twin-1", "/twin-2"), ("/twin-2", "/twin-1")},
    "soft-404": {("/lost", "Page not found")},
    "page-deep": {("/4", "4 clicks")},
    "noindex": {("/hidden", "noindex"), ("/over", "unavailable_after:25 jun 2010 15:00 pst")},
    "link-unchecked": {("/", "/walled")},
    "unreadable-page": {("/members", "HTTP 403")},
}


def crawl(site, *outputs):
    done = commands.run(*commands.META_CRAWLER, "crawl", site.url, "--check-external", *outputs)
    assert done.status == 0, done.err


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    first, feed, both, staging = (
        folder / name for name in ("first.duckdb", "first.json", "both.duckdb", "staging.duckdb")
    )
    site, other, foreign = Site({}), Site({}), Site({"/walled": Reply("", status=403)})
    served_by(site, first_night(foreign.origin))
    crawl(site, "-O", first, "-O", feed)
    both.write_bytes(first.read_bytes())
    served_by(site, second_night(foreign.origin))
    crawl(site, "-o", both)
    served_by(other, second_night(foreign.origin))
    crawl(other, "-O", staging)
    for each in (sites := (site, other, foreign)):
        each.close()
    return SimpleNamespace(
        first=first, feed=feed, both=both, staging=staging, origins=[each.origin for each in sites]
    )


def local(shop, value):
    return re.sub("|".join(shop.origins), "", str(value or ""))


def by_rule(shop, findings):
    found = {}
    for finding in findings:
        pair = local(shop, finding["url"]), local(shop, finding["value"])
        found.setdefault(finding["rule"], set()).add(pair)
    return found


@pytest.fixture(scope="module")
def audited(shop):
    return run_alone("audit", shop.first, "--json")


def test_each_planted_fault_is_found_and_nothing_else(shop, audited):
    assert by_rule(shop, audited.json["findings"]) == EXPECTED
    assert (audited.json["skipped_rules"], audited.err) == ([], "")
    needing_a_site_file = {rule.id for rule in RULES.values() if "site" in (rule.needs or "")}
    assert needing_a_site_file - EXPECTED.keys() == {
        *("host-rule-broken", "host-rule-skipped"),
        *("link-outside-base", "link-local", "link-malformed"),
        *("sitemap-broken", "page-too-large", "asset-heavy", "mixed-content"),
        *("canonical-missing", "hreflang-ignored", "robots-blocks-bot"),
        *("content-thin", "content-similar", "link-text-missing", "page-only-nofollow"),
    }


def test_link_faults_are_listed_by_target_widest_first(shop, run):
    out = local(shop, run("audit", shop.first, "--all").out)
    assert out.startswith(
        "error: Broken link (link-broken, 3 pages)\n"
        f"  Fix: {RULES['link-broken'].fix}\n"
        "  /gone (HTTP 404, on 3 pages)\n"
        "    / “Our terms” (gone)\n"
        "    /moss “Our terms” (gone)\n"
        "    /peat “Our terms” (gone)\n"
    )
    assert "  /dead-end (HTTP 404 after a redirect to /gone, on 1 page)\n" in out


def test_the_spreadsheets(shop, audited, run, tmp_path):
    paths = tmp_path / "findings.csv", tmp_path / "pages.csv"
    run("audit", shop.first, "--csv", paths[0], "--pages-csv", paths[1])
    findings, pages = (
        list(csv.DictReader(local(shop, path.read_text("utf-8-sig")).splitlines()))
        for path in paths
    )
    assert by_rule(shop, findings) == EXPECTED
    assert ("Our terms", "gone") in {(row["text"], row["href"]) for row in findings}
    rows = {row["url"]: row for row in pages}
    wanted = {"title": "The page at /moss | The Bog Almanac", "title_length": "35", "depth": "1"}
    assert (wanted | {"h1": "A heading", "indexable": "true"}).items() <= rows["/moss"].items()
    assert int(rows["/moss"]["words"]) > 40
    assert (rows["/old"]["reason"], rows["/old"]["redirects_to"]) == ("redirect", "/moss")
    assert (rows["/hidden"]["depth"], rows["/hidden"]["inlinks"]) == ("", "0")
    assert (rows["/copy"]["canonical"], rows["/copy"]["indexable"]) == ("/older", "false")


def test_only_what_is_not_in_the_baseline_fails(shop, audited, run, tmp_path):
    # As PowerShell saves it.
    (known := tmp_path / "known.json").write_text(audited.out, encoding="utf-16")
    assert run("audit", shop.first, "--baseline", known, "--fail-on", "info").status == 0
    for later in (shop.both, shop.staging):
        status, out, _ = run("audit", later, "--baseline", known, "--fail-on", "error")
        assert (status, "/gone-too" in out, "/dead-end" in out) == (1, True, False)


@pytest.mark.parametrize("sides", [("both",), ("first", "staging")], ids="-".join)
def test_what_changed_between_the_pages(shop, run, sides):
    changes = run("diff", *(getattr(shop, side) for side in sides), "--json").json
    assert by_rule(shop, changes["new_findings"]) == {
        "link-broken": {("/peat", "/gone-too")},
        "broken-page": {("/gone-too", "HTTP 404")},
        "robots-blocked": {("/guide", "Disallow: /guide")},
        "sitemap-not-indexable": {("/guide", "blocked by robots.txt")},
    }
    assert by_rule(shop, changes["fixed_findings"]) == {"asset-broken": {("/peat", "/none.js")}}
    changed = {local(shop, change.pop("url")): change for change in changes["changed"]}
    assert changed.pop("/moss")["field"] == "text"
    assert {url: [local(shop, part) for part in c.values()] for url, c in changed.items()} == {
        "/guide": ["verdict", "indexable", "blocked by robots.txt", "Disallow: /guide"],
        "/robots.txt": ["robots.txt", "", "['Disallow: /guide']"],
        "/soon": ["redirect", "HTTP 302 to /peat", "HTTP 302 to /twin-1"],
    }
    assert changes["added"] == changes["gone"] == changes["not_reached"] == []


@pytest.mark.parametrize("sides", [("feed", "first"), ("first", "feed")], ids="-".join)
def test_what_only_a_site_file_shows_is_no_news(shop, run, sides):
    assert run("diff", *(getattr(shop, side) for side in sides)) == (0, "", "")


def test_a_lost_sitemap_is_news_and_a_forbidden_page_is_not_mended(serve, run, tmp_path):
    site, file = serve({}), tmp_path / "site.duckdb"
    robots = f"Sitemap: {site.url}map.xml\nUser-agent: Googlebot\n"
    pages = {"/": html("/", body=a("/lost")), "/lost": html("/lost", h1="<h1>Not found</h1>")}
    served_by(site, pages | {"/robots.txt": text(robots), "/map.xml": sitemap(site.url)})
    crawl(site, "-o", file)
    served_by(site, pages | {"/robots.txt": text(f"{robots}Disallow: /lost")})
    crawl(site, "-o", file)

    changes = run("diff", file, "--json").json

    assert ("sitemap-broken", "HTTP 404") in {
        (f["rule"], f["value"]) for f in changes["new_findings"]
    }
    assert ("sitemap", "1 URL") in {(c["field"], str(c["old"])) for c in changes["changed"]}
    assert changes["fixed_findings"] == []


NOINDEX = meta("robots", "noindex")
PATHS = ["/", *(f"/{number}.html" for number in range(1, 10))]


def build(folder, hidden=(), robots=""):
    menu = "".join(map(a, PATHS))
    for path in PATHS:
        page = html(path, body=menu, extra=NOINDEX if path in hidden else "")
        (folder / (path[1:] or "index.html")).write_text(page, encoding="utf-8")
    (folder / "robots.txt").write_text(robots)
    for picture in ("icon.png", "card.png"):
        (folder / picture).write_bytes(PICTURE)
    return *commands.META_CRAWLER, "audit", folder, "--url", SITE, "--fail-on", "error"


@pytest.mark.parametrize(
    ("hidden", "robots", "said"),
    [
        (PATHS, "", "all 10 pages"),
        (PATHS[:-1], "", "9 of the 10 pages"),
        ((), "User-agent: Googlebot\nDisallow: /", "Disallow: /"),
    ],
    ids=["noindex", "but for a stray page", "forbidden"],
)
def test_a_hidden_site_fails_unless_it_is_meant(tmp_path, hidden, robots, said):
    audit = build(tmp_path, hidden, robots)
    done = commands.run(*audit)
    heading, pages, *_ = done.out.splitlines()
    assert (done.status, "(site-hidden, " in heading, said in heading + pages) == (1, True, True)
    assert commands.run(*audit, "--disable", "site-hidden").status == 0


@pytest.mark.parametrize("hidden", [PATHS[1:], PATHS[:5]], ids=["not the start", "half"])
def test_some_hidden_pages_are_no_hidden_site(tmp_path, hidden):
    assert commands.run(*build(tmp_path, hidden)).status == 0


def test_a_sitemap_may_list_only_so_many_urls(serve, run, tmp_path):
    site, file = serve({}), tmp_path / "site.duckdb"
    urls = [f"{site.url}private/{number}" for number in range(50_001)]
    maps = {"/full.xml": sitemap(*urls[1:]), "/over.xml": sitemap(*urls)}
    robots = "".join(f"Sitemap: {site.origin}{path}\n" for path in maps)
    served_by(site, {"/": html("/"), "/robots.txt": text(robots)} | maps)
    crawl(site, "--blacklist", "private", "-O", file)

    findings = run("audit", file, "--json").json["findings"]

    broken = [(f["url"], f["value"]) for f in findings if f["rule"] == "sitemap-broken"]
    assert broken == [(f"{site.url}over.xml", "50,001 URLs")]


def test_preconditions_name_site_rules_and_hide_no_finding(shop, monkeypatch):
    assert all(RULES[name].query for name in fruitless([False] * WHAT_IS_THERE.count("EXISTS")))
    with audit(shop.first) as result:
        found = result.findings
    monkeypatch.setattr("meta_crawler.auditing.audit.fruitless", lambda _: set())
    with audit(shop.first) as result:
        assert result.findings == found
