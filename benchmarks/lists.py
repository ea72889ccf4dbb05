"""Time a list of URLs on many slow hosts, where the number of requests at a time is the limit."""

from pathlib import Path

from benchmarks.crawls import count_records, scrapy_crawl
from benchmarks.hosts import kept_on_loopback, served_hosts
from benchmarks.measure import cost_of, show

URLS, HOSTS, LATENCY = 10_000, 200, 0.2


def lists(bodies: list[bytes], folder: Path) -> None:
    print(
        f"\n{URLS:,} listed URLs, sorted, on {HOSTS} hosts with {1000 * LATENCY:.0f} ms of latency"
    )
    show("", "a second", "CPU busy", "peak MB")
    listing, out = folder / "urls.txt", folder / "out.jsonl"
    with served_hosts(list(map(kept_on_loopback, bodies)), HOSTS, LATENCY) as origins:
        listing.write_text("".join(f"{origins[n * HOSTS // URLS]}/{n}\n" for n in range(URLS)))
        commands = {
            "scrapy crawl meta": scrapy_crawl("", "-O", out, url_file=listing),
            "meta-crawler crawl": ["-m", "meta_crawler", "crawl", "--url-file", listing, "-O", out],
        }
        for label, command in commands.items():
            cost = cost_of(*command)
            if (found := count_records(out)) != URLS:
                raise SystemExit(f"{found} records where {URLS} were expected")
            show(
                label,
                f"{URLS / cost.wall:.0f}",
                f"{cost.cpu / cost.wall:.0%}",
                f"{cost.peak_mb:.0f}",
            )
