"""The spider's rules are real ones, also in a subclass and in another project."""

import json
import sys

from tests.support.commands import records_in, run
from tests.support.site import Reply, page, redirect

SCRAPY = [sys.executable, "-m", "scrapy"]
SPIDER = """
import json
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule
from meta_crawler.spiders.meta import MetaSpider

def tell(*facts):
    print(json.dumps(facts))

class Shop(MetaSpider):
    name = "shop"
    custom_settings = {"DOWNLOAD_DELAY": 0}
    rules = (
        Rule(LinkExtractor(allow="/product"), "product", {"kind": "p"}, errback="lost"),
        Rule(LinkExtractor(allow=r"[.]pdf$", deny_extensions=[]), "manual"),
        Rule(LinkExtractor(allow="/list"), name="lists"),
        Rule(LinkExtractor(allow="/item"), "item", from_rules="lists"),
        Rule(LinkExtractor(deny="/item"), follow=True),
    )

    def parse_start_url(self, response):
        tell("start")

    def product(self, response, kind):
        tell("product", response.meta["link_text"], kind, response.css("title::text").get())

    def lost(self, failure):
        tell("lost", failure.request.meta["link_text"])

    def manual(self, response):
        tell("manual", len(response.body))

    async def item(self, response):
        tell("item", response.meta["link_text"])
"""


def test_a_subclass_in_a_new_project_is_held_to_the_crawl_s_scope_and_guards(serve, tmp_path, out):
    elsewhere = serve({"*": page()})
    anchors = "<a href=/product-old>Spade</a> <a href=/product-gone>Rake</a>"
    anchors += "<a href=/logout>Bye</a> <a href=/product-7 data-method=delete>7</a>"
    everywhere = ("/", "/cart", "/cart.pdf", "/guide.pdf", "/a|b", "/x?sort=1", elsewhere.url)
    site = serve(
        {
            "/": page(*everywhere, "/list", "/x?sort=2", body=anchors),
            "/list": page(*everywhere, body="<a href=/item>Seeds</a>"),
            "/product-old": redirect("/product"),
            "/product": page("/not-followed", title="A spade"),
            "/guide.pdf": Reply(b"%PDF" * 1000, type="application/pdf"),
            "/item": page(),
            "/a|b": page(*everywhere, "/level-2"),
            "/level-2": page("/level-3"),
            "/x": page(),
        }
    )
    assert run(*SCRAPY, "startproject", "mine", cwd=tmp_path).status == 0
    project = tmp_path / "mine"
    (project / "mine/spiders/shop.py").write_text(SPIDER)
    command = [*SCRAPY, "crawl", "shop", "-a", "blacklist=/cart", "-a", "ignore_parameters=sort"]
    ended = run(*command, "-a", f"url={site.url}", "-a", "depth=2", "-O", out, cwd=project)
    ended.records = records_in(out)

    pages = ["/", "/a|b", "/item", "/level-2", "/list", "/product", "/product-gone", "/x"]
    assert (ended.status, ended.paths, elsewhere.log) == (0, pages, [])
    asked = [path for path in site.asked if path != "/robots.txt"]
    assert sorted(asked) == sorted([*pages, "/guide.pdf", "/product-old"])
    assert sorted(map(json.loads, ended.out.splitlines())) == [
        ["item", "Seeds"],
        ["lost", "Rake"],
        ["manual", 4000],
        ["product", "Spade", "p", "A spade"],
        ["start"],
    ]

    failed = run(*command, "-a", f"url={site.url}gone", "-O", out, cwd=project)
    assert (failed.status, "gone: HTTP 404" in failed.err) == (1, True)
    assert records_in(out) == ended.records
