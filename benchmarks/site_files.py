"""What a site file adds to a crawl, and a whole audit beside programs that only check links."""

import multiprocessing
import os
import re
import resource
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from aiohttp import web

from benchmarks.crawls import PAGES, Table, scrapy_crawl
from benchmarks.measure import Cost, cost_of, show
from benchmarks.site import Site
from meta_crawler.net.static_host import StaticHost

# Folders with an index.html, separated as in PATH. The usual ones are from Debian's packages.
_DEBIAN_DOCS = os.pathsep.join(
    f"/usr/share/doc/{name}" for name in ("python3.11/html", "postgresql-doc-15/html", "git-doc")
)
BUILT_SITES = list(map(Path, os.environ.get("BUILT_SITES", _DEBIAN_DOCS).split(os.pathsep)))
# linkinator exits with 1 for what it finds, and lychee with 2.
_PEER = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]) not in (0, 1, 2))"


def site_file(bodies: list[bytes], folder: Path) -> None:
    table = Table(f"A site file against JSON, {PAGES:,} pages", folder)
    file = folder / "site.duckdb"
    with Site(bodies, PAGES).served() as url:
        table.crawl("JSON", url, PAGES)
        for label, flags in {
            "a site file": ("-O", file),
            "a second night in it": ("-o", file),
        }.items():
            cost = cost_of(*scrapy_crawl(url, *flags))
            with duckdb.connect(file, read_only=True) as db:
                if db.sql("SELECT count(*) FROM pages WHERE status = 200").fetchall() != [(PAGES,)]:
                    raise SystemExit("the site file lacks pages")
            table.add(f"{label} ({file.stat().st_size / 1e6:.0f} MB)", cost, PAGES)


def link_checkers(_: list[bytes], folder: Path) -> None:
    # linkinator opens thousands of connections at once.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    for number, built in enumerate(BUILT_SITES):
        print(f"\nAn audit against link checkers, {built}")
        if not built.is_dir():
            print("  not there: name a built site in BUILT_SITES")
            continue
        site = copy_of(built, folder / str(number))
        show("", "CPU s", "wall s", "peak MB", "ratio")
        with served(site) as url:
            elsewhere = f"^(?!{re.escape(url)})"
            _compare(
                "URL",
                [url],
                ["linkinator", url, "--recurse", "--check-fragments", "--skip", elsewhere],
            )
        offline = ["--offline", "--include-fragments", "--no-progress", "--root-dir", site]
        _compare("FOLDER", [site, "--url", "https://example.com"], ["lychee", *offline, site])


def _compare(label: str, target: list[object], peer: list[object]) -> None:
    ours = cost_of("-m", "meta_crawler", "audit", *target, "--json")
    show(f"audit {label}", *_figures(ours))
    if shutil.which(str(peer[0])):
        theirs = cost_of("-c", _PEER, *peer)
        show(str(peer[0]), *_figures(theirs), f"{theirs.cpu / ours.cpu:.2f}x")
    else:
        print(f"  {peer[0]} is not on PATH")


def _figures(cost: Cost) -> list[str]:
    return [f"{cost.cpu:.2f}", f"{cost.wall:.2f}", f"{cost.peak_mb:.0f}"]


def copy_of(built: Path, target: Path) -> Path:
    """With files in the place of symbolic links. `shutil` takes a relative link for dangling."""
    subprocess.run(["cp", "-RL", built, target], check=True)
    return target


@contextmanager
def served(site: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = StaticHost(site, f"http://127.0.0.1:{listener.getsockname()[1]}/", "github-pages")
        server = multiprocessing.Process(target=_serve, args=(host, listener), daemon=True)
        server.start()
        try:
            yield host.url
        finally:
            server.kill()
            server.join()


def _serve(host: StaticHost, listener: socket.socket) -> None:
    async def answer(request: web.Request) -> web.StreamResponse:
        served = host.serve(str(request.url))
        if served and served.status != 200 and served.location:
            return web.Response(status=served.status, headers={"Location": served.location})
        file = host.file_at(str(request.url))
        return web.FileResponse(file) if file else web.Response(status=404)

    application = web.Application()
    application.router.add_get("/{path:.*}", answer)
    web.run_app(application, sock=listener, print=None, access_log=None, backlog=4096)
