"""A site's pages share their scripts and style sheets, so the site is asked for each only once."""

import asyncio
from typing import NamedTuple

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.rendering.resources import Asked, Resources

_MOST_BYTES = 64 * 1024 * 1024
_MOST_ENTRIES = 2000
# The body is already decoded.
_STALE_HEADERS = frozenset({"content-encoding", "content-length", "transfer-encoding"})


class Loaded(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes

    @property
    def may_be_kept(self) -> bool:
        control = " ".join(value for name, value in self.headers if name == "cache-control")
        return self.status < 400 and "no-store" not in control


class ScriptCache:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._loads: dict[tuple[str, ...], asyncio.Task[Loaded | None]] = {}
        self._bytes = 0

    async def load(self, page: Visit, url: str, asked: Asked, is_shared: bool) -> Loaded | None:
        if not is_shared:
            return await self._load(page, url, asked)
        if self._bytes > _MOST_BYTES or len(self._loads) > _MOST_ENTRIES:
            self._loads, self._bytes = {}, 0
        # What may be reached, and with which login, depends on the start URL.
        key = (page.start_url, url, asked.headers.get("origin", ""))
        is_first = key not in self._loads
        if is_first:
            self._loads[key] = asyncio.create_task(self._load(page, url, asked))
        # Other pages may wait for it after this one has closed.
        loaded = await asyncio.shield(self._loads[key])
        if not (loaded and loaded.may_be_kept):
            self._loads.pop(key, None)
            return loaded if is_first else await self._load(page, url, asked)
        self._bytes += len(loaded.body) if is_first else 0
        return loaded

    async def _load(self, page: Visit, url: str, asked: Asked) -> Loaded | None:
        if not (response := await self._resources.load(page, url, asked)):
            return None
        headers = [
            (name.lower(), value)
            for name, value in response.headers.to_tuple_list()
            if name.lower() not in _STALE_HEADERS
        ]
        return Loaded(response.status, headers, response.body)
