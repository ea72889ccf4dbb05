"""Time audit, diff and the HTML report on large crawls: `python -m benchmarks.reports`."""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import orjson
from playwright.sync_api import sync_playwright

from meta_crawler.extract.merge import merge
from meta_crawler.record import Record, new_record

SITE = "https://almanac.invalid"
WORDS = "peat moss curlew sundew heather pool walk winter rain lichen birch cotton grass".split()  # noqa: SIM905
MOST_SECONDS, MOST_MB, MOST_SECONDS_TO_OPEN = 15, 500, 3


def article(number: int, crawled_at: str, *, retitled: bool) -> Record:
    """A well-filled record, with about the share of faults that a neglected site has."""
    chance = random.Random(number)
    url = f"{SITE}/notes/{number // 100}/{'-'.join(chance.sample(WORDS, 4))}-{number}"
    record = new_record(url, 200)
    record.update({"start_url": f"{SITE}/", "crawled_at": crawled_at, "depth": 2})
    record.update({"found_by": "link", "referrer": f"{SITE}/notes/{number // 100}/"})
    if chance.random() < 0.01:
        record.update({"status": 404, "error": "HTTP 404"})
        return record
    headline = f"{' '.join(chance.sample(WORDS, chance.randint(3, 8))).capitalize()} {number}"
    headline += ", revised" * retitled
    title = f"{headline} | Bog Almanac"
    summary = f"Note {number}: {' '.join(chance.choices(WORDS, k=chance.randint(8, 26)))}."
    image = f"{SITE}/images/{number}.jpg" if chance.random() < 0.9 else None
    date, keywords = "2026-11-02T09:15:00+01:00", chance.sample(WORDS, 5)
    entity = {"@type": "Article", "headline": headline, "description": summary, "image": image}
    entity |= {"datePublished": date, "mainEntityOfPage": url}
    sources = record["source"]
    for shared in (sources["open_graph"], sources["twitter_card"], sources["schema_org"]):
        shared.update({"title": headline, "summary": summary, "image": image})
    sources["open_graph"].update({"type": "article", "canonical": url, "locale": "en_GB"})
    sources["open_graph"].update({"site_name": "Bog Almanac", "published": date})
    sources["twitter_card"].update({"card": "summary_large_image", "site": "@almanac"})
    sources["schema_org"].update({"json_ld": [entity], "main_entity": entity, "published": date})
    sources["content"].update({"title": headline, "headline": headline, "keywords": keywords})
    html = sources["html_meta"]
    html.update({"title": title, "titles": [title], "h1": [headline], "language": "en-GB"})
    html.update({"summary": summary, "descriptions": [summary], "keywords": keywords})
    html.update({"canonical": url, "canonicals": [url], "favicon": f"{SITE}/favicon.svg"})
    html["hreflang"] = [{"language": "en", "url": url}, {"language": "de", "url": f"{url}/de"}]
    record["meta"] = {"description": summary, "keywords": ", ".join(keywords)}
    merge(record)
    return record


def write_crawl(path: Path, pages: int, day: int, retitle_every: int | None = None) -> Path:
    def lines() -> Iterator[bytes]:
        for number in range(pages):
            retitled = retitle_every is not None and number % retitle_every == 0
            record = article(number, f"2027-01-{day:02}T02:00:00.000Z", retitled=retitled)
            yield (b",\n" if number else b"[\n") + orjson.dumps(record)
        yield b"\n]\n"

    with path.open("wb") as file:
        file.writelines(lines())
    return path


def measure(label: str, *arguments: str | Path, status: int) -> bool:
    """Run one command, print what it cost, and say whether that is within the targets."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "meta_crawler", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, ending, usage = os.wait4(process.pid, 0)
    wall, errors = time.perf_counter() - began, process.communicate()[1].decode()
    if os.waitstatus_to_exitcode(ending) != status or "Traceback" in errors:
        sys.exit(f"{label} failed: {errors}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{label:<42}{usage.ru_utime + usage.ru_stime:>7.1f}{wall:>8.1f}{peak:>9.0f}", flush=True)
    return wall < MOST_SECONDS and peak < MOST_MB


def seconds_to_open(report: Path) -> float:
    """From asking Chromium for the file until the table's rows can be seen."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND"],
        )
        page = browser.new_page()
        began = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("#table tbody tr")
        return time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000, help="in each crawl")
    parser.add_argument("--report-pages", type=int, default=20_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, records = Path(name), arguments.records
        old = write_crawl(folder / "old.json", records, 1)
        print(f"{records:,} records a crawl, {old.stat().st_size / 1e6:.0f} MB")
        print(f"{'':<42}{'CPU s':>7}{'wall s':>8}{'peak MB':>9}")
        met = [measure("audit", "audit", old, status=0)]
        new = write_crawl(folder / "new.json", records, 2, retitle_every=20)
        met.append(measure("diff, one page in 20 retitled", "diff", old, new, status=1))
        write_crawl(new, records, 2, retitle_every=1)
        measure("diff, every page retitled (no target)", "diff", old, new, status=1)

        pages, report = arguments.report_pages, folder / "report.html"
        write_crawl(new, pages, 1)
        measure(f"audit --html, {pages:,} pages (no target)", "audit", new, "--html", report, status=0)
        opening = seconds_to_open(report)
        print(f"The report is {report.stat().st_size / 1e6:.0f} MB and opens in {opening:.2f} s.")
        met.append(opening < MOST_SECONDS_TO_OPEN)
    print(
        f"Targets ({MOST_SECONDS} s and {MOST_MB} MB; {MOST_SECONDS_TO_OPEN} s to open): "
        f"{'met' if all(met) else 'MISSED'}"
    )
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
