"""The view and its address: reloading, sharing, history, the keyboard and the mouse."""

import shutil

import pytest

from tests.auditing.crawls import SITE, failed, page
from tests.auditing.report.reading import (
    ADDRESS,
    drawn,
    expect,
    link_to,
    open_page,
    open_path,
    paths,
)
from tests.support.firefox import offline_firefox


def test_a_view_is_reloaded_and_gone_back_through(visit, bog):
    tab = visit(bog)
    everything = paths(tab)
    choice, search = tab.get_by_label("Filter the pages"), tab.get_by_label("Search the pages")
    choice.select_option("rule:og-type-missing")
    assert paths(tab) == ["/", "/curlew"]
    tab.get_by_role("button", name="Title", exact=True).click()
    assert paths(tab) == ["/curlew", "/"]
    search.press_sequentially("/curl")
    open_page(tab, "/curlew")

    tab.reload()
    assert (open_path(tab), paths(tab)) == ("/curlew", ["/curlew"])
    tab.go_back()
    expect(tab.get_by_role("dialog")).to_be_hidden()
    expect(search).to_have_value("/curl")
    tab.go_back()
    expect(search).to_have_value("")
    assert paths(tab) == ["/curlew", "/"]
    tab.go_back()
    tab.go_back()
    expect(choice).to_have_value("pages")
    assert paths(tab) == everything
    tab.go_forward()
    expect(choice).to_have_value("rule:og-type-missing")
    assert paths(tab) == ["/", "/curlew"]


def test_back_does_not_reopen_a_page_that_was_closed(visit, bog):
    tab = visit(bog)
    everything = paths(tab)
    tab.get_by_label("Filter the pages").select_option("rule:og-type-missing")
    open_page(tab, "/")
    link_to(tab, "/peat", "dialog").last.click()
    assert open_path(tab) == "/peat"
    tab.keyboard.press("Escape")
    assert (open_path(tab), paths(tab)) == (None, ["/", "/curlew"])
    tab.go_back()
    expect(tab.locator("#table tbody a")).to_have_text(everything)
    assert open_path(tab) is None


def test_an_unfolded_row_keeps_its_place_when_reloaded_or_sent(visit, bog):
    tab = visit(bog, "#findings")
    tab.set_viewport_size({"width": 1280, "height": 240})
    row = tab.locator("#findings .row > summary").last
    row.click()
    top = row.bounding_box()["y"]
    drawn(tab).reload()
    expect(row).to_be_in_viewport()
    assert row.bounding_box()["y"] == pytest.approx(top, abs=2)
    visit(bog, tab.url.removeprefix(ADDRESS))
    expect(row).to_be_in_viewport()


def test_an_address_means_the_same_in_another_nights_report(show):
    tab = show("audit", [page(), page("/peat"), failed("/gone")])
    open_page(tab, "/peat")
    view = tab.url.removeprefix(ADDRESS)
    assert view == f"#pages?page={SITE}/peat"
    assert open_path(show("audit", [page(), page("/moss"), page("/peat")], view=view)) == "/peat"

    tab = show("audit", [page()], view=f"{view}&filter=rule:broken-page&row=900&sort=constructor")
    expect(tab.get_by_role("dialog")).to_contain_text("This report has no page at that URL.")
    expect(tab.locator("#pages option:checked")).to_contain_text("none in this report")
    assert paths(tab) == []


def test_the_keyboard_is_enough(visit, bog):
    tab = visit(bog, "#pages?sort=url")
    keys, dialog = tab.keyboard, tab.get_by_role("dialog")
    for _ in range(11):
        keys.press("Tab")
    expect(link_to(tab, "/")).to_be_focused()
    keys.press("Enter")
    assert open_path(tab) == "/"
    keys.press("PageDown")
    expect(dialog).not_to_have_js_property("scrollTop", 0)
    keys.press("ArrowLeft")
    keys.press("ArrowRight")
    keys.press("ArrowRight")
    assert open_path(tab) == "/curlew"
    expect(tab.locator("#details-body")).to_be_focused()
    tab.get_by_label("Next page").press("Enter")
    assert open_path(tab) == "/draft"
    expect(tab.get_by_label("Next page")).to_be_focused()
    keys.press("Escape")
    expect(dialog).to_be_hidden()
    expect(link_to(tab, "/draft")).to_be_focused()


def test_arrows_follow_the_list_that_the_page_was_opened_from(visit, bog):
    tab = visit(bog, "#findings?open=rule:og-type-missing")
    open_page(tab, "/", "[id='rule:og-type-missing']")
    for _ in range(3):
        tab.keyboard.press("ArrowRight")
    assert open_path(tab) == "/curlew"
    tab.go_back()
    expect(link_to(tab, "/curlew", "[id='rule:og-type-missing']")).to_be_focused()

    tab.locator("#targets summary").first.click()
    open_page(tab, "/", "#targets")
    tab.keyboard.press("ArrowRight")
    assert open_path(tab) == "/peat"


def test_the_mouse_does_what_it_does_elsewhere(visit, bog):
    tab = visit(bog)
    # From the file, which a new tab can open too.
    tab.goto(f"{bog.as_uri()}#pages?filter=sound")
    drawn(tab)
    with tab.context.expect_page() as opening:
        link_to(tab, "/boots").click(modifiers=["Control"])
    expect(opening.value.get_by_role("dialog")).to_contain_text("/boots")
    assert paths(opening.value) == ["/boots"]
    opening.value.close()
    assert open_path(tab) is None

    open_page(tab, "/boots").locator(".verdict dd").hover()
    tab.mouse.down()
    tab.mouse.move(3, 300)
    tab.mouse.up()
    assert open_path(tab) == "/boots"
    tab.mouse.click(3, 300)
    assert open_path(tab) is None


def test_the_theme_follows_the_system_until_it_is_switched(visit, bog):
    def is_dark():
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128

    tab = visit(bog)
    assert not is_dark()
    tab.emulate_media(color_scheme="dark")
    assert is_dark()
    tab.get_by_label("Switch between light and dark").click()
    drawn(tab).reload()
    assert not is_dark()


def test_firefox_keeps_the_view_and_follows_the_keyboard(bog, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on PATH")
    shows = "document.querySelector('dialog[open] h2')?.textContent.endsWith('{}')".format
    rows = "[...document.querySelectorAll('#table tbody a')].map(a => a.textContent)"
    with offline_firefox(program, tmp_path) as firefox:
        firefox.do("Navigate", url=f"{bog.as_uri()}#pages?filter=rule:og-type-missing&sort=url")
        firefox.wait_for(f"{rows}.join() === '/,/curlew'")
        firefox.click("#table tbody a")
        firefox.wait_for(shows("/"))
        firefox.press("PageDown")
        firefox.wait_for("document.querySelector('dialog').scrollTop")
        firefox.press("ArrowRight")
        firefox.wait_for(shows("/curlew"))
        firefox.do("Refresh")
        firefox.wait_for(shows("/curlew"))
        firefox.press("Escape")
        firefox.wait_for("document.activeElement.textContent === '/curlew'")
        firefox.do("Forward")
        firefox.wait_for(shows("/curlew"))
        firefox.do("Back")
        firefox.wait_for("!document.querySelector('dialog').open")
        assert firefox.evaluate(rows) == ["/", "/curlew"]
