"""Structured data as `audit` and `diff` report it."""

from tests.auditing.crawls import TUESDAY, html, page
from tests.auditing.structured_data.markup import OFFER, PRODUCT, VIDEO, blocks, without
from tests.extract.pages import node


def test_a_saved_page_is_audited(run, tmp_path):
    product = PRODUCT | {"offers": [OFFER, OFFER | {"price": "£1,20"}], "colour": "red"}
    saved = tmp_path / "page.html"
    saved.write_text(html(extra=blocks(product, node("Prodcut"), VIDEO)), encoding="utf-8")
    audit = run("audit", saved, "--json", "--fail-on", "error")
    assert audit.status == 1
    assert {
        (each["rule"], each["severity"], each["detail"].partition(":")[0], each["value"])
        for each in audit.json["findings"]
        if each["rule"].startswith(("schema-", "rich-result-"))
    } == {
        ("schema-unknown-type", "error", "Prodcut > @type", "Prodcut"),
        ("schema-unknown-property", "warning", "Product > colour", "colour"),
        ("schema-bad-value", "warning", "Product > offers[1] > price", "£1,20"),
        ("rich-result-required", "error", "Product > offers[1] > price", "£1,20"),
        ("rich-result-recommended", "info", "VideoObject", None),
    }


def test_a_page_that_stops_being_eligible_is_a_regression(run):
    before = [page(extra=blocks(VIDEO))]
    for markup in (blocks(without(VIDEO, "name")), ""):
        changes = run("diff", before, [page(extra=markup, at=TUESDAY)])
        assert changes.status == 1
        assert "No longer eligible for a rich result" in changes.out
    assert "No longer" not in run("diff", [page()], [page(extra=blocks(VIDEO), at=TUESDAY)]).out
