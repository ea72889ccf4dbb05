"""Many hosts on loopback, in one process of their own. /N is page N, and nothing else exists."""

import asyncio
import multiprocessing
import re
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from aiohttp import web

# Saved pages name real hosts in these, which must not be asked.
_WOULD_BE_FOLLOWED = re.compile(
    rb"<(?:base\s|meta\s[^>]*refresh|link\s[^>]*(?:oembed|manifest))[^>]*>", re.IGNORECASE
)


def kept_on_loopback(body: bytes) -> bytes:
    return _WOULD_BE_FOLLOWED.sub(b"", body)


@contextmanager
def served_hosts(bodies: list[bytes], hosts: int, latency: float) -> Iterator[list[str]]:
    """Their origins. Each has an address of its own, which makes it a host to the limits."""
    with ExitStack() as stack:
        listeners = [
            stack.enter_context(socket.create_server((f"127.0.1.{n + 1}", 0))) for n in range(hosts)
        ]
        server = multiprocessing.Process(target=_serve, args=(listeners, bodies, latency))
        server.start()
        stack.callback(server.join)
        stack.callback(server.kill)
        yield ["http://{}:{}".format(*listener.getsockname()) for listener in listeners]


def _serve(listeners: list[socket.socket], bodies: list[bytes], latency: float) -> None:
    async def answer(request: web.Request) -> web.Response:
        await asyncio.sleep(latency)
        if not (number := request.match_info["path"]).isdecimal():
            return web.Response(status=404)
        return web.Response(body=bodies[int(number) % len(bodies)], content_type="text/html")

    application = web.Application()
    application.router.add_get("/{path:.*}", answer)
    web.run_app(application, sock=listeners, print=None, access_log=None)
