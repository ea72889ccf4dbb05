"""The opening screen, the findings and the changes."""

from tests.auditing.crawls import MONDAY, SITE, TUESDAY, WEDNESDAY, failed, html, meta, page
from tests.auditing.report.reading import expect, open_page, paths


def bars(tab, heading):
    panel = tab.locator(".panel").filter(has=tab.get_by_role("heading", name=heading))
    return panel.locator(".bar")


def test_the_overview_and_the_findings_need_no_script(browser, bog):
    tab = browser.new_page(java_script_enabled=False)
    tab.goto(bog.as_uri())
    expect(bars(tab, "Indexing")).to_have_text(
        ["Indexable 5", "Redirect 3", "HTTP 404 1", "Noindex 1"]
    )
    expect(bars(tab, "Depth")).to_have_text(["The start 1", "1 click 4", "2 clicks 1"])
    expect(bars(tab, "Rich results").filter(has_text="snippet")).to_have_text(
        ["Product snippet 1", "Product snippet: not eligible 1"]
    )
    expect(tab.get_by_role("link", name="og:type 60%")).to_be_visible()
    expect(tab.locator(".fixes li").first).to_contain_text("2 pages")
    expect(tab.locator("#findings details[open]")).to_contain_text("Adders")


def test_each_figure_leads_to_its_pages(visit, bog):
    tab = visit(bog, "#pages?search=peat")
    for name, found in {
        "no fault of their own": ["/boots"],
        "Redirect 3": ["/lost", "/old", "/older"],
        "2 clicks": ["/hat"],
        "snippet: not eligible": ["/hat"],
        "og:type 60%": ["/", "/curlew"],
    }.items():
        tab.locator("#overview .tile, .bar").filter(has_text=name).click()
        assert sorted(paths(tab)) == found
        expect(tab.locator("#table")).to_be_in_viewport()


def test_a_figure_without_pages_leads_to_a_filter_with_a_name(visit, bog):
    tab = visit(bog)
    tab.get_by_role("link", name="Title 100%", exact=True).click()
    expect(tab.locator("#pages option:checked")).to_have_text("Missing: Title (0)")


def test_the_site_is_shown_by_folder_and_by_family(show_site):
    hidden = meta("robots", "noindex")
    pages = {f"/notes/2026/{n}": html(extra=hidden * (n < 2), canonical="") for n in range(8)}
    pages |= {"/notes/": html(h1="", canonical=""), "/about": html(h1="", canonical="")}
    links = "".join(f"<a href={path}>Go</a>" for path in [*pages, "/gone"])
    tab = show_site({"/": html(body=links, canonical=""), **pages}, "--only", "h1-missing")
    folders, families = (tab.locator(".parts").nth(n).locator(".part > summary") for n in (0, 1))
    rows = ["/notes/ 9 77% 100 1 warning", "/notes/2026/ 8 75% 100 none"]
    expect(folders).to_have_text([*rows, "Other pages 3 1 broken 66% 96 1 warning"])
    expect(families.first).to_have_text("/notes/*/* like /notes/2026/2 8 75% 100 none")

    folders.first.click()
    tab.locator(".part[open]").get_by_role("link", name="No main heading").click()
    assert paths(tab) == ["/notes/"]
    tab.get_by_role("link", name="Show the whole site").click()
    assert paths(tab) == ["/about", "/notes/"]
    families.first.click()
    tab.locator(".parts").last.get_by_role("link", name="Show its 8 pages").click()
    assert paths(tab) == [f"/notes/2026/{n}" for n in range(8)]


def test_a_fault_of_the_template_is_one_cause_and_no_fault_of_its_pages(show):
    notes = [page(f"/notes/{number}", og_image="", og_url="") for number in range(8)]
    hidden = page("/hidden", extra=meta("robots", "noindex"))
    tab = show("audit", [page(h1=""), hidden, failed("/gone"), *notes], "--disable", "broken-page")
    expect(tab.locator(".tile").last).to_have_text(
        "8 of 9 pages for search have no fault of their own"
    )
    expect(tab.locator(".fixes .reach")).to_have_text(
        ["8 pages warning, /notes/*", "1 page warning", "1 page notice"]
    )
    expect(tab.locator(".fixes li").first).to_contain_text("No og:image or og:url")
    expect(tab.locator(".group").first).to_contain_text("All 8 pages under /notes/")
    expect(tab.locator("main > .note")).to_contain_text("could not be run")


def test_what_hides_the_whole_site_is_the_first_fix(show):
    tab = show("audit", [page(title="", extra=meta("robots", "noindex"))])
    expect(tab.locator(".fixes li")).to_contain_text(["hidden from search engines", "No title"])


def test_a_history_shows_its_trend(show):
    nights = {MONDAY: 3, TUESDAY: 0, WEDNESDAY: 1}
    history = [
        record
        for at, broken in nights.items()
        for record in (page(at=at), *(failed(f"/{number}", at=at) for number in range(broken)))
    ]
    tab = show("audit", history)
    expect(tab.get_by_role("img", name="Errors over 3 crawls: 3, 0, 1")).to_be_visible()
    expect(tab.get_by_role("img", name="Pages over 3 crawls: 4, 1, 2")).to_be_visible()


def test_a_diff_shows_what_was_there_and_the_part_that_changed(show):
    def long_page(word, **details):
        return page("/long", og_title=meta("og:title", f"{'moss ' * 200}{word} bog"), **details)

    old = [page(), page("/gone"), page("/moved"), page("/unlinked"), long_page("curlew")]
    new = [
        page(at=TUESDAY, extra=meta("robots", "noindex")),
        failed("/gone", at=TUESDAY),
        page("/new", at=TUESDAY, record={"redirects": [f"{SITE}/moved"]}),
        long_page("snipe", at=TUESDAY),
    ]
    tab = show("diff", old, new)
    expect(tab.locator("#changes .title").first).to_have_text("Page is hidden from search engines")
    expect(tab.locator("[id='change:gone']")).to_contain_text("was HTTP 200: The page at /gone")
    expect(tab.locator("[id='change:moved']")).to_contain_text(f"redirects to {SITE}/new")
    expect(tab.locator("#changes mark").filter(has_text="e")).to_contain_text(["curlew", "snipe"])
    expect(open_page(tab, "/long").locator("mark")).to_have_text(["curlew", "snipe"])
    tab.keyboard.press("Escape")
    tab.get_by_label("Filter the pages").select_option("change:not-reached")
    assert paths(tab) == ["/unlinked"]
