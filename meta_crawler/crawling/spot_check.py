"""Before any 304 is trusted, fetch a few stored pages whole, to see whether 304s hide changes.

A server may add a header to every page, such as `X-Robots-Tag: noindex`, and leave it out of its
304s and its validators.
"""

import asyncio
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from meta_crawler.crawling.context import Component, headers_of
from meta_crawler.crawling.fetch import Fetch
from meta_crawler.crawling.page_store import Answer, Key, PageStore
from meta_crawler.errors import PageError
from meta_crawler.extract import steps
from meta_crawler.extract.document import Document
from meta_crawler.net.actions.signs import action_in
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import headers_suffice
from meta_crawler.net.urls import folder_of, origin_of
from meta_crawler.options.table import page_options
from meta_crawler.records.types import new_record

_MOST_PAGES = 10


class SpotCheck(Component):
    def __init__(self, crawler: Crawler, store: PageStore) -> None:
        super().__init__(crawler)
        self._store = store
        self._listed = {start.url for start in self.crawl.options.url}
        self._check: asyncio.Task[bool] | None = None

    async def passes(self, variant: str) -> bool:
        """Whether 304s may be trusted in this crawl. The first to ask starts the check."""
        self._check = self._check or asyncio.create_task(self._run(variant))
        return await self._check

    async def _run(self, variant: str) -> bool:
        urls = list(islice(self._sample(variant), _MOST_PAGES))
        hidden = await asyncio.gather(*(self._hides_a_change(Key(url, variant)) for url in urls))
        if any(hidden):
            url = urls[hidden.index(True)]
            self.crawl.outcome.remark(f"A 304 hid a change in {url}, so no 304 was trusted.")
        return not any(hidden)

    def _sample(self, variant: str) -> Iterator[str]:
        """A page from each top folder, then another from each: other ones in every crawl."""
        pages = self._store.pages_with_validators(variant)
        random.shuffle(pages)
        by_folder = defaultdict(list)
        for url, is_of_this_job in pages:
            folder = folder_of(url)[len(origin := origin_of(url)) :].split("/")[1]
            by_folder[origin, folder].append((url, is_of_this_job))
        in_turn = filter(None, chain.from_iterable(zip_longest(*by_folder.values())))
        return (url for url, is_of_this_job in in_turn if self._may_ask(url, is_of_this_job))

    def _may_ask(self, url: str, is_of_this_job: bool) -> bool:
        """The folder also holds other jobs' pages, and those of earlier options."""
        scope = self.crawl.scope
        if url in self._listed:
            return True
        is_on_site = self.crawl.options.depth != 0 and scope.holds(url, self.crawl.start_for(url))
        is_wanted = (is_of_this_job or is_on_site) and scope.phrases.allow(url)
        return is_wanted and not action_in(url, logged_in=True)

    async def _hides_a_change(self, key: Key) -> bool:
        if not (stored := self._store.get(key)):
            return False
        earlier, visit = stored.answer, self.crawl.start_for(key.url).side_request("probe", key.url)
        meta = {"dont_redirect": True, "dont_cache": True, "dont_retry": True}
        try:
            whole = await self.fetch(Fetch(visit), **meta)
            now = Answer(whole.status, headers_of(whole), whole.body, None)
            if whole.status >= 500 or whole.status == 429 or _says_the_same(key.url, earlier, now):
                return False
            asked = Fetch(visit, stop_when=headers_suffice)
            answer = await self.send(asked.request(meta, headers=earlier.conditions()))
        except (PageError, IgnoreRequest):
            return False
        return answer.status == 304 and earlier.has_telling_headers(headers_of(answer))


def _says_the_same(url: str, earlier: Answer, now: Answer) -> bool:
    """Bodies may differ in what reaches no record, such as a form's token."""
    if now.status != earlier.status or not earlier.has_telling_headers(now.headers):
        return False
    return now.body == earlier.body or _content(url, now.body, now.headers) == _content(
        url, earlier.body, earlier.headers
    )


def _content(url: str, body: bytes, headers: Headers) -> object:
    document, record = Document(body, url, headers), new_record(url)
    links = [href.partition("?")[0] for href in document.page_links.followed()]
    steps.fill_record(document, record, page_options({"text": "plain"}))
    return record["source"], record["text"], links
