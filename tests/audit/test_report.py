"""The HTML report, as a person meets it in Chromium. The browser can reach no host at all."""

import os
import shutil

import pytest

from tests.audit.crawls import PICTURE, SITE, TUESDAY, failed, meta, page

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect

PHONE = {"width": 360, "height": 740}
CRAWL = [
    page(),
    page("/curlew", title="<title>Curlews</title>", og_image=""),
    failed("/gone"),
    page("/peat", extra=meta("twitter:title", "Peat, tweeted") + meta("author", "Sample Author")),
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=os.geteuid() != 0,
            args=["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
        )


@pytest.fixture
def requests():
    return []


@pytest.fixture
def show(browser, run, tmp_path, requests):
    """Run a command with --html and open the report. Every request gets a picture."""
    tabs, complaints = [], []

    def answer(route):
        requests.append((route.request.url, route.request.all_headers().get("referer")))
        route.fulfill(body=PICTURE, content_type="image/png")

    def show(*arguments, **device):
        assert run(*arguments, "--html", tmp_path / "report.html").status < 2
        tabs.append(tab := browser.new_page(**device))
        tab.on("pageerror", complaints.append)
        tab.on("console", lambda message: complaints.append(message.text))
        tab.route("**/*", answer)
        # From a web address, as when it is shared: a file would never be sent as a referrer.
        address = "http://localhost/report.html"
        tab.route(address, lambda route: route.fulfill(path=tmp_path / "report.html"))
        tab.goto(address)
        return tab

    yield show
    for tab in tabs:
        tab.close()
    assert complaints == []


def paths(tab):
    return tab.locator("#table tbody a").all_inner_texts()


def open_details(tab, path):
    tab.locator("#table").get_by_role("link", name=path, exact=True).click()
    return tab.get_by_role("dialog")


def test_the_overview_and_the_findings_need_no_script(show):
    tab = show("audit", CRAWL, java_script_enabled=False)
    expect(tab.locator(".tile")).to_have_text(
        ["1 error", "2 warnings", "0 notices", "2 of 4 pages in good shape"]
    )
    expect(tab.get_by_role("button", name="og:image")).to_contain_text("66%")
    expect(tab.get_by_role("button", name="og:title")).to_contain_text("100%")
    expect(tab.locator("#findings .title")).to_have_text(
        ["Broken page", "Short title", "No Open Graph image"]
    )
    expect(tab.get_by_text(f"linked from {SITE}/")).to_be_visible()


def test_the_table_is_searched_sorted_and_filtered(show):
    tab = show("audit", CRAWL)
    assert paths(tab) == ["/gone", "/curlew", "/", "/peat"]
    tab.get_by_role("button", name="URL", exact=True).click()
    assert paths(tab) == ["/", "/curlew", "/gone", "/peat"]
    tab.get_by_role("button", name="URL ↑").click()
    assert paths(tab) == ["/peat", "/gone", "/curlew", "/"]
    tab.get_by_role("searchbox").fill("TWEETED author")
    assert paths(tab) == ["/peat"]
    tab.get_by_role("button", name="og:image").click()
    assert paths(tab) == ["/curlew"]
    tab.get_by_label("Filter the pages").select_option(label="Broken page")
    assert paths(tab) == ["/gone"]
    tab.get_by_role("searchbox").fill("heather")
    expect(tab.get_by_role("status")).to_have_text("No page matches.")


def test_every_page_of_a_long_list_can_be_reached(show):
    tab = show("audit", [failed(f"/{number:02}") for number in range(60)])
    tab.get_by_role("button", name="Show all in the table").click()
    first = paths(tab)
    tab.get_by_role("button", name="Next", exact=True).click()
    assert first + paths(tab) == [f"/{number:02}" for number in range(60)]
    expect(tab.get_by_role("status")).to_have_text("51–60 of 60 pages")


def test_previews_stand_beside_each_values_origin(show):
    details = open_details(show("audit", CRAWL), "/peat")
    expect(details.locator("figure .headline")).to_have_text(
        ["The page at /peat | The Bog Almanac", "The page at /peat", "Peat, tweeted"]
    )
    expect(details.locator("figcaption").last).to_contain_text("Title: Twitter Card")
    expect(details.locator("figcaption").last).to_contain_text("Image: Open Graph")
    author = details.get_by_role("row").filter(has_text="Sample Author").first
    expect(author.get_by_role("cell")).to_have_text(["Sample Author", "HTML"])


def test_only_an_open_previews_images_are_fetched_and_without_a_referrer(show, requests):
    tab = show("audit", CRAWL)
    tab.wait_for_load_state("networkidle")
    assert requests == []
    for image in open_details(tab, "/peat").locator("img").all():
        expect(image).to_have_attribute("loading", "lazy")
        image.scroll_into_view_if_needed()
        expect(image).not_to_have_js_property("naturalWidth", 0)
    assert set(requests) == {(f"{SITE}/card.png", None), (f"{SITE}/icon.png", None)}


def test_the_keyboard_is_enough(show):
    tab = show("audit", CRAWL)
    keys = tab.keyboard

    def tab_to(target):
        for _ in range(60):
            keys.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(tab.get_by_role("searchbox"))
    keys.type("bog")
    tab_to(link := tab.locator("#table tbody a").first)
    keys.press("Enter")
    expect(tab.get_by_role("dialog", name=f"{SITE}/curlew")).to_be_visible()
    expect(tab.get_by_role("button", name="Close")).to_be_focused()
    keys.press("ArrowRight")
    expect(tab.get_by_role("dialog", name=f"{SITE}/", exact=True)).to_be_visible()
    keys.press("Escape")
    expect(tab.get_by_role("dialog")).to_be_hidden()
    expect(link).to_be_focused()


def test_light_and_dark_follow_the_system_and_the_switch(show):
    def is_dark(tab):
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128

    for scheme in ("light", "dark"):
        tab = show("audit", CRAWL, color_scheme=scheme)
        assert is_dark(tab) == (scheme == "dark")
        tab.get_by_label("Switch between light and dark").click()
        assert is_dark(tab) != (scheme == "dark")


def test_a_phone_never_scrolls_sideways(show):
    path = "/" + "long" * 60
    tab = show("diff", CRAWL, [page(path, at=TUESDAY)], viewport=PHONE)
    overflow = "node => node.scrollWidth - node.clientWidth"
    assert tab.locator("html").evaluate(overflow) == 0
    assert open_details(tab, path).locator("#details-body").evaluate(overflow) == 0


def test_a_diff_shows_old_and_new_values_with_regressions_first(show):
    hidden = page(title="<title>Moss</title>", extra=meta("robots", "noindex"))
    tab = show("diff", CRAWL, [hidden, *CRAWL[1:3]])
    titles = tab.locator("#changes .title")
    expect(titles.first).to_have_text("Page is hidden from search engines")
    expect(titles.last).to_have_text("Pages that this crawl did not reach")
    change = open_details(tab, "/").locator(".said").filter(has=tab.locator("ins", has_text="Moss"))
    expect(change.locator("del")).to_have_text("The page at / | The Bog Almanac")


def test_page_text_stays_text(show, requests):
    markup = '"></script></title><!--<b id=planted onclick=x()>{{ 7 * 7 }}<img src=/planted>'
    script = "javascript:document.title='planted'"
    record = page(record={"url": script, "start_url": f"https://{markup}"})
    for fields in (record["result"], *record["source"].values()):
        fields.update(title=markup, summary=markup, site_name=markup, image=script, favicon=script)
    record["source"]["html_meta"]["titles"] = [markup]
    broken = failed(f"/{markup}", error=markup, referrer=script)
    tab = show("diff", [page(record={"url": script}), failed(f"/a{markup}")], [record, broken])
    expect(tab.locator("#changes")).to_contain_text(markup)
    for link in tab.locator("#table tbody a").all():
        link.click()
        expect(tab.get_by_role("dialog")).to_contain_text(markup)
        expect(tab.locator("#planted, img, [href^=javascript]")).to_have_count(0)
        tab.keyboard.press("Escape")
    assert len(paths(tab)) == 2
    assert requests == []
