"""One page in the dialog, and how text from pages is shown everywhere."""

from meta_crawler import from_url
from tests.auditing.crawls import SITE, TUESDAY, failed, hreflang, meta, page
from tests.auditing.report.reading import ADDRESS, expect, link_to, open_page, paths
from tests.support.site import Reply


def test_previews_show_what_each_consumer_would(show):
    fits, too_long = "Wide Words " * 5 + "Wwwww", "Wide Words " * 5 + "Wwwwww"
    cases = {
        "/tweet": (
            {"title": f"<title>{fits}</title>", "extra": meta("twitter:title", "Tweeted")},
            ".headline",
            [fits, "The page at /tweet", "Tweeted"],
        ),
        "/unfilled": (
            {"title": f"<title>{too_long}</title>", "og_title": meta("og:title", "{{ title }}")},
            ".headline",
            [f"{fits}…", "{{ title }}", "{{ title }}"],
        ),
        "/escaped": (
            {"title": "<title>Moss &amp;amp; peat</title>", "og_title": ""},
            ".headline",
            ["Moss &amp; peat", "Moss &amp; peat", "Untitled"],
        ),
        "/bold": (
            {"description": meta("description", "A <b>bog</b> walk"), "og_description": ""},
            ".summary",
            ["A <b>bog</b> walk", "A <b>bog</b> walk"],
        ),
        "/dublin": (
            {"title": meta("dc.title", "From Dublin Core"), "og_title": "", "h1": ""},
            ".headline",
            ["Untitled", "Untitled", "Untitled"],
        ),
        "/relative": (
            {"og_image": meta("og:image", "/card.png")},
            ".picture",
            ["The image's URL is relative, so it may not be loaded"] * 2,
        ),
    }
    tab = show("audit", [page(path, **tags) for path, (tags, *_) in cases.items()])
    for path, (_, part, shown) in cases.items():
        tab.goto(f"{ADDRESS}#?page={SITE}{path}")
        details = tab.locator("dialog")
        expect(details.locator(f".mock {part}")).to_have_text(shown)
        assert details.locator(".result .headline").evaluate(
            "n => n.scrollHeight == n.clientHeight"
        )


def test_values_have_their_origins_and_pictures_are_fetched_only_when_shown(show, requests):
    tags = meta("author", "Sample Author") + meta("robots", "nofollow") + hreflang(("de", "/torf"))
    tab = show("audit", [page("/peat", extra=tags)])
    assert requests == []
    details = open_page(tab, "/peat")
    for name, cells in {
        "Author": ["Sample Author", "HTML"],
        "Robots": ["nofollow", "HTML"],
        "hreflang": [f"de {SITE}/torf", "HTML"],
        "twitter:card": ["summary_large_image", "Twitter Card"],
    }.items():
        row = details.get_by_role("rowheader", name=name, exact=True).locator("..")
        expect(row.get_by_role("cell")).to_have_text(cells)
    for image in details.locator("img").all():
        image.scroll_into_view_if_needed()
        expect(image).not_to_have_js_property("naturalWidth", 0)
    assert set(requests) == {(f"{SITE}/card.png", None), (f"{SITE}/icon.png", None)}


def test_a_page_has_its_verdict_links_and_structured_data(visit, bog, requests):
    tab = visit(bog)
    details = open_page(tab, "/peat")
    expect(details.locator("[data-list^='to:'] li")).to_have_text(["/Peat"])
    expect(details.locator("[data-list^='from:'] li")).to_have_text(
        ["/gonebroken=Snakes", "/lostbrokenMoved", "/hatA hat", "/icon.pnglink icon"]
    )
    link_to(tab, "/hat", "dialog").click()
    price = details.locator(".tree .faulty.error").filter(has_text="£1,20")
    expect(price.locator(".key")).to_have_text("price")
    expect(details.locator(".rich-results")).to_contain_text("not eligible")
    tab.keyboard.press("Escape")
    expect(open_page(tab, "/curlew").locator("[data-list^='to:']")).to_have_text("/redirectCurlews")
    tab.keyboard.press("Escape")
    tab.get_by_label("Filter the pages").select_option("urls")
    expect(open_page(tab, "/old").locator(".hops li")).to_have_text(["301/older", "302/curlew"])
    tab.keyboard.press("Escape")
    expect(open_page(tab, "/draft").locator(".verdict dd")).to_have_text("Not indexable: noindex")

    # The site was on loopback, so the report carries its pictures.
    expect(details.locator(".favicon img")).not_to_have_js_property("naturalWidth", 0)
    assert requests == []


def test_structured_data_is_marked_where_its_faults_are(show):
    blocks = (
        '{"@context": "https://schema.org", "@type": ["Restaurant", "Bakary"], "name": "Ek"}',
        '{"@context": "https://schema.org",\n"@type": "Article",\n}',
        '{"name": "<b>Pe',
    )
    extra = "".join(f'<script type="application/ld+json">{each}</script>' for each in blocks)
    details = open_page(show("audit", [page("/a", extra=extra)]), "/a")
    expect(details.locator(".tree pre")).to_have_text(list(blocks[1:]))
    slip = details.locator(".tree .error").filter(has_text="block 2, line 2, column 19")
    expect(slip.locator("mark")).to_have_text(",")
    expect(slip).to_contain_text("remove the comma")
    expect(details.locator(".rich-results")).to_contain_text("Article: not eligible")
    unknown = details.locator(".tree .error").filter(has_text="not a schema.org type")
    expect(unknown.locator("> bdi")).to_have_text("Bakary")


def test_the_table_and_the_values_show_what_the_page_has(show):
    escaped = "<title>How to write &amp;nbsp; and &amp;lt;</title>"
    crawl = [
        page("/a", title=escaped, og_title="", og_image=meta("og:image", "../card.png")),
        page("/b", title="<title>{{ page.title }}</title>", og_title=""),
    ]
    tab = show("audit", crawl, view="#pages?sort=url")
    titles = ["How to write &nbsp; and &lt;", "{{ page.title }}"]
    expect(tab.locator("#table td:nth-child(2)")).to_have_text(titles)
    values = open_page(tab, "/a").locator(".values tbody td:nth-child(2) > bdi")
    assert {titles[0], "../card.png"} < set(values.all_inner_texts())
    expect(tab.locator(".values")).not_to_contain_text("How to write and")
    tab.keyboard.press("ArrowRight")
    expect(values.first).to_have_text(titles[1])
    expect(tab.locator(".values .badge")).to_have_text(["a placeholder"])


def test_a_value_from_a_header_is_not_put_down_to_the_html(show, serve):
    headers = {"X-Robots-Tag": "noindex", "Link": "</>; rel=canonical", "Content-Language": "de"}
    site = serve({"/": Reply(f"<title>Peat</title>{meta('robots', 'nofollow')}", headers=headers)})
    tab = show("audit", [from_url(site.url, public_only=False)])
    rows = open_page(tab, "/").locator(".values tr")
    expect(rows.filter(has_text="Robots")).to_have_text("RobotsnofollowHTTP header: noindexHTML")
    for name in ("Canonical", "Language"):
        expect(rows.filter(has_text=name).locator(".origin")).to_have_text("HTTP header")


def test_a_phone_shows_whole_urls_and_counts_without_scrolling_sideways(show):
    path = "/" + "long" * 60
    tab = show("diff", [page()], [page(path, at=TUESDAY)])
    is_whole = "n => n.scrollWidth <= n.clientWidth && n.scrollHeight <= n.clientHeight"
    count = tab.locator(".tile strong").first
    count.evaluate("n => n.textContent = '1,234,567'")
    details = open_page(tab, path)
    for width in (320, 390):
        tab.set_viewport_size({"width": width, "height": 740})
        assert tab.locator(".tile").first.evaluate(is_whole)
        assert count.bounding_box()["height"] < 45
        assert tab.evaluate("document.body.scrollWidth") == width
        assert details.evaluate("n => n.scrollWidth") == width
        assert details.locator("h2").evaluate(is_whole)


def test_other_scripts_are_shown_as_they_are_read(show):
    title, path = "\u202bשלום (1)\u202c", "/%D8%AE%D8%AB%20%E2%80%AE"
    canonical = f'<link rel="canonical" href="{SITE}/%E6%B3%A5">'
    new = page(path, at=TUESDAY, title=f"<title>{title}</title>")
    tab = show("diff", [page(path), page()], [new, page(at=TUESDAY, canonical=canonical)])
    assert title in tab.locator("#findings bdi").all_text_contents()
    expect(tab.locator("#changes ins").filter(has_text=f"{SITE}/泥")).not_to_have_count(0)
    assert "/خث%20%E2%80%AE" in tab.locator("#changes a.url").all_text_contents()


def test_page_text_stays_text(show, requests):
    markup = '"></script></title><!--<b id=planted onclick=x()>{{ 7 * 7 }}<img src=/planted>'
    script = "javascript:document.title='planted'"
    record = page(record={"url": script, "start_url": f"https://{markup}"})
    for fields in (record["result"], *record["source"].values()):
        fields.update(title=markup, summary=markup, site_name=markup, image=script, favicon=script)
    record["source"]["html_meta"]["titles"] = [markup]
    record["source"]["schema_org"]["json_ld"] = [{"@type": markup, markup: markup}]
    broken = failed(f"/{markup}", error=markup, referrer=script)
    tab = show("diff", [page(record={"url": script}), failed(f"/a{markup}")], [record, broken])
    expect(tab.locator("#changes")).to_contain_text(markup)
    assert len(paths(tab)) == 2
    for link in tab.locator("#table tbody a").all():
        link.click()
        expect(tab.get_by_role("dialog")).to_contain_text(markup)
        expect(tab.locator("#planted, img, [href^=javascript]")).to_have_count(0)
        tab.keyboard.press("Escape")
    assert requests == []


def test_a_page_shows_its_worth_and_what_links_call_it(show_site, tmp_path):
    traffic = tmp_path / "Pages.csv"
    traffic.write_text("Page,Clicks\n/peat,1200\n")
    pages = {
        "/": "<a href=/peat>Peat</a> <a href=/peat#a>Turf</a> <a href=/moss>Moss</a>",
        "/moss": "<a href=/peat>Peat</a>",
        "/peat": "<p id=a>Peat",
    }
    tab = show_site(pages, "--traffic", traffic)
    tab.get_by_role("button", name="Clicks").click()
    row = tab.locator("#table tbody tr").first
    expect(row.locator("[data-label=Score], [data-label=Clicks]")).to_have_text(["100", "1,200"])
    row.click()
    expect(tab.locator("ul.texts li")).to_have_text(["Peat2 pages", "Turf1 page"])
