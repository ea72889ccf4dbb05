"""Time a list of URLs on many slow hosts, where the number of requests at a time is the limit."""

import asyncio
import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from aiohttp import web

from benchmarks.crawls import count_records, scrapy_crawl
from benchmarks.measure import cost_of, show

URLS, HOSTS, LATENCY = 10_000, 200, 0.2


@contextmanager
def slow_hosts(bodies: list[bytes], hosts: int, latency: float) -> Iterator[list[str]]:
    """The origins of that many hosts on loopback, each of which serves `/<number>`."""

    async def answer(request: web.Request) -> web.Response:
        await asyncio.sleep(latency)
        body = bodies[int(request.match_info["number"]) % len(bodies)]
        return web.Response(body=body, content_type="text/html")

    def serve() -> None:
        application = web.Application()
        application.router.add_get(r"/{number:\d+}", answer)
        web.run_app(application, sock=listeners, print=None, access_log=None)

    with ExitStack() as stack:
        listeners = [
            stack.enter_context(socket.create_server((f"127.0.1.{n + 1}", 0))) for n in range(hosts)
        ]
        server = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
        server.start()
        stack.callback(server.join)
        stack.callback(server.kill)
        yield ["http://{}:{}".format(*listener.getsockname()) for listener in listeners]


def lists(bodies: list[bytes], folder: Path) -> None:
    print(
        f"\n{URLS:,} listed URLs, sorted, on {HOSTS} hosts with {1000 * LATENCY:.0f} ms of latency"
    )
    show("", "a second", "CPU busy", "peak MB")
    listing, out = folder / "urls.txt", folder / "out.jsonl"
    # A saved page's refresh would lead to a real host.
    bodies = [body for body in bodies if b"refresh" not in body.lower()]
    with slow_hosts(bodies, HOSTS, LATENCY) as origins:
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
