"""With `state`: what each sitemap listed when it last worked, so a bad night loses no pages."""

import orjson

from meta_crawler.crawling.discovery.sitemap_files import Listed
from meta_crawler.crawling.page_store import Answer, Key, PageStore
from meta_crawler.net.headers import Headers


class SitemapMemory:
    """Kept apart from the sitemap's stored answer, which an error page with status 200 replaces."""

    def __init__(self, store: PageStore | None) -> None:
        self._store = store

    def keep(self, url: str, listed: Listed) -> None:
        if self._store:
            entries = orjson.dumps([listed.pages, listed.sitemaps])
            self._store.put(_key(url), Answer(200, Headers(()), entries, []))

    def recall(self, url: str) -> Listed | None:
        if not (self._store and (stored := self._store.get(_key(url)))):
            return None
        pages, sitemaps = orjson.loads(stored.answer.body)
        return Listed(pages, sitemaps, None)


def _key(url: str) -> Key:
    return Key(f"entries {url}", "")
