"""Time a Previewer: its CPU against `from_string`, and many links on many slow hosts.

`python -m benchmarks.previews FILE` previews the links in a file, and is what the second part runs.
"""

import asyncio
import sys
import time
from pathlib import Path

from benchmarks.measure import cost_of, show
from meta_crawler import Previewer, from_string

_LATENCY = 0.2


def previews(bodies: list[bytes], folder: Path, links: int = 2000, hosts: int = 50) -> None:
    # Its server is not to count in the memory of the process that is measured.
    from benchmarks.hosts import kept_on_loopback, served_hosts

    bodies = list(map(kept_on_loopback, bodies))
    print("\nPreviews")
    show("", "preview ms", "string ms", "ratio")
    with served_hosts(bodies, hosts=1, latency=0) as (origin,):
        pages = {f"{origin}/{number}": body for number, body in enumerate(bodies)}
        fetched, given = asyncio.run(_cpu_ms(pages))
    show("on a kept connection (CPU)", f"{fetched:.2f}", f"{given:.2f}", f"{fetched / given:.2f}x")

    show("", "a second", "peak MB")
    with served_hosts(bodies, hosts, _LATENCY) as origins:
        listed = folder / "links.txt"
        listed.write_text("\n".join(f"{origins[n % hosts]}/{n}" for n in range(links)))
        cost = cost_of("-m", "benchmarks.previews", listed)
    label = f"{links:,} links, {hosts} hosts, {_LATENCY * 1000:.0f} ms of latency"
    show(label, f"{links / cost.wall:.0f}", f"{cost.peak_mb:.0f}")


async def _cpu_ms(pages: dict[str, bytes]) -> tuple[float, float]:
    """The least of three rounds, for a preview and for `from_string`."""
    fetched, given = [], []
    async with Previewer(public_only=False) as previewer:
        for _ in range(3):
            began = time.process_time()
            for url in pages:
                await previewer.preview(url)
            between = time.process_time()
            for url, body in pages.items():
                from_string(body, url)
            fetched.append(between - began)
            given.append(time.process_time() - between)
    return 1000 * min(fetched) / len(pages), 1000 * min(given) / len(pages)


async def _preview_all(urls: list[str]) -> None:
    async with Previewer(public_only=False) as previewer:
        records = await previewer.preview_all(urls)
    if failed := [record["error"] for record in records if record["error"]]:
        raise SystemExit(f"{len(failed)} previews failed, the first with: {failed[0]}")


if __name__ == "__main__":
    asyncio.run(_preview_all(Path(sys.argv[1]).read_text().split()))
