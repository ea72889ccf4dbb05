"""The text of `diff`, which is `watch`'s mail too."""

import json
import re
from urllib.parse import quote

import pytest

from meta_crawler import diff
from meta_crawler.errors import MetaCrawlerError
from tests.auditing.crawls import MONDAY, SITE, TUESDAY, WEDNESDAY, failed, feed, meta, news, page

NOINDEX = meta("robots", "noindex")


def test_it_stays_short_whatever_happened_and_says_where_the_rest_is(run):
    old = [page(f"/{n}", record={"meta": {f"tag-{n}": "old"}}) for n in range(200)]
    new = [page(f"/{n}", record={"meta": {f"tag-{n}": "new\x1b[2J"}}) for n in range(100)]
    new += [failed(f"/{n}", 400 + n % 28) for n in range(100, 200)]
    status, out, _ = run("diff", old, new)
    assert "\x1b" not in run("diff", old[:1], new[:1]).out
    first, *_, left_out, command = lines = out.splitlines()
    assert (status, len(lines) <= 50) == (1, True)
    assert (first.startswith("error: "), "[almanac.invalid, and " in first) == (True, True)
    assert re.fullmatch(r"And \d+ more changes: \d+ errors, 100 notices\.", left_out)
    assert run(*command.removeprefix("In full: meta-crawler ").split()).out.count("tag-") == 100


def test_the_command_for_the_rest_compares_in_the_same_way(run):
    old = [page(f"/{n}") for n in range(30)]
    flags = "--no-config --ignore og:image --disable title-short --title-max 99"
    command = run("diff", old, [failed(f"/{n}", 404) for n in range(30)], *flags.split()).out
    assert command.endswith(f" {flags} --all\n")


@pytest.mark.parametrize(
    ("grades", "expected"),
    [
        ('broken-page = "warning", noindex = "info"', {"gone": "warning", "hidden": "info"}),
        ('"link-*" = "info", noindex = "warning"', {"gone": "info", "hidden": "error"}),
    ],
)
def test_a_project_file_can_lower_the_news_of_a_rule(run, tmp_path, grades, expected):
    (file := tmp_path / "project.toml").write_text(f"audit.severity = {{ {grades} }}")
    old, new = (
        [page(), page("/a"), page("/b")],
        [page(), failed("/a", 404), page("/b", extra=NOINDEX)],
    )
    causes = run("diff", old, new, "--config", file, "--json").json["causes"]
    assert {cause["id"]: cause["severity"] for cause in causes} == expected


def test_severity_leaves_out_the_milder_causes(run):
    old, retitled = [page(), page("/a")], page("/a", h1="<h1>Another heading</h1>")
    assert run("diff", old, [page(), retitled], "--severity", "warning") == (0, "", "")
    outcome = run("diff", old, [page(h1=""), retitled], "--severity", "warning", "--json")
    assert [cause["rules"] for cause in outcome.json["causes"]] == [["h1-missing"]]
    assert news(outcome.json)["changed"] == ["/ html_meta.h1", "/a html_meta.h1"]


def test_a_value_is_told_once_however_it_is_spaced(run):
    def crawl(text):
        head = meta("description", text)
        return [page(description=head, record={"meta": {"description": text}})]

    old = "\n    Notes on the plants and the birds of the bog, through all four seasons.\n"
    assert run("diff", crawl(old), crawl(old.strip())) == (0, "", "")
    assert run("diff", crawl(old), crawl(old.replace("bog", "fen")), "--all").out.count("fen") == 1


def test_a_new_page_has_no_new_fault_that_its_template_had(run):
    old = [page(), *(page(f"/blog/{name}", og_image="") for name in "abc")]
    old += [page(f"/docs/{name}") for name in "abcde"]
    added = [page("/blog/d", og_image="", h1=""), page("/docs/f", og_image="")]
    assert sorted(news(run("diff", old, old + added, "--json").json)["new_findings"]) == [
        "/blog/d h1-missing",
        "/docs/f og-image-missing",
    ]


def test_pages_that_moved_without_a_redirect_keep_their_faults(run):
    def post(folder, name):
        return page(
            f"{folder}{name}", title=f"<title>Our own long notes on {name}</title>", icon=""
        )

    old = [page(), *(post("/2027/", name) for name in "abc")]
    new = [page(), *(post("/", name) for name in "abcd"), *(failed(f"/2027/{n}") for n in "abc")]
    told = news(run("diff", old, new, "--json", "--only", "favicon-missing").json)
    assert told.keys() == {"gone", "added"}


@pytest.mark.parametrize(
    ("before", "after"),
    [(["?t=1799000001", "?t=1799000002"], ["?t=1799000002"]), (["?t=1799000001"], [""])],
)
def test_a_page_with_the_time_in_its_url_neither_comes_nor_goes(run, before, after):
    old, new = (
        [page(), *(page(f"/changes{query}", extra=NOINDEX) for query in queries)]
        for queries in (before, after)
    )
    assert run("diff", old, new) == run("diff", new, old) == (0, "", "")


def test_a_new_page_that_is_hidden_is_one_line(run):
    [line] = run("diff", [page()], [page(), page("/a", extra=NOINDEX)]).out.splitlines()
    assert line.startswith("notice: New, and not indexable (1 page)")


def test_staging_is_read_as_production_and_said_once_to_be_hidden(run):
    def site(head):
        embed = f"{SITE}/oembed?url={quote(f'{SITE}/a', '')}"
        paths = "/", *(f"/{n}" for n in range(20))
        return [page(path, extra=head + meta("twitter:image", embed)) for path in paths]

    staging = json.loads(json.dumps(site(NOINDEX)).replace("almanac.", "staging.almanac."))
    [line] = run("diff", staging, site("")).out.splitlines()
    assert line.startswith("fixed: The old site is hidden as a whole (noindex), the new one is not")
    assert run("diff", staging, site(""), "--json").json["changed"] == []
    mail = run("diff", site(""), staging).out.splitlines()
    assert mail[0].startswith("error: The whole site is hidden from search engines: noindex")
    assert len(mail) <= 4


def test_since_chooses_the_night_and_the_function_gives_the_commands_lists(run, tmp_path):
    headings = {MONDAY: "Moss", TUESDAY: "Peat", WEDNESDAY: "Sedge"}
    (file := tmp_path / "history.json").write_bytes(
        feed([page(at=at, h1=f"<h1>{heading}</h1>") for at, heading in headings.items()])
    )
    for since, was in (
        (None, "Peat"),
        ("2027-01-05", "Moss"),
        ("2027-01-05T04:00+01:00", "Peat"),
        ("1999-01-01", "Moss"),
    ):
        with diff(file, since=since) as changes:
            assert [change["old"] for change in changes.changed] == [[was]]
    printed = run("diff", file, "--since", "1999-01-01", "--json").json
    assert printed["changed"] == changes.changed
    with pytest.raises(MetaCrawlerError, match="closed"):
        changes.sql("SELECT 1")
    for arguments, message in (
        (["--since", "last week"], "must be a date"),
        ([file, "--since", "2027-01-05"], "for one file"),
    ):
        status, _, err = run("diff", file, *arguments)
        assert (status, message in err) == (2, True)


def test_the_faults_of_a_page_that_was_hidden_for_a_night_are_neither_fixed_nor_new(run):
    def night(at, extra=""):
        return [page(at=at), page("/a", at=at, title="", extra=extra)]

    history = night(MONDAY) + night(TUESDAY, NOINDEX)
    hidden = news(run("diff", history, "--json").json)
    shown = news(run("diff", history + night(WEDNESDAY), "--json").json)
    assert hidden == {"new_findings": ["/a noindex"], "changed": ["/a html_meta.robots"]}
    assert shown == {"fixed_findings": ["/a noindex"], "changed": ["/a html_meta.robots"]}
