"""Time audit and diff on large crawls."""

import random
from functools import cache
from pathlib import Path

import orjson

from benchmarks.measure import cost_of, show
from meta_crawler import from_string
from meta_crawler.records.types import new_record

SITE = "https://almanac.invalid"
WORDS = "peat moss curlew sundew heather pool walk winter rain lichen birch cotton grass".split()  # noqa: SIM905
RECORDS = 100_000
ARTICLE = f"""<!doctype html><html lang="en-GB"><title>HEADLINE | Bog Almanac</title>
<meta name="description" content="SUMMARY"><meta name="keywords" content="peat, moss, wetland">
<link rel="canonical" href="{SITE}/notes/SLUG"><link rel="icon" href="/favicon.svg">
<link rel="alternate" hreflang="en" href="{SITE}/notes/SLUG">
<link rel="alternate" hreflang="de" href="{SITE}/de/SLUG">
<link rel="alternate" type="application/atom+xml" href="/feed.xml">
<meta property="og:title" content="HEADLINE"><meta property="og:description" content="SUMMARY">
<meta property="og:type" content="article"><meta property="og:url" content="{SITE}/notes/SLUG">
<meta property="og:site_name" content="Bog Almanac"><meta property="og:locale" content="en_GB">
<meta property="article:published_time" content="2026-11-02T09:15:00+01:00">
<meta name="twitter:card" content="summary_large_image"><meta name="twitter:site" content="@demo">
<meta name="twitter:title" content="HEADLINE"><meta name="twitter:description" content="SUMMARY">
<script type="application/ld+json">{{"@context": "https://schema.org", "@type": "Article",
"headline": "HEADLINE", "description": "SUMMARY", "mainEntityOfPage": "{SITE}/notes/SLUG",
"datePublished": "2026-11-02T09:15:00+01:00",
"author": {{"@type": "Person", "name": "Sample Author"}}}}</script>
<h1>HEADLINE</h1><p>SUMMARY</p>"""
IMAGE_TAGS = f"""<meta property="og:image" content="{SITE}/images/SLUG.jpg">
<meta name="twitter:image" content="{SITE}/images/SLUG.jpg">"""


@cache
def template(*, with_image: bool) -> str:
    """The record of ARTICLE as JSON. Reading each page of a large crawl would take minutes."""
    html = ARTICLE + IMAGE_TAGS * with_image
    record = from_string(html, url=f"{SITE}/notes/SLUG")
    record.update({"status": 200, "start_url": f"{SITE}/", "crawled_at": "CRAWLED_AT", "depth": 2})
    record.update({"found_by": "link", "referrer": f"{SITE}/notes/"})
    return orjson.dumps(record).decode()


def article(number: int, crawled_at: str, *, retitled: bool) -> str:
    """A well-filled record, with about the share of faults that a neglected site has."""
    chance = random.Random(number)
    slug = f"{'-'.join(chance.sample(WORDS, 4))}-{number}"
    if chance.random() < 0.01:
        record = new_record(f"{SITE}/notes/{slug}", 404)
        record.update({"error": "HTTP 404", "start_url": f"{SITE}/", "crawled_at": crawled_at})
        return orjson.dumps(record).decode()
    headline = f"{' '.join(chance.sample(WORDS, chance.randint(3, 8))).capitalize()} {number}"
    summary = f"Note {number}: {' '.join(chance.choices(WORDS, k=chance.randint(8, 26)))}."
    return (
        template(with_image=chance.random() < 0.9)
        .replace("SLUG", slug)
        .replace("HEADLINE", headline + ", revised" * retitled)
        .replace("SUMMARY", summary)
        .replace("CRAWLED_AT", crawled_at)
    )


def write_crawl(path: Path, pages: int, day: int, retitle_every: int | None = None) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number in range(pages):
            retitled = retitle_every is not None and number % retitle_every == 0
            file.write(",\n" if number else "[\n")
            file.write(article(number, f"2027-01-{day:02}T02:00:00.000Z", retitled=retitled))
        file.write("\n]\n")
    return path


def measure(label: str, *arguments: str | Path, status: int = 0) -> None:
    cost = cost_of("-m", "meta_crawler", *arguments, status=status)
    show(label, f"{cost.cpu:.1f}", f"{cost.wall:.1f}", f"{cost.peak_mb:.0f}")


def reports(_: list[bytes], folder: Path) -> None:
    old, new = write_crawl(folder / "old.json", RECORDS, 1), folder / "new.json"
    print(f"\nReports, {RECORDS:,} records a crawl ({old.stat().st_size / 1e6:.0f} MB)")
    show("", "CPU s", "wall s", "peak MB")
    measure("audit", "audit", old)
    for label, every in (("one page in 20", 20), ("every page", 1)):
        write_crawl(new, RECORDS, 2, retitle_every=every)
        measure(f"diff, {label} retitled", "diff", old, new, status=1)
    measure("audit, 30 records", "audit", write_crawl(new, 30, 1))
