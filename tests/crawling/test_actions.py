"""No way through the crawl leads to a link that may log out or change something."""

import duckdb
import pytest

from tests.support import commands
from tests.support.site import Reply, page, redirect, sitemap

SPIDER = """
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule
from meta_crawler.spiders.meta import MetaSpider

class Mine(MetaSpider):
    name = "mine"
    rules = [Rule(LinkExtractor(tags=["a", "button"], attrs=["href", "data-href"]), follow=True)]

    async def start(self):
        async for request in super().start():
            yield request.replace(cookies={"session": "1"})
"""


@pytest.fixture
def sites(serve):
    other = serve({"/on": redirect("/unsubscribe?id=7"), "*": page()}, host="127.0.0.2")
    links = f"""
        <a href="/logout">Leave</a> <a href="/x?id=1">Delete</a> <a href="/y?_wpnonce=ab">y</a>
        <a href="/posts/5" data-method="delete">Bin it</a> <a href="/posts/5">A post</a>
        <a href="/posts/6" data-method="delete">Bin it</a> <a href="/bye">Log out</a>
        <a href="/how-to-log-out">How to log out</a> <a href="/sql-delete.html">DELETE</a>
        <a href="/delete">DELETE</a> <img src="/items/3/delete"> <img src="/delete.png">
        <a href="{other.url}x?id=2">Unsubscribe</a> <a href="{other.url}on">Another site</a>
    """
    image = '<meta property="og:image" content="/items/4/delete">'
    site = serve(
        {
            "/": page("/moved", "/refresh", "/header", "/again", head=image, body=links),
            "/moved": redirect("/items/1/delete"),
            "/refresh": page(head='<meta http-equiv="refresh" content="0; /cart/add/2">'),
            "/header": Reply(page(), headers={"Refresh": "0; /users/sign_out"}),
            "/again": page(body='<a href="/x?id=1"><img alt="" src="/delete.png"></a>'),
            "/delete": redirect("/delete/"),
            "/robots.txt": None,
            "*": page(),
        }
    )
    site.pages["/sitemap.xml"] = sitemap(f"{site.url}?add-to-cart=5", f"{site.url}x?id=1")
    return site, other


HARMLESS = {"/", "/moved", "/refresh", "/header", "/again", "/posts/5", "/how-to-log-out"}
HARMLESS |= {"/sql-delete.html", "/delete", "/delete/", "/delete.png"}
ACTIONS = {"/logout", "/x?id=1", "/y?_wpnonce=ab", "/posts/6", "/items/1/delete", "/cart/add/2"}
ACTIONS |= {"/users/sign_out", "/items/3/delete", "/items/4/delete", "/?add-to-cart=5"}
ELSEWHERE = {"/x?id=2", "/unsubscribe?id=7"}
CHECKS = {"check_images": True, "check_external": True}


@pytest.mark.parametrize("login", ["", "tova:peat@"])
def test_no_action_is_requested(sites, scrapy_crawl, tmp_path, login):
    site, other = sites
    path = tmp_path / "site.duckdb"
    ended = scrapy_crawl(site.url.replace("//", f"//{login}"), "-O", path, **CHECKS)

    doubtful = {"/bye"} if login else set()
    assert ended.status == 0
    assert (set(site.asked), other.asked) == ((HARMLESS | {"/bye"}) - doubtful, ["/on"])
    skipped = ACTIONS | ELSEWHERE | doubtful
    assert f"log out or change something: {len(skipped)} (follow_actions" in ended.err
    with duckdb.connect(path, read_only=True) as db:
        rows = db.sql("SELECT url, kind, error FROM urls WHERE error_code = 'action'").fetchall()
    found = {commands.path_of(url): (kind, error) for url, kind, error in rows}
    assert found.keys() == skipped
    assert found["/logout"] == ("unchecked", "not requested, as it may log out")


def test_follow_actions_requests_them(sites, scrapy_crawl, tmp_path):
    site, other = sites
    ended = scrapy_crawl(site.url, "-O", tmp_path / "s.duckdb", follow_actions=True, **CHECKS)
    assert set(site.asked) >= ACTIONS and set(other.asked) >= ELSEWHERE
    assert "log out" not in ended.err


def test_an_action_does_not_count_as_cut_by_depth(serve, scrapy_crawl, tmp_path):
    site = serve(
        {"/": '<a href="/a">A</a><a href="/logout">Out</a>', "/a": '<a href="/cart/add/1">'}
    )
    scrapy_crawl(site.url, "-O", tmp_path / "s.duckdb", depth=1)
    with duckdb.connect(tmp_path / "s.duckdb", read_only=True) as db:
        assert db.sql("SELECT cut_by FROM crawls").fetchall() == [([],)]


def test_links_to_other_sites_from_the_last_level(sites, scrapy_crawl, tmp_path):
    site, other = sites
    scrapy_crawl(site.url, "-O", tmp_path / "s.duckdb", depth=0, check_external=True)
    assert other.asked == ["/on"]


def test_a_rule_and_a_cookie_of_the_users_own(sites, tmp_path):
    site, _ = sites
    site.pages["/again"] = page(body='<button data-href="/z?id=9">Remove</button>')
    (tmp_path / "mine.py").write_text(SPIDER)
    command = [*commands.SCRAPY_CRAWL[:3], "runspider", tmp_path / "mine.py"]
    ended = commands.run(*command, "-a", f"url={site.url}")
    assert ended.status == 0
    assert set(site.asked) == HARMLESS - {"/delete.png"}


def test_a_start_url_is_requested_as_typed_and_not_led_to_an_action(serve, scrapy_crawl):
    site = serve(dict.fromkeys(("/?_wpnonce=ab", "/robots.txt"), redirect("/logout")))
    ended = scrapy_crawl(f"{site.url}?_wpnonce=ab")
    assert f"{site.url}logout is not requested, as it may log out" in ended.error
    assert site.asked == ["/?_wpnonce=ab"]
