"""The diff command: news is reported, regressions first, and nothing else is."""

import pytest

from tests.audit.crawls import SITE, TUESDAY, WEDNESDAY, failed, meta, page, with_image

TITLE = "<title>One title that two pages have in common</title>"
QUIET = (0, "", "")


def news(outcome):
    """The lists that are not empty, each item as its path and what it is about."""
    return {
        name: [
            " ".join([item["url"].removeprefix(SITE), item.get("rule") or item.get("field", "")])
            for item in items
        ]
        for name, items in outcome.json.items()
        if isinstance(items, list) and items
    }


def product(price, words="Soft and green."):
    offer = f'"offers": {{"@type": "Offer", "price": "{price}"}}'
    block = f'{{"@type": "Product", "name": "Moss", "text": "{words}", {offer}}}'
    return f'<script type="application/ld+json">{block}</script>'


def test_order_route_and_content_are_no_news(run):
    route = {"depth": 7, "referrer": f"{SITE}/b", "redirects": [f"{SITE}/x", f"{SITE}/y"]}
    bare = {"description": "", "og_description": ""}
    old = [
        page(extra=meta("robots", "follow, index") + product(5)),
        page("/a", **bare, body=f"<p>{'Peat grows slowly in the wet ground. ' * 9}</p>"),
        failed("/b", None, "timed out"),
    ]
    new = [
        failed("/b", None, "connection reset", referrer=f"{SITE}/a"),
        page("/a", **bare, body=f"<p>{'Curlews call after dark. ' * 9}</p>", record=route),
        page(extra=meta("robots", "index, follow") + product(5, "Damp.")),
    ]
    assert run("diff", old, new) == QUIET
    assert (run("diff", old, new, "--json").status, news(run("diff", old, new, "--json"))) == (
        0,
        {},
    )


def test_another_spelling_of_a_url_is_the_same_page(run):
    respelt = page("/a", record={"url": "http://www.almanac.invalid/a?utm_source=x"})
    assert run("diff", [page("/a")], [respelt]) == QUIET


def test_pages_added_gone_and_not_reached(run):
    old = [page(), page("/404"), page("/410"), page("/far", h1=""), page("/moved")]
    moved = page("/new", record={"redirects": [f"{SITE}/moved"]})
    outcome = run("diff", old, [page(), failed("/404"), failed("/410", 410), moved], "--json")
    assert outcome.status == 1
    assert news(outcome) == {
        "gone": ["/404 ", "/410 "],
        "new_findings": ["/404 broken-page", "/410 broken-page"],
        "added": ["/new "],
        "not_reached": ["/far ", "/moved "],
    }
    assert [item["redirects_to"] for item in outcome.json["not_reached"]] == [None, f"{SITE}/new"]


def test_a_tag_that_vanishes_from_one_source_is_seen_behind_the_merge(run):
    twitter = meta("twitter:image", f"{SITE}/card.png")
    old, new = [page(extra=twitter)], [page(extra=twitter, og_image="")]
    assert old[0]["result"] == new[0]["result"]
    change = {
        "url": f"{SITE}/",
        "field": "open_graph.image",
        "old": f"{SITE}/card.png",
        "new": None,
    }
    assert change in run("diff", old, new, "--json").json["changed"]
    assert run("diff", old, new).out.startswith(
        "removed: Tags that vanished (1 page)\n"
        f"  {SITE}/\n    og:image:\n      - {SITE}/card.png\n      + (nothing)\n\n"
        "new: No Open Graph image"
    )


def test_a_change_deep_in_structured_data_is_named(run):
    outcome = run("diff", [page(extra=product(5))], [page(extra=product(6))], "--json")
    assert [(c["field"], c["old"], c["new"]) for c in outcome.json["changed"]] == [
        ("schema_org.json_ld.offers.price", "5", "6")
    ]


def test_regressions_come_first(run):
    old = [page(), page("/a", h1=""), page("/b"), page("/far"), page("/z")]
    new = [page(title=TITLE), page("/a"), failed("/b"), page("/c")]
    out = run("diff", old, [*new, page("/z", extra=meta("robots", "noindex"))]).out
    assert [line.partition(" (")[0] for line in out.splitlines() if line[:1].strip()] == [
        "new: Page is hidden from search engines",
        "gone: Pages that are gone",
        "changed: Changed values",
        "added: New pages",
        "not reached: Pages that this crawl did not reach",
        "fixed: No main heading",
        "1 page gone, 3 pages changed, 1 page added, 1 page not reached, "
        "2 new findings, 1 fixed finding",
    ]


def test_a_page_that_is_down_has_lost_no_tags_and_fixed_nothing(run):
    up, down = [page(h1="")], [failed("/", 503)]
    assert news(run("diff", up, down, "--json")) == {
        "new_findings": ["/ broken-page"],
        "changed": ["/ status"],
    }
    assert news(run("diff", down, up, "--json")) == {
        "changed": ["/ status"],
        "fixed_findings": ["/ broken-page"],
    }


def test_a_page_that_loses_its_last_link_is_news(run):
    outcome = run("diff", [page("/a")], [page("/a", record={"found_by": "sitemap"})], "--json")
    assert news(outcome) == {"new_findings": ["/a sitemap-only"]}


def test_a_crawl_cut_short_fixes_nothing(run):
    twins = [page(title=TITLE), page("/a", title=TITLE)]
    assert news(run("diff", twins, twins[:1], "--json")) == {"not_reached": ["/a "]}
    mended = news(run("diff", twins, [twins[0], page("/a")], "--json"))
    assert mended["fixed_findings"] == ["/ title-duplicate", "/a title-duplicate"]


def test_a_reworded_fault_is_neither_new_nor_fixed(run):
    old, new = ([page(title=f"<title>{word}</title>")] for word in ("Moss", "Peat"))
    assert list(news(run("diff", old, new, "--json"))) == ["changed"]


def test_images_are_compared_only_when_both_crawls_checked_them(run):
    broken = [with_image(status=404)]
    assert run("diff", [page()], broken) == run("diff", broken, [page()]) == QUIET
    outcome = run("diff", [with_image()], broken, "--json")
    assert news(outcome) == {"new_findings": ["/ image-broken"]}


@pytest.mark.parametrize("name", ["og:title", "open_graph.title", "open_graph", "title", "og:*"])
def test_a_field_can_be_ignored(run, name):
    old, new = [page()], [page(og_title=meta("og:title", "Today's offer"))]
    assert run("diff", old, new, "--ignore", name) == QUIET
    assert run("diff", old, new, "--ignore", "og:image").status == 1


def test_an_ignored_field_stays_out_of_other_news(run):
    new = [page(og_title=meta("og:title", "Today's offer"), h1="<h1>Another heading</h1>")]
    outcome = run("diff", [page()], new, "--ignore", "og:title", "--json")
    assert news(outcome) == {"changed": ["/ html_meta.h1"]}


def test_one_file_compares_the_last_two_crawls_of_the_last_job(run):
    records = [
        page(at=WEDNESDAY),
        page("/shop/", start="/shop/", icon=""),
        page(h1=""),
        page("/once/", start="/once/", at="2026-12-01T00:00:00.000Z"),
        page("/shop/", start="/shop/", at=WEDNESDAY),
        page(at=TUESDAY),
        page("/shop/", start="/shop/", at=TUESDAY, icon=""),
        page("/joined/", start="/joined/", at=WEDNESDAY),
    ]
    seen = news(run("diff", records, "--json"))
    assert (seen["fixed_findings"], seen["added"]) == (["/shop/ favicon-missing"], ["/joined/ "])
    assert "not_reached" not in seen


def test_trouble_exits_with_2(run, tmp_path):
    assert "holds only one crawl" in run("diff", [page()]).err
    assert run("diff", [page()]).status == run("diff", [page()], tmp_path / "none").status == 2
    assert "holds no records" in run("diff", [page()], []).err


def test_a_report_is_no_reason_to_print(run, tmp_path):
    assert run("diff", [page()], [page()], "--html", tmp_path / "changes.html") == QUIET
    assert "Nothing changed" in (tmp_path / "changes.html").read_text()
