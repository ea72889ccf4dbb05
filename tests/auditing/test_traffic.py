"""`audit --traffic`: reading the table, its findings, and the order of the causes."""

import csv

import pytest

from meta_crawler.errors import OptionError
from meta_crawler.spreadsheets.traffic import read_traffic
from tests.support.site import page, redirect

A, B = "https://example.com/a", "https://example.com/b"


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "Pages.csv"
    path.write_text(text, encoding=encoding)
    return read_traffic(path)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        (f"Top pages,Clicks,Impressions,CTR\n{A},1234,9000,13.7%\n{B},5,9,1%", "click"),
        (f"Die häufigsten Seiten;Klicks;Impressionen\n{A};1.234;9.000\n{B};5;9", "click"),
        (f"Pages\tImpressions\tClics\n{A}\t9\u202f000\t1\u202f234\n{B}\t9\t5,00", "click"),
        (f"上位のページ,クリック数,表示回数\n{A},\"1,234\",9000\n{B},5,9", "click"),
        (f"Kurasa,Mibofyo,Maonyesho\n{A},1234,9000\n{B},5,9", "click"),
        (f"{A},1234\n{B},5.0", "click"),
        (f"# GA\n\nSite\n#,Page,Views,Sessions\n,Total,9,9\n1,{A},7,1234\n2,{B},7,5", "visit"),
        (f"date,url,pageviews\n2026-01-01,{A},1.2K\n2026-01-02,{A},34\n2026-01-02,{B},5", "view"),
        (f"Bounce rate,Visitors,URL\n10,1'234,{A}\n20,5,{B}\n30,-,{B}\n5,99,(not set)", "visitor"),
    ],
)  # fmt: skip
def test_a_table_is_read_as_it_was_exported(tmp_path, text, unit):
    assert read(tmp_path, text) == ({A: 1234, B: 5}, unit)
    assert read(tmp_path, text, "utf-16") == ({A: 1234, B: 5}, unit)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Top queries,Clicks\npeat,5", "no column of URLs"),
        (f"{A}\n{B}", "no column of clicks"),
        (f"Page,Impressions\n{A},5", "no column of clicks"),
        (f"Page,Clicks\n{A},5\n{B},1.5", "line 3: '1.5' is not a whole number of clicks"),
        (f"Page,Clicks\n{A},1,234", "line 2 has more cells"),
    ],
)
def test_a_table_that_is_unclear_is_refused(tmp_path, text, message):
    with pytest.raises(OptionError, match=message):
        read(tmp_path, text)


def test_traffic_finds_what_the_links_do_not_and_orders_the_causes(serve, run, tmp_path):
    menu = "/", "/a/", "/b", "/c", "/hidden"
    noindex = "<meta name=robots content=noindex>"
    site = serve(
        {
            "/": page(*menu, "/rare", body="<h1>Home</h1>"),
            "/a/": page(*menu, body="<h1>A</h1>").replace(" lang=en", ""),
            "/b": page(*menu),
            "/c": page(*menu),
            "/rare": page(*menu, body="<h1>Rare</h1>"),
            "/hidden": page(*menu, head=noindex),
            "/lonely": page(),
            "/old": redirect("/a/", 301),
        }
    )
    table, pages, file = (tmp_path / name for name in ("Pages.csv", "pages.out.csv", "s.duckdb"))
    clicks = {"/": 900, "/a/?utm_source=x": 50, "/a/#top": 20, "/old": 7, "/b": 3, "/rare": 4}
    clicks |= {"/hidden": 30, "/lonely": 12, "/gone": 1200, "/unvisited": 0}
    rows = "".join(f"https://example.com{path},{count}\n" for path, count in clicks.items())
    table.write_text(f"Top pages,Clicks\n{rows}")
    rules = "--only", "traffic-*,page-weakly-linked,h1-missing,language-missing"

    report = run("audit", site.url, "-O", file, "--traffic", table, *rules, "--json").json
    assert {
        (f["rule"], f["url"].removeprefix(site.origin), f["value"], f["detail"])
        for f in report["findings"]
        if not f["rule"].endswith("missing")
    } == {
        ("traffic-broken", "/gone", "1,200 clicks", "HTTP 404"),
        ("traffic-hidden", "/hidden", "30 clicks", "noindex"),
        ("page-weakly-linked", "/lonely", "12 clicks", "no followed link leads to it"),
        ("page-weakly-linked", "/rare", "4 clicks", "linked from 1 page"),
    }
    assert [(cause["rules"][0], cause["clicks"]) for cause in report["causes"]] == [
        ("traffic-broken", 1200),
        ("traffic-hidden", 30),
        ("language-missing", 77),
        ("page-weakly-linked", 16),
        ("h1-missing", 3),
    ]
    assert "/unvisited" not in site.asked

    text = run("audit", file, "--traffic", table, *rules, "--pages-csv", pages).out
    assert "77 clicks at stake" in text
    assert "The traffic of example.com is taken for that of" in text
    with pages.open(encoding="utf-8-sig") as saved:
        row = next(row for row in csv.DictReader(saved) if row["url"].endswith("/a/"))
    assert row["clicks"] == "77"
    assert 90 < float(row["score"]) <= 100

    by_score = run("audit", file, *rules, "--json").json["causes"]
    assert [(cause["rules"], cause["clicks"]) for cause in by_score] == [
        (["h1-missing"], None),
        (["language-missing"], None),
    ]
    assert by_score[0]["score"] > by_score[1]["score"] > 0
