"""The peer: Crawlee, listing each page's meta tags, 8 pages at a time. Takes URL and OUT.json."""

import asyncio
import json
import logging
import sys
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.storage_clients import MemoryStorageClient


async def list_meta_tags(start_url: str) -> list[dict[str, object]]:
    pages: list[dict[str, object]] = []
    bounds = dict.fromkeys(("min_concurrency", "desired_concurrency", "max_concurrency"), 8)
    crawler = ParselCrawler(
        concurrency_settings=ConcurrencySettings(**bounds),
        # Its default storage writes a file for every request, and is slower.
        storage_client=MemoryStorageClient(),
        configure_logging=False,
    )

    @crawler.router.default_handler
    async def handle(context: ParselCrawlingContext) -> None:
        tags = [tag.attrib for tag in context.selector.xpath("//meta")]
        pages.append({"url": context.request.url, "tags": tags})
        await context.enqueue_links(strategy="same-origin")

    await crawler.run([start_url])
    return pages


if __name__ == "__main__":
    # It logs a traceback for every broken link.
    logging.disable()
    Path(sys.argv[2]).write_text(json.dumps(asyncio.run(list_meta_tags(sys.argv[1]))))
