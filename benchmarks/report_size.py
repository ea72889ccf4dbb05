"""The size of the HTML report on a large site, and how long Chromium takes to open it."""

import os
import random
import shutil
import time
from pathlib import Path
from string import ascii_lowercase

from playwright.sync_api import sync_playwright

from benchmarks.measure import cost_of, show
from benchmarks.reports import ARTICLE, IMAGE_TAGS, SITE

PAGES, MENU_LINKS, OWN_LINKS = 20_000, 40, 60


def write_site(folder: Path, pages: int) -> None:
    """Each page has the menu, and links to pages chosen at random, which compress worst."""
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(3, 9))) for _ in range(5000)]
    headlines = [" ".join(chance.sample(words, chance.randint(3, 8))) for _ in range(pages)]
    slugs = [headline.replace(" ", "-") for headline in headlines]
    links = [f'<a href="/notes/{s}">{h}</a>' for s, h in zip(slugs, headlines, strict=True)]
    menu = "".join(links[: MENU_LINKS - 1]) + '<a href="/gone">A dead link in the footer</a>'
    (folder / "notes").mkdir(parents=True)
    (folder / "index.html").write_text(f"<title>Bog Almanac</title>{menu}")
    for slug, headline in zip(slugs, headlines, strict=True):
        summary = " ".join(chance.sample(words, chance.randint(8, 26)))
        html = (ARTICLE + IMAGE_TAGS).replace("SLUG", slug).replace("HEADLINE", headline)
        html = html.replace(f"{SITE}/de/{slug}", f"https://de.invalid/{slug}")
        own = "".join(chance.sample(links, OWN_LINKS))
        (folder / f"notes/{slug}.html").write_text(html.replace("SUMMARY", summary) + menu + own)


def time_in_chromium(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            chromium_sandbox=os.geteuid() != 0,
            args=["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
        )
        tab = browser.new_page()
        steps = {
            "opening it in Chromium": lambda: tab.goto(report.as_uri()),
            "the first search": lambda: tab.get_by_label("Search the pages").fill("a"),
            "opening the first page": lambda: tab.locator("#table tbody a").first.click(),
        }
        for label, step in steps.items():
            began = time.perf_counter()
            step()
            tab.wait_for_selector("body[aria-busy=false]")
            show(label, "", f"{time.perf_counter() - began:.1f}")


def report_size(_: list[bytes], folder: Path, pages: int = PAGES) -> None:
    build, crawl, report = folder / "build", folder / "site.duckdb", folder / "report.html"
    write_site(build, pages)
    cost_of("-m", "meta_crawler", "audit", build, "--url", SITE, "-O", crawl)
    print(f"\nThe report, {pages:,} pages with {pages * (MENU_LINKS + OWN_LINKS):,} links")
    show("", "CPU s", "wall s", "peak MB", "file MB")
    cost = cost_of("-m", "meta_crawler", "audit", crawl, "--html", report)
    size = f"{report.stat().st_size / 1e6:.1f}"
    show("audit --html", f"{cost.cpu:.1f}", f"{cost.wall:.1f}", f"{cost.peak_mb:.0f}", size)
    time_in_chromium(report)
