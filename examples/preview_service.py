"""A link preview service in the standard library: one Previewer serves every request.

python examples/preview_service.py 8001
curl 'http://127.0.0.1:8001/?url=https://example.com'
"""

import asyncio
import json
import sys
from contextlib import closing, suppress
from functools import partial
from urllib.parse import parse_qs

from meta_crawler import Previewer

CARD = ("title", "summary", "image", "icon", "site_name", "video", "audio")


async def card_for(previewer: Previewer, link: str) -> dict[str, object]:
    """Its text is the page's own: escape it wherever it is shown."""
    record = await previewer.preview(link)
    card = {field: record["result"][field] for field in CARD}
    return card | {key: record[key] for key in ("url", "content_type", "embed", "error")}


async def answer(
    previewer: Previewer, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with closing(writer), suppress(OSError, EOFError, IndexError, asyncio.LimitOverrunError):
        head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 10)
        target = head.split()[1].decode(errors="replace")
        if links := parse_qs(target.partition("?")[2]).get("url"):
            status, body = "200 OK", await card_for(previewer, links[0])
        else:
            status, body = "400 Bad Request", {"error": "ask for /?url=LINK"}
        lines = [f"HTTP/1.0 {status}", "Content-Type: application/json", "", json.dumps(body)]
        writer.write("\r\n".join(lines).encode())
        await writer.drain()


async def serve(port: int) -> None:
    # By default it refuses private addresses, so strangers may paste anything.
    async with Previewer(timeout=5) as previewer:
        server = await asyncio.start_server(partial(answer, previewer), "127.0.0.1", port)
        port = server.sockets[0].getsockname()[1]
        print(f"Ask for http://127.0.0.1:{port}/?url=LINK", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(int(sys.argv[1]) if sys.argv[1:] else 8001))
