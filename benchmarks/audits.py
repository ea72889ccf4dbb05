"""Time `audit` and `diff` on large site files, which are made without crawling."""

import os
import random
from datetime import datetime
from pathlib import Path

import orjson

from benchmarks.measure import show
from benchmarks.reports import SITE, article, measure
from meta_crawler.records.page import NO_BLOCK, BlockKind, Blocks, Canonical
from meta_crawler.records.site_file.block_rows import content_row
from meta_crawler.records.site_file.ids import row_id
from meta_crawler.records.site_file.record_rows import add_page, kind_of
from meta_crawler.records.site_file.spool import RunRows, Spool
from meta_crawler.records.site_file.tables import FORMAT_VERSION
from meta_crawler.records.site_file.writer import write_site_file

PAGES = int(os.environ.get("META_BENCHMARK_PAGES", 100_000))
MENU_LINKS, OWN_LINKS = 60, 40
_WRITTEN = [("", "A note", None, "a")] * (MENU_LINKS + OWN_LINKS)
_WORDS = ["".join(random.Random(n).choices("aeioubdklmnrstv", k=2 + n % 7)) for n in range(5000)]


def _blocks(number: int) -> Blocks:
    """A footer, and ten paragraphs with the page's own links. One page in 50 nearly copies one."""
    chance = random.Random(number - (number % 50 == 1))
    texts = [" ".join(chance.choices(_WORDS, k=45)) for _ in range(10)]
    texts += [f"Note {number}", " ".join(_WORDS[:50])]
    of_links = [NO_BLOCK] * MENU_LINKS + [link % 10 for link in range(OWN_LINKS)]
    return Blocks(texts, [BlockKind.PROSE] * len(texts), of_links)


def write_site(path: Path, pages: int, day: int, *, retitled: bool = False) -> Path:
    """Each page has a menu's links and some of its own, and one page in 100 is missing."""
    spool, crawled_at = Spool(path.with_suffix(".spool")), datetime(2027, 1, day)
    start = orjson.loads(article(0, "", retitled=False))["url"]
    rows = RunRows(spool, crawled_at, start)

    def records():
        for number in range(pages):
            yield orjson.loads(article(number, f"{crawled_at.isoformat()}Z", retitled=retitled))

    forms = []
    for number, record in enumerate(records()):
        facts = {"status": record["status"], "error": record["error"], "noindex": False}
        target = rows.add_url(record["url"], kind_of(record), internal=True, **facts)
        fragment, href = None if number % 10 else "part-1", record["url"].removeprefix(SITE)
        forms.append((target, target, fragment, href, f"Note {number}", None, "a", "anchor"))
    form_ids = [form[0] for form in forms]
    for start in range(0, pages, OWN_LINKS):
        spool.add_shared("link_forms", forms[start : start + OWN_LINKS])
    chance = random.Random(0)
    for number, record in enumerate(records()):
        columns = {}
        if record["error"] is None:
            links = form_ids[:MENU_LINKS] + chance.choices(form_ids, k=OWN_LINKS)
            outline = links, [f"part-{n}" for n in range(10)]
            content, columns = content_row(_blocks(number), _WRITTEN, links)
            columns["outline_id"] = row_id(outline)
            spool.add_shared("contents", [content])
            spool.add_shared("outlines", [(columns["outline_id"], *outline)])
        html = record["source"]["html_meta"]
        for alternate in html["hreflang"]:
            rows.add_url(alternate["url"], "unchecked", internal=True)
        canonicals = list(map(Canonical, html["canonicals"]))
        add_page(rows, record["url"], record, orjson.dumps(record).decode(), canonicals, **columns)
    rows.add("crawls", finished=True, has_links=True, format=FORMAT_VERSION)
    write_site_file(spool, crawled_at, path)
    return path


def audits(_: list[bytes], folder: Path) -> None:
    old = write_site(folder / "old.duckdb", PAGES, 1)
    new = write_site(folder / "new.duckdb", PAGES, 2, retitled=True)
    print(f"\nSite files of {PAGES:,} pages with {PAGES * (MENU_LINKS + OWN_LINKS):,} links")
    show("", "CPU s", "wall s", "peak MB")
    measure("audit", "audit", old)
    measure("diff, every page retitled", "diff", old, new, status=1)


def huge_audit(_: list[bytes], folder: Path) -> None:
    site = write_site(folder / "site.duckdb", 10 * PAGES, 1)
    print(f"\nA site file of {10 * PAGES:,} pages")
    show("", "CPU s", "wall s", "peak MB")
    measure("audit", "audit", site)
