"""Time crawls through each interface, output and feature."""

import csv
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import Cost, cost_of, show
from benchmarks.site import Site
from meta_crawler.records.crawl_files import read_records

PAGES = 3000
_HEADING = ("CPU ms", "wall ms", "peak MB", "CPU ratio", "wall ratio")


def scrapy_crawl(url: str, *flags: object, **options: object) -> list[object]:
    pairs = [f"-a{name}={value}" for name, value in {"url": url, **options}.items()]
    return ["-m", "scrapy", "crawl", "meta", *pairs, *flags]


def count_records(path: Path) -> int:
    """The pages that were read. A saved page may keep a stray link, which costs a 404."""
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return sum(not row["error"] for row in csv.DictReader(file))
    return sum(not record["error"] for record in read_records(path))


class Table:
    """Rows of cost a page, each as a ratio to the first. A crawl that misses pages is an error."""

    def __init__(self, title: str, folder: Path) -> None:
        print(f"\n{title}")
        show("", *_HEADING)
        self.out = folder / "out.json"
        self._first: Cost | None = None

    def add(self, label: str, cost: Cost, pages: int) -> None:
        each = Cost(1000 * cost.cpu / pages, 1000 * cost.wall / pages, cost.peak_mb)
        first = self._first = self._first or each
        ratios = (each.cpu / first.cpu, each.wall / first.wall)
        show(
            label, *(f"{n:.2f}" for n in each[:2]), f"{each[2]:.0f}", *(f"{r:.2f}" for r in ratios)
        )

    def crawl(
        self, label: str, url: str, pages: int, suffix: str = ".json", **options: object
    ) -> Cost:
        out = self.out.with_suffix(suffix)
        cost = cost_of(*scrapy_crawl(url, "-O", out, **options))
        _expect(count_records(out), pages)
        self.add(label, cost, pages)
        return cost

    def crawlee(self, url: str, pages: int) -> None:
        cost = cost_of("-m", "benchmarks.crawlee_peer", url, self.out)
        found = len(json.loads(self.out.read_bytes()))
        # A saved page may hide its links from a lenient parser.
        _expect(found, pages, share=0.99)
        self.add("Crawlee, listing meta tags", cost, found)


def _expect(found: int, pages: int, share: float = 1) -> None:
    if not share * pages <= found <= pages:
        raise SystemExit(f"{found} records where {pages} were expected")


def interfaces(bodies: list[bytes], folder: Path) -> None:
    for pages in (PAGES, 30):
        table = Table(f"Interfaces, {pages:,} pages", folder)
        with Site(bodies, pages).served() as url:
            table.crawl("scrapy crawl meta", url, pages)
            cost = cost_of("-m", "meta_crawler", "crawl", url, "-O", table.out)
            _expect(count_records(table.out), pages)
            table.add("meta-crawler crawl", cost, pages)
            read = f"sum(not record['error'] for record in meta_crawler.crawl({url!r}))"
            program = f"import meta_crawler; assert {read} == {pages}"
            table.add("crawl()", cost_of("-c", program), pages)
            table.crawlee(url, pages)
    table = Table(f"Relative links and gzip, {PAGES:,} pages", folder)
    with Site(bodies, PAGES, relative_links=True, gzipped=True).served() as url:
        table.crawl("scrapy crawl meta", url, PAGES)
        table.crawlee(url, PAGES)


def features(bodies: list[bytes], folder: Path) -> None:
    table = Table(f"Outputs and features, {PAGES:,} pages", folder)
    with Site(bodies, PAGES).served() as url:
        whole = table.crawl("JSON", url, PAGES)
        lines = table.out.read_bytes().strip(b"[]\n")
        table.out.write_bytes(b"[\n" + b",\n".join([lines] * 10) + b"\n]\n")
        cost = cost_of(*scrapy_crawl(url, "-o", table.out))
        _expect(count_records(table.out), 11 * PAGES)
        table.add(f"-o on a file of {10 * PAGES:,} records", cost, PAGES)
        table.crawl("JSON Lines", url, PAGES, ".jsonl")
        table.crawl("CSV", url, PAGES, ".csv")
        table.crawl("select", url, PAGES, select="heading=h2::text,images=//img/@src")
        table.crawl("state, first crawl", url, PAGES, state=folder / "state")
        table.crawl("state, unchanged site", url, PAGES, state=folder / "state")
        killed = [sys.executable, *map(str, scrapy_crawl(url, state=folder / "killed"))]
        with subprocess.Popen(killed) as process:
            time.sleep(whole.wall / 2)
            process.kill()
        table.crawl("state, resumed about halfway", url, PAGES, state=folder / "killed")
    with Site(bodies, PAGES, only_in_sitemap=True).served() as url:
        table.crawl("every page from the sitemap", url, PAGES)
    with Site(bodies, PAGES, is_indexable=False).served() as url:
        table.crawl("most pages name another as canonical", url, PAGES)


def scale(bodies: list[bytes], folder: Path) -> None:
    table = Table("Scale", folder)
    for pages in (PAGES, 10 * PAGES):
        with Site(bodies, pages).served() as url:
            table.crawl(f"{pages:,} pages", url, pages)


def latency(bodies: list[bytes], folder: Path) -> None:
    table = Table(f"100 ms of latency, {PAGES:,} pages", folder)
    with Site(bodies, PAGES, latency=0.1).served() as url, _redis(folder) as redis:
        alone = table.crawl("no Redis", url, PAGES)
        one = table.crawl("one Redis worker", url, PAGES, ".jsonl", redis=redis)
        parts = [folder / f"worker-{n}.jsonl" for n in (1, 2)]
        with ThreadPoolExecutor() as pool:
            a, b = pool.map(lambda p: cost_of(*scrapy_crawl(url, "-o", p, redis=redis)), parts)
        _expect(sum(map(count_records, parts)), PAGES)
        both = Cost(a.cpu + b.cpu, max(a.wall, b.wall), max(a.peak_mb, b.peak_mb))
        table.add("two Redis workers", both, PAGES)
    show("share of 8 pages each 100 ms, without Redis", f"{PAGES / 80 / alone.wall:.0%}")
    show("speed of two workers against one", f"{one.wall / both.wall:.2f}x")


def rendering(_: list[bytes], folder: Path) -> None:
    # Never saved pages: a browser would fetch their scripts from real hosts.
    plain = b"<!doctype html><title>Plain</title><h1>Plain</h1><p>" + b"Some words. " * 200
    pages = 500
    table = Table(f"Rendering with Playwright, {pages} pages, one in ten an empty shell", folder)
    with Site([plain], pages, shell_every=10).served() as url:
        for when in ("needed", "always"):
            table.crawl(when, url, pages, render="playwright", render_when=when)


@contextmanager
def _redis(folder: Path) -> Iterator[str]:
    path = folder / "redis.sock"
    command = ["redis-server", "--port", "0", "--unixsocket", path, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            yield f"unix://{path}"
        finally:
            server.terminate()
