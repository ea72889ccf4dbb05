"""The table of pages and the list of links: search, paging, CSV, printing and samples."""

import re

from meta_crawler.auditing.report import blocks, links, listing
from tests.auditing.crawls import SITE, failed, meta, page
from tests.auditing.report.reading import drawn, expect, open_page, paths, saved_rows


def test_search_ignores_accents_and_the_reports_own_words(show):
    titles = {"/tr": "İstanbul ılık", "/de": "Café Zürich Straße", "/%E6%B3%A5%E7%82%AD": "Peat"}
    crawl = [page(path, title=f"<title>{title}</title>") for path, title in titles.items()]
    tab = show("audit", [*crawl, page("/by", og_title="", extra=meta("author", "Tova Halvern"))])
    for words, found in {
        "istanbul ILIK": ["/tr"],
        "cafe zurich strasse": ["/de"],
        "泥炭": ["/泥炭"],
        "halvern": ["/by"],
        "title": [],
    }.items():
        tab.get_by_role("searchbox").fill(words)
        assert paths(tab) == found
    expect(tab.get_by_role("status")).to_have_text("No URL matches.")


def test_every_row_of_a_long_list_is_reached_printed_and_saved(show):
    everything = [f"/{number:03}" for number in range(210)]
    crawl = [page(), *(failed(path, error="=HTTP 404") for path in everything)]
    tab = show("audit", crawl, view="#pages?filter=rule:broken-page&row=100")
    tab.get_by_role("button", name="Next", exact=True).click()
    assert paths(tab) == everything[150:200]
    expect(tab.locator("#table tbody a").first).to_be_in_viewport()
    expect(tab.locator("button:focus")).to_be_in_viewport()
    tab.get_by_role("button", name="Next", exact=True).click()
    assert paths(tab) == everything[200:]
    expect(tab.get_by_role("status")).to_have_text("201–210 of 210 URLs")
    expect(tab.get_by_role("button", name="Next", exact=True)).to_be_focused()

    rows = saved_rows(tab, "#pages")
    assert [row["URL"] for row in rows] == [SITE + path for path in everything]
    assert rows[-1]["Broken page"].startswith("'=HTTP 404")

    tab.evaluate("""addEventListener("beforeprint", () => {
        printed = [document.querySelectorAll("#table tbody a").length,
                   document.querySelector(".caption").textContent] })""")
    tab.pdf(page_ranges="1")
    assert tab.evaluate("printed") == [210, "Findings › Broken page (210)"]
    assert paths(tab) == everything[200:]


def test_links_are_listed_by_target_with_their_sources_and_hops(visit, bog):
    tab = visit(bog)
    expect(tab.locator("#targets summary")).to_have_text(
        [
            re.compile(r"broken.*/gone.*HTTP 404.*on 2 pages"),
            re.compile(r"broken.*/lost.*301/gone.*HTTP 404.*on 1 page"),
            re.compile(r"redirect.*/old.*301/older302/curlew.*on 1 page"),
        ]
    )
    tab.locator("#targets summary").first.click()
    drawn(tab).reload()
    expect(tab.locator("#targets .links li")).to_have_text(["/Adders", "/peat=Snakes"])
    tab.get_by_label("Filter the links").select_option("broken")
    expect(tab.locator("#targets summary")).to_have_count(2)
    rows = saved_rows(tab, "#links")
    assert [row["Anchor text"] for row in rows] == ["Adders", "'=Snakes", "Moved"]


def test_a_rule_s_links_have_their_own_columns_and_rows(visit, bog):
    tab = visit(bog, "#pages?filter=rule:link-broken&search=/peat&sort=-url")
    first = tab.locator("#table .faulty-links li:not(.labels)").first
    expect(first.locator("> *")).to_have_text(["/gone", "=Snakes", "HTTP 404"])
    expect(tab.locator("#table td:nth-child(2)").first).not_to_contain_text("Snakes")
    rows = saved_rows(tab, "#pages")
    assert [row["Anchor text"] for row in rows] == ["'=Snakes", "Moved"]


def test_the_search_in_links_finds_sources_and_anchor_texts(visit, bog):
    tab = visit(bog)
    names = tab.locator("#targets .title > .url")
    for words, found in {
        "curlews": ["/old"],
        "peat": ["/gone", "/lost"],
        "peat adders": [],
    }.items():
        tab.get_by_label("Search the links").fill(words)
        expect(names).to_have_text(found)
    tab.get_by_label("Search the links").fill("snakes")
    expect(names).to_have_text(["/gone"])
    names.click()
    expect(tab.locator("#targets .links li")).to_have_text(["/peat=Snakes"])


def test_what_is_cut_says_so_or_unfolds(show_site):
    links = "".join(f"<a href=/gone>Text {number}</a>" for number in range(6))
    pages = {f"/{n}": f"<a href=/gone>A</a><a href=/lost{n}>B</a>" for n in range(30)}
    links += "".join(f"<a href={path}>C</a>" for path in pages)
    tab = show_site({"/": links, **pages}, "--only", "link-broken")
    rule = tab.locator("[id='rule:link-broken']")
    expect(rule).to_contain_text("Not listed here: 10 more targets.")
    rule.get_by_text("and 26 more pages").click()
    expect(rule.locator(".entries").first.locator("a.url")).to_have_count(31)
    tab.locator("#targets summary").first.click()
    tab.locator("#targets").get_by_text("and 3 more").click()
    expect(tab.locator("#targets").get_by_text("Text 5")).to_be_visible()


def test_a_large_site_keeps_exact_totals_and_says_what_is_a_sample(show, monkeypatch):
    monkeypatch.setattr(listing, "MOST_URLS", 30)
    tab = show("audit", [page(f"/{number}", og_image="") for number in range(40)])
    expect(tab.locator("main > .note").last).to_contain_text(re.compile("30 of the 40 URLs.*--csv"))
    expect(tab.locator(".tile").nth(1)).to_contain_text("40 warnings")
    tab.get_by_role("link", name="og:image 0%").click()
    expect(tab.get_by_role("status")).to_have_text("30 URLs, a sample of 40")


def test_details_and_links_give_way_when_the_file_would_grow_too_large(show, bog, monkeypatch):
    monkeypatch.setattr(blocks, "_MOST_BYTES", 0)
    monkeypatch.setattr(links, "_MOST_BYTES", 0)
    tab = show("audit", bog.with_name("site.duckdb"))
    expect(tab.locator("main > .note")).to_contain_text("details are left out")
    details = open_page(tab, "/peat")
    expect(details).to_contain_text("Some details of this page were left out")
    expect(details).to_contain_text("A sample: 0 of 4.")
