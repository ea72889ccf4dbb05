"""What a reader sees and does in a report."""

import csv

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

ADDRESS = "http://localhost/report.html"


def drawn(tab):
    tab.wait_for_selector("body[aria-busy=false]")
    return tab


def paths(tab):
    return drawn(tab).locator("#table tbody a").all_inner_texts()


def link_to(tab, path, within="#table"):
    return tab.locator(within).get_by_role("link", name=path, exact=True)


def open_page(tab, path, within="#table"):
    link_to(tab, path, within).click()
    return drawn(tab).get_by_role("dialog")


def open_path(tab):
    """The path of the page in the dialog, if it is open."""
    heading = drawn(tab).locator("#details-url")
    return "/" + heading.inner_text().split("/", 3)[3] if heading.is_visible() else None


def saved_rows(tab, section):
    with tab.expect_download() as saving:
        tab.locator(section).get_by_role("button", name="Save as CSV").click()
    with saving.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
