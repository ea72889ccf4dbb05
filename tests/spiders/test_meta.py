"""The spider, its rule and the pipelines on recorded answers, with no engine and no network.

To record the cassettes again, delete them and run this file.
"""

import asyncio

import pytest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse
from scrapy.link import Link
from scrapy.pipelines import ItemPipelineManager

from meta_crawler import from_string
from meta_crawler.extract.document import Document
from meta_crawler.items import MetaItem
from meta_crawler.spiders.meta import MetaSpider
from tests.support.cassettes import replayed
from tests.support.site import Reply, page

MENU = """<a href=/>Home</a> <a href=/shop/cart>Cart</a> <a href=/about>About</a>
<a href=http://elsewhere.test/shop/>Friends</a> <a href=/shop/list.pdf>Prices</a>
<a href=/shop/peat#top rel=nofollow>Peat <b>blocks</b></a> <a href=shop/торф>Торф</a>"""
DECLARED = """<meta property=og:title content="Peat blocks">
<meta name=twitter:title content=Blocks><meta name=twitter:description content="Cut by hand.">
<meta name=description content="Fuel."><meta name=keywords content="peat, fuel">
<script type=application/ld+json>{"@context": "https://schema.org", "@type": "Article",
"headline": "On peat", "datePublished": "2026-05-04"}</script>"""
RECORDED_SITE = {
    "/": page(title="Home", body=MENU),
    "/shop/peat": page(title="Shop", head=DECLARED, body=MENU.replace("=shop/", "=")),
    "/shop/%D1%82%D0%BE%D1%80%D1%84": Reply(
        page(title="Торф").encode("koi8-r"), type="text/html; charset=koi8-r"
    ),
}


class Replay:
    def __init__(self, session, origin):
        self.origin, self._session = origin, session
        self._crawler = crawler = Crawler(MetaSpider)
        options = {"url": origin, "blacklist": "/cart", "required": "/shop/"}
        self.spider = crawler.spider = MetaSpider.from_crawler(crawler, **options)
        self.extractor = self.spider.rules[-1].link_extractor

    def answer(self, request):
        answer = self._session.get(request.url)
        headers, body = dict(answer.headers), answer.content
        return HtmlResponse(request.url, answer.status_code, headers, body, request=request)

    async def crawl(self):
        """Each page's record, and the requests that the spider made, as the engine would run it."""
        pipelines = ItemPipelineManager.from_crawler(self._crawler)
        records, requests = [], [request async for request in self.spider.start()]
        for request in requests:
            async for output in request.callback(self.answer(request)):
                if isinstance(output, Request):
                    self.spider.crawl.frontier.meet(output.url)
                    requests.append(output)
                else:
                    assert isinstance(output, MetaItem)
                    records.append(await pipelines.process_item_async(output))
        return records, requests


@pytest.fixture
def replay(request, serve):
    with replayed(request, serve, RECORDED_SITE) as (session, origin):
        yield Replay(session, origin)


def test_the_spider_and_the_pipelines(replay):
    (home, peat, legacy), requests = asyncio.run(replay.crawl())
    assert [each.meta.get("link_text") for each in requests] == [None, "Peat blocks", "Торф"]
    assert (peat["url"], peat["depth"]) == (f"{replay.origin}/shop/peat", 1)
    assert peat["referrer"] == home["url"]
    assert legacy["result"]["title"] == "Торф"
    merged = [peat["result"][name] for name in ("title", "summary", "keywords", "published")]
    assert merged == ["Peat blocks", "Cut by hand.", ["peat", "fuel"], "2026-05-04"]
    alone = from_string(RECORDED_SITE["/shop/peat"], url=peat["url"])
    assert (peat["result"], peat["source"]) == (alone["result"], alone["source"])


def test_the_link_extractor(replay, monkeypatch):
    extractor, origin = replay.extractor, replay.origin
    assert [each.pattern for each in extractor.deny_res + extractor.allow_res] == [
        "/cart",
        "/shop/",
    ]
    assert [extractor.matches(origin + it) for it in ("/SHOP/a", "/shop/cart", "/a")] == [1, 0, 0]
    home = replay.answer(Request(f"{origin}/"))
    peat, legacy = extractor.extract_links(home)
    assert peat == Link(f"{origin}/shop/peat", "Peat blocks", nofollow=True)
    assert legacy == Link(f"{origin}/shop/%D1%82%D0%BE%D1%80%D1%84", "Торф")

    replay.spider.crawl.frontier.meet(peat.url)
    replay.spider.crawl.frontier.meet(legacy.url)
    assert extractor.extract_links(home) == []
    # From now on those hrefs are known without any URL work.
    monkeypatch.delattr(Document, "resolve")
    assert extractor.extract_links(home) == []
