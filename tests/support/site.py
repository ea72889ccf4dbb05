"""A web site on loopback that a test lays out, and that remembers what it was asked."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """`body` is text, bytes, or an iterable of bytes that is sent as it comes."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str | None = "text/html; charset=utf-8"
    delay: float = 0


@dataclass
class Asked:
    path: str
    headers: Message
    at: float
    status: int | None = None
    sent: int = 0
    body: bytes = b""


HANG_UP = Reply(status=0)


def page(*links, title="A page", head="", body="Some words to read."):
    anchors = "".join(f'<a href="{link}">link</a>' for link in links)
    return f"<!doctype html><html lang=en><title>{title}</title>{head}<body><p>{body}</p>{anchors}"


def redirect(to, status=302, **headers):
    return Reply(status=status, headers={"Location": to, **headers})


def text(body, **details):
    return Reply(body, type="text/plain", **details)


def sitemap(*urls, index=False):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{inner}><loc>{url}</loc></{inner}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{outer} xmlns="{namespace}">{entries}</{outer}>'


class Site:
    """`pages` maps a path with its query to HTML, a Reply, or a function from Asked to either.

    "*" answers every other path, and None is a 404. Asked as a proxy, its paths are whole URLs.
    """

    def __init__(self, pages, host="127.0.0.1", tls=None):
        self.pages = pages
        self.log = []
        self.most_at_once = 0
        self._at_once = 0
        self._counting = threading.Lock()
        self.is_open = True
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def asked(self):
        """The paths asked for, without robots.txt and the guess at a sitemap."""
        return [a.path for a in self.log if not a.path.endswith(("/robots.txt", "/sitemap.xml"))]

    def close(self):
        if self.is_open:
            self.is_open = False
            self._server.shutdown()
            self._server.server_close()

    def answer(self, asked):
        self.log.append(asked)
        self._count(+1)
        reply = self.pages.get(asked.path, self.pages.get("*"))
        reply = reply(asked) if callable(reply) else reply
        if not isinstance(reply, Reply):
            reply = Reply("Not found", 404) if reply is None else Reply(reply)
        time.sleep(reply.delay)
        self._count(-1)
        asked.status = reply.status
        return reply

    def _count(self, change):
        with self._counting:
            self._at_once += change
            self.most_at_once = max(self.most_at_once, self._at_once)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        site = self.server.site
        asked = Asked(self.path, self.headers, time.monotonic())
        asked.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = site.answer(asked) if site.is_open else HANG_UP
        if reply is HANG_UP:
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        is_whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if is_whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, **framing, **reply.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if is_whole else body:
            self.wfile.write(chunk)
            asked.sent += len(chunk)

    do_POST = do_OPTIONS = do_GET

    def log_message(self, *_):
        pass
