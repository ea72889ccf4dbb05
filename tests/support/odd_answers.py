"""Answers that no well-behaved server gives, byte for byte, and a server for them."""

import gzip
import socketserver
import threading
import zlib
from contextlib import contextmanager, suppress

import brotli

from meta_crawler.net.decoding import _zstd

PAGE = b"<title>Peat</title><p>" + b" ".join(b"%d" % n for n in range(300))
GZIPPED = gzip.compress(PAGE)
CHUNKED = b"%x;note\r\n%s\r\n0\r\nLate: 1\r\n\r\n" % (len(PAGE), PAGE)
LENGTH = b"Content-Length: %d" % len(PAGE)


def answer(*lines, body=PAGE, status=b"HTTP/1.1 200 OK"):
    return b"\r\n".join([status, b"Content-Type: text/html", *lines, b"", body])


def encoded(name, body):
    return answer(b"Content-Encoding: " + name, body=body)


READABLE = {
    "curly-name": answer("“x”: 1".encode(), b"X-Frame-Options : DENY"),
    "no-colon": answer(b"oops", b"Folded: a", b" b", LENGTH),
    "no-colon-chunked": answer(b"oops", b"Transfer-Encoding: chunked", body=CHUNKED),
    "no-colon-gzip": answer(b"oops", b"Content-Encoding: gzip", body=GZIPPED),
    "carriage-return": answer(b"X: a\rb"),
    "many-headers": answer(*[b"X: a"] * 6000),
    "long-header": answer(b"X: " + b"a" * 150_000),
    "bare-line-feeds": answer().replace(b"\r\n", b"\n"),
    "blank-line-first": b"\r\n" + answer(),
    "odd-status-line": answer(status=b"HTTP/1.2  200"),
    "early-hints": b"HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 103 Hints\r\nRefresh: 0;/x\r\n\r\n" + answer(),
    "two-types": answer(b"Content-Type: text/plain", b"Content-Type: text/html; charset=utf-8"),
    "xhtml-as-xml": answer(
        b"Content-Type: application/xml",
        body=b'<html xmlns="http://www.w3.org/1999/xhtml"><script/><title>Peat</title></html>',
    ),
    "length-twice": answer(LENGTH, LENGTH),
    "length-short": answer(b"Content-Length: %d" % (len(PAGE) - 3)),
    "length-long": answer(b"Content-Length: 9999", body=PAGE + b"</HTML>\n"),
    "no-last-chunk": answer(
        b"Transfer-Encoding: chunked", body=b"%x\r\n%s</html>\r\n" % (len(PAGE) + 7, PAGE)
    ),
    "length-in-words": answer(b"Content-Length: some"),
    "length-and-chunks": answer(LENGTH, b"Transfer-Encoding: chunked", body=CHUNKED),
    "length-before-gzip": answer(LENGTH, b"Content-Encoding: gzip", body=GZIPPED),
    "space-in-framing": answer(b"Transfer-Encoding : chunked", body=CHUNKED),
    "unknown-framing": answer(b"Transfer-Encoding: none"),
    "x-gzip": encoded(b"X-GZip", GZIPPED),
    "gzip-twice": encoded(b"gzip, gzip", gzip.compress(GZIPPED)),
    "gzip-members": encoded(b"gzip", gzip.compress(PAGE[:9]) + gzip.compress(PAGE[9:])),
    "gzip-then-text": encoded(b"gzip", GZIPPED + b"<!-- cached -->"),
    "gzip-no-checksum": encoded(b"gzip", GZIPPED[:-8]),
    "deflate": encoded(b"deflate", zlib.compress(PAGE)),
    "raw-deflate": encoded(b"deflate", zlib.compress(PAGE, wbits=-15)),
    "brotli-then-text": encoded(b"br", brotli.compress(PAGE) + b"<!-- cached -->"),
    "zstd": encoded(b"zstd", _zstd().compress(PAGE[:9]) + _zstd().compress(PAGE[9:])),
    "charset-as-encoding": encoded(b"UTF-8", PAGE),
    "location-twice": answer(b"Location: /x-gzip", b"Location: /x-gzip", status=b"HTTP/1.1 301"),
    "location-in-latin-1": answer(b"Location: /caf\xe9", status=b"HTTP/1.1 302"),
    "caf%E9": answer(),
    "refresh": b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nRefresh: 0;url=/zstd\r\n\r\nGo",
    "slow-refresh": answer(b"Refresh: 30;url=/nowhere"),
}
# Each with the cause that its error names.
UNREADABLE = {
    "half-gzip": (encoded(b"gzip", GZIPPED[:200]), "the gzip body is cut short"),
    "half-brotli": (encoded(b"br", brotli.compress(PAGE)[:200]), "the br body is cut short"),
    "half-zstd": (encoded(b"zstd", _zstd().compress(PAGE)[:200]), "the zstd body is cut short"),
    "false-brotli": (encoded(b"br", b"\xff" * 99), "the body is not valid br"),
    "false-gzip": (encoded(b"gzip", PAGE), "the body is not valid gzip"),
    "half-body": (answer(LENGTH, body=PAGE[:99]), "closed before the end of the body"),
    "half-odd-body": (answer(b"oops", LENGTH, body=PAGE[:99]), "closed before the end of the body"),
    "half-head": (answer()[:42], "closed amid the headers"),
    "nothing": (b"", "closed the connection without an answer"),
    "feed": (answer(b"Content-Type: text/xml", body=b"<rss><title/></rss>"), "not HTML"),
    "not-http": (b"220 mail ready\r\n\r\n", "not HTTP"),
    "endless-head": (answer(*[b"X: " + b"a" * 1000] * 400), "(?i)too large"),
    "two-lengths": (answer(LENGTH, b"Content-Length: 9"), "two different lengths"),
    "two-locations": (
        answer(b"Location: /a", b"Location: /b", status=b"HTTP/1.1 301"),
        "two different URLs",
    ),
}


@contextmanager
def serve_bytes(answers):
    """Gives the server's URL. It sends the answer that the path names, and hangs up."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            head = list(iter(lambda: self.rfile.readline().strip(), b""))
            with suppress(OSError, IndexError):
                name = head[0].split()[1][1:].decode()
                self.wfile.write(answers.get(name, answer(status=b"HTTP/1.1 404 Not Found")))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler, False) as server:
        server.request_queue_size = 128
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/"
        server.shutdown()
