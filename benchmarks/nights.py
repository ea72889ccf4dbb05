"""What a long history adds to a night of `watch`."""

import shutil
from pathlib import Path

import duckdb

from benchmarks.measure import Cost, cost_of, show
from benchmarks.site import Site
from meta_crawler.records.site_file.tables import TABLES

PAGES, NIGHTS, RUNS = 1000, 400, 3


def nights(bodies: list[bytes], folder: Path) -> None:
    print(f"\nA night of watch, {PAGES:,} pages; the best of {RUNS}")
    show("", "CPU s", "wall s", "peak MB", "file MB", "ratio")
    short, long = folder / "short.duckdb", folder / "long.duckdb"
    with Site(bodies, PAGES).served() as url:
        cost_of("-m", "meta_crawler", "watch", url, "-o", short)
        lengthen(shutil.copyfile(short, long), NIGHTS - 1)
        cases = {
            "the second": (short,),
            f"after {NIGHTS} nights": (long,),
            f"the same with --keep {NIGHTS}": (long, "--keep", NIGHTS),
        }
        costs: dict[str, list[Cost]] = {label: [] for label in cases}
        for _ in range(RUNS):
            for label, (file, *flags) in cases.items():
                copy = shutil.copyfile(file, folder / "site.duckdb")
                costs[label].append(cost_of("-m", "meta_crawler", "watch", url, "-o", copy, *flags))
    best = {label: min(runs, key=lambda cost: cost.wall) for label, runs in costs.items()}
    for label, (cpu, wall, peak_mb) in best.items():
        size, ratio = cases[label][0].stat().st_size / 1e6, wall / best["the second"].wall
        show(label, f"{cpu:.2f}", f"{wall:.2f}", f"{peak_mb:.0f}", f"{size:.0f}", f"{ratio:.2f}x")


def lengthen(file: Path, more: int) -> None:
    """Give the file's one crawl so many copies on the days before it, in order of time."""
    with duckdb.connect() as db:
        db.execute(f"ATTACH '{file}' AS site (ROW_GROUP_SIZE 8192)")
        dated = [table for table, columns in TABLES.items() if "crawled_at" in columns]
        for table in dated:
            db.execute(f"CREATE TABLE {table} AS FROM site.{table}; DELETE FROM site.{table}")
        for days in range(more, -1, -1):
            earlier = f"crawled_at - INTERVAL {days} DAY AS crawled_at"
            for table in dated:
                db.execute(f"INSERT INTO site.{table} SELECT * REPLACE ({earlier}) FROM {table}")
