"""What a baseline accepts, and the pages that it shows to be lost."""

import json

import pytest

from tests.auditing.crawls import SITE, html, meta, page
from tests.support import commands
from tests.support.commands import META_CRAWLER
from tests.support.site import redirect

NOINDEX = meta("robots", "noindex")
POSTS = [page(f"/blog/{n}", og_image="") for n in range(5)]
OLD = [page(), *(page(f"/docs/{n}") for n in range(8)), page("/about", h1=""), *POSTS]


@pytest.fixture
def known(run, tmp_path):
    (path := tmp_path / "known.json").write_text(run("audit", OLD, "--json").out)
    return path


def test_a_new_page_may_have_its_templates_faults_and_no_others(run, known):
    inherits = page("/blog/new", og_image="")
    others = [page("/docs/new", og_image=""), page("/blog/newer", og_image="", h1="")]
    gate = ["--baseline", known, "--fail-on", "warning"]
    assert run("audit", [*OLD, inherits], *gate).status == 0
    outcome = run("audit", [*OLD, inherits, *others], *gate, "--json")
    assert outcome.status == 1
    assert {(cause["rules"][0], *cause["examples"]) for cause in outcome.json["causes"]} == {
        ("og-image-missing", f"{SITE}/docs/new"),
        ("h1-missing", f"{SITE}/blog/newer"),
    }


def test_a_page_that_turns_noindex_is_lost_unless_the_baseline_has_no_list(run, known):
    now = [*OLD[:1], page("/docs/0", extra=NOINDEX), *OLD[2:]]
    gate = ["--baseline", known, "--fail-on", "warning", "--json"]
    outcome = run("audit", now, *gate)
    assert [cause["rules"] for cause in outcome.json["causes"]] == [["page-lost", "noindex"]]
    assert (outcome.status, f"{SITE}/docs/0" in outcome.json["indexable"]) == (1, False)

    released = json.loads(known.read_text())
    del released["indexable"]
    for accepting in (json.dumps(released), outcome.out):
        known.write_text(accepting)
        assert run("audit", now, *gate).status == 0


@pytest.mark.parametrize("is_folder", [False, True])
def test_only_a_page_that_is_gone_without_a_redirect_is_lost(serve, tmp_path, is_folder):
    site = serve({"/moved.html": redirect("/", 301)})
    refresh = '<!doctype html><meta http-equiv="refresh" content="0; url=/">'
    for name, text in {
        "index": html(),
        "unlinked": html("/unlinked.html"),
        "moved": refresh,
    }.items():
        (tmp_path / f"{name}.html").write_text(text := text.replace(SITE, site.origin))
        site.pages.setdefault("/" if name == "index" else f"/{name}.html", text)
    paths = ["/", "/moved.html", "/unlinked.html", "/gone.html"]
    known = {"pages": 4, "findings": [], "indexable": [SITE + path for path in paths]}
    (tmp_path / "known.json").write_text(json.dumps(known))
    target = [tmp_path, "--url", site.url] if is_folder else [site.url]
    flags = ["--baseline", tmp_path / "known.json", "--only", "page-lost", "--json"]

    done = commands.run(*META_CRAWLER, "audit", *target, *flags)

    lost = [(each["url"], each["value"]) for each in json.loads(done.out)["findings"]]
    assert lost == [(f"{site.url}gone.html", "HTTP 404")]
