"""`[[ignore]]`, `severity` and `[[check]]`, in every output."""

import csv
import json

import pytest

from meta_crawler import audit, crawl, diff
from tests.project_file.projects import CHECKS, PRICE, SITE, command, found, shop, write
from tests.support.commands import path_of
from tests.support.site import page

FOLDER = f'url = "{SITE}"\n[audit]\ntarget = "public"\n'


def test_ignores_and_severities_hold_in_every_output(folder, here):
    text = f"""{FOLDER}only = ["link-broken", "broken-page", "h1-missing"]
        fail_on = "error"
        severity = {{ link-broken = "info", "*" = "warning" }}
        [[ignore]]
        urls = ["/archive/*"]
        [[ignore]]
        rules = ["h1-*"]
        urls = ["/shop/*", "{SITE}", "*about.html"]
        [[ignore]]
        urls = ["/blog/*"]
        [[ignore]]
        rules = ["og-*"]
    """
    write(folder, text)
    ended = here("audit", "--csv", "f.csv", "--html", "r.html")
    idle = "meta-crawler.toml, line 12: [[ignore]] matches nothing (/blog/*)"
    assert (ended.status, "archive" in ended.out) == (0, False)
    assert "notice: Broken link (link-broken, 1 page)" in ended.out
    for output in (ended.out, (folder / "r.html").read_text()):
        assert ("Ignored: 7 findings" in output, idle in output) == (True, True)
    [row] = csv.DictReader((folder / "f.csv").read_text("utf-8-sig").splitlines())
    assert (row["url"], row["severity"]) == (f"{SITE}/shop/cup.html", "info")
    written = json.loads(here("audit", "--json").out)
    assert written["totals"] == {"error": 0, "warning": 0, "info": 1}
    assert (written["ignored"], written["unused_ignores"]) == (7, [idle])
    [result] = json.loads(here("audit", "--format", "sarif").out)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("link-broken", "note")
    ended = here("audit", "--format", "github")
    assert (ended.out.count("::notice "), idle in ended.err) == (1, True)

    write(folder, text.replace('"info"', '"error"'))
    assert here("audit").status == 1


def test_a_pattern_matches_a_url_however_it_is_encoded(folder):
    names = ("café menu.html", "a+b.html", "aab.html")
    (folder / "public/index.html").write_text(page(*names), "utf-8")
    file = write(folder, FOLDER + '[[ignore]]\nurls = ["/café m*", "/a+b.html", "/shop*", "/ar*"]')
    with audit(config=file, only="link-broken") as result:
        assert [each["value"] for each in result.findings] == [f"{SITE}/aab.html"]


def test_checks_give_findings_like_any_other(folder, here):
    more = """
        [[check]]
        id = "old-markup"
        forbid = "//span[. = '4']"
        fix = "Use {price}."
        [[check]]
        id = "two-links"
        require = "boolean(//a[2])"
        [[check]]
        id = "to-archive"
        sql = "SELECT source AS url, target AS value FROM links WHERE '/archive/' IN target"
        urls = ["/about.html"]
        [[check]]
        id = "nowhere"
        require = "h1"
        urls = ["/products/*"]
    """
    only = 'only = ["price-*", "draft-*", "old-*", "two-*", "to-*", "nowhere"]\nfail_on = "error"\n'
    write(folder, FOLDER + only + CHECKS + more)
    ended = here("audit", "--json", "--html", "r.html")
    assert (ended.status, found(ended)) == (
        1,
        [
            ("draft-title", "/about.html"),
            ("old-markup", "/shop/tea.html"),
            ("price-missing", "/shop/cup.html"),
            ("to-archive", "/about.html"),
            ("two-links", "/shop/tea.html"),
        ],
    )
    written = json.loads(ended.out)
    assert [written["causes"][0][key] for key in ("title", "severity")] == ["No price", "error"]
    assert written["findings"][0]["file"] == "public/shop/cup.html"
    [old] = [each for each in written["findings"] if each["rule"] == "old-markup"]
    assert (old["value"], old["fix"]) == (PRICE, "Use {price}.")
    assert "A draft is published" in (folder / "r.html").read_text()

    (folder / "known.json").write_text(ended.out)
    ended = here("audit", "--baseline", "known.json")
    assert (ended.status, "the check nowhere has no page (/products/*)" in ended.out) == (0, True)
    (folder / "public/shop/tea.html").write_text(page())
    assert here("audit", "--baseline", "known.json").status == 1
    assert found(here("audit", "public/about.html", "--json", "--only", "two-links,old-*")) == []


def test_a_check_that_the_crawl_holds_too_little_for_does_not_pass(serve, folder, here):
    site = serve(shop())
    (folder / "before.json").write_text(json.dumps(crawl(site.url)))
    links = '[[check]]\nid = "any-link"\nsql = "SELECT source AS url FROM links"'
    file = write(folder, f'url = "{site.url}"\n{CHECKS}{links}')
    ended = here("audit", "before.json", "--only", "price-missing", "--fail-on", "error")
    assert ended.status == 1
    assert "Not run, as the crawl did not collect .price on 2 pages: price-missing" in ended.err
    with audit("before.json", config=file) as result:
        not_run = [each["value"] for each in result.findings if each["rule"] == "check-not-run"]
        assert not_run == ["price-missing", "any-link"]
        assert found(result.findings, "price-missing", "draft-title") == [
            ("draft-title", "/about.html")
        ]

    # That a check is new is no change in the site.
    (folder / "after.json").write_text(json.dumps(crawl(config=file)))
    with diff("before.json", "after.json", config=file) as changes:
        assert changes.causes == []
    ended = here("diff", "after.json", "before.json")
    assert (ended.out, "did not collect .price" in ended.err) == ("", True)


@pytest.mark.parametrize("value", ["title", "'javascript:alert(1)'", "NULL"])
def test_a_query_must_give_urls(folder, here, value):
    write(folder, FOLDER + f'[[check]]\nid = "x"\nsql = "SELECT {value} AS url FROM pages"')
    ended = here("audit")
    assert (ended.status, "line 4: the check x: " in ended.error) == (2, True)


def test_a_bare_watch_mails_what_the_file_does_not_ignore(serve, folder, here):
    card = '<meta property="og:title" content="Card">'
    pages = shop() | {
        "/archive/2018.html": page("/", title="In 2018"),
        "/lost.html": page("/", title="Lost", head=card),
        "/gone.html": page("/", title="Gone", body="<h1>Here</h1>"),
    }
    site = serve(pages)
    write(
        folder,
        f"""url = "{site.url}"
        audit.severity.h1-missing = "error"
        watch.severity = "warning"
        [[ignore]]
        urls = ["/archive/*"]
        [[ignore]]
        rules = ["og-*"]
        urls = ["/lost.html"]
        {CHECKS}""",
    )
    assert command(folder, "watch").status == 0
    site.pages |= {
        "/archive/2018.html": None,
        "/archive/2019.html": page("/", "/lost.html", "/new-404", title="Draft"),
        "/lost.html": page("/", title="Lost"),
        "/gone.html": page("/", title="Gone", body="Here"),
        "/shop/tea.html": page("/", title="Tea", body="4"),
        "/shop/cup.html": page("/", "/gone.html", title="Cup", body=PRICE),
    }
    ended = command(folder.parent, "watch", "--config", "project")
    assert (ended.status, ended.err) == (1, "")
    assert ("No price" in ended.out, "No main heading" in ended.out) == (True, True)
    assert not [word for word in ("archive", "lost", "404", "check:") if word in ended.out]

    written = json.loads(here("diff", "--json", "--severity", "error").out)
    rules = sorted(rule for cause in written["causes"] for rule in cause["rules"])
    assert rules == ["h1-missing", "price-missing"]
    assert found(written["fixed_findings"], "price-missing") == [
        ("price-missing", "/shop/cup.html")
    ]
    assert written["gone"] == []
    unfiltered = json.loads(here("diff", "site.duckdb", "--json", "--no-config").out)
    assert [path_of(each["url"]) for each in unfiltered["gone"]] == ["/archive/2018.html"]
