"""A site on loopback, in a process of its own, whose pages link to one another."""

import asyncio
import gzip
import multiprocessing
import random
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

_HREF = re.compile(rb"""(?<=[\s"']href)\s*=\s*(?:"[^"]*"|'[^']*'|[\w/.#?][^\s>]*)""", re.I)
_WOULD_STEER = re.compile(rb"<(?:base\s|meta\s[^>]*refresh)[^>]*>", re.IGNORECASE)
# With its href rewritten, a canonical names another page, and so hides its own.
_WOULD_HIDE = re.compile(rb"<(?:link\s[^>]*canonical|meta\s[^>]*noindex)[^>]*>", re.IGNORECASE)
_MENU_PAGES = 50
_SHELL = b"""<!doctype html><title>App</title><div id="root"></div>
<script>root.innerHTML = '<h1>Rendered</h1>' + %s</script>"""


@dataclass
class Site:
    """`shell_every` makes that share of pages empty until a script runs."""

    bodies: list[bytes]
    size: int
    relative_links: bool = False
    gzipped: bool = False
    latency: float = 0
    only_in_sitemap: bool = False
    is_indexable: bool = True
    shell_every: int | None = None

    @contextmanager
    def served(self) -> Iterator[str]:
        """The start URL."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            bodies = [_WOULD_HIDE.sub(b"", it) if self.is_indexable else it for it in self.bodies]
            self._pieces = [_HREF.split(_WOULD_STEER.sub(b"", body)) for body in bodies]
            server = multiprocessing.Process(target=self._serve, args=(listener,), daemon=True)
            server.start()
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}/{_path(0)}"
            finally:
                server.kill()
                server.join()

    def _serve(self, listener: socket.socket) -> None:
        application = web.Application()
        application.router.add_get(r"/{section}/{number:\d+}.html", self._answer)
        if self.only_in_sitemap:
            application.router.add_get("/sitemap.xml", self._sitemap)
        web.run_app(application, sock=listener, print=None, access_log=None)

    async def _sitemap(self, request: web.Request) -> web.Response:
        urls = (f"{request.url.origin()}/{_path(number)}" for number in range(self.size))
        return web.Response(
            text=f"<urlset>{''.join(f'<url><loc>{u}</loc></url>' for u in urls)}</urlset>"
        )

    async def _answer(self, request: web.Request) -> web.Response:
        arrival = asyncio.create_task(asyncio.sleep(self.latency))
        await asyncio.sleep(0)
        headers = {"Content-Type": "text/html", "ETag": '"1"'}
        is_unchanged = request.headers.get("If-None-Match") == headers["ETag"]
        body = b"" if is_unchanged else self._page(int(request.match_info["number"]))
        if self.gzipped and body:
            body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        await arrival
        return web.Response(body=body, status=304 if is_unchanged else 200, headers=headers)

    def _page(self, number: int) -> bytes:
        chance = random.Random(number)

        def href(target: int) -> bytes:
            target = number if self.only_in_sitemap else target % self.size
            return f'="{"../" if self.relative_links else "/"}{_path(target)}"'.encode()

        # These make every page reachable, whatever the other links are.
        children = b"".join(b"<a href%s>more</a>" % href(4 * number + n) for n in range(1, 5))
        # A site whose pages only repeat one another would be cut as a trap.
        children += b"<p>Page %s.</p>" % bytes(chance.choices(b"ghijklmnopqrstuvwxyz", k=12))
        if self.shell_every and number % self.shell_every == self.shell_every - 1:
            return _SHELL % (b"'%s'" % children)
        *pieces, last = self._pieces[number % len(self._pieces)]
        among = (_MENU_PAGES if chance.random() < 0.7 else self.size for _ in pieces)
        linked = (p + href(int(chance.random() * n)) for p, n in zip(pieces, among, strict=True))
        return b"".join(linked) + last.replace(b"</body>", b"") + children


def _path(number: int) -> str:
    return f"section-{number % 20}/{number}.html"
