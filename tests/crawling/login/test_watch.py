"""A lost login fails the crawl, and a site's ordinary sign-in pages do not."""

import pytest

from tests.crawling.login.members import ENVIRONMENT, SIGN_IN, USER, Members
from tests.support import commands
from tests.support.site import Reply, page, redirect

COOKIE = ("-s", 'DEFAULT_REQUEST_HEADERS={"Cookie": "session=given"}')
TO_STRANGERS = {
    "now redirects to {}login": None,
    "now redirects to {}welcome": lambda asked: redirect("/welcome"),
    "now redirects to http://127.0.0.2:9/": lambda asked: redirect("http://127.0.0.2:9/?back=1"),
    "now asks to sign in": lambda asked: SIGN_IN,
    "now answers HTTP 401": lambda asked: Reply("No", 401),
    "now answers HTTP 403": lambda asked: Reply("No", 403),
    "now answers HTTP 404": lambda asked: Reply("No", 404),
    "no longer offers to log out": lambda asked: page("/4", title="For anyone"),
}


@pytest.mark.parametrize("evidence", TO_STRANGERS)
def test_a_lost_login_fails_the_crawl(serve, tmp_path, evidence):
    menu = ["/logout"] if "log out" in evidence else ["/login"]
    members = Members(to_strangers=TO_STRANGERS[evidence], ends_at="/3", menu=menu)
    site = serve(members.pages | {"/welcome": page(title="Welcome")})
    feed = tmp_path / "out.jsonl"
    ended = commands.run(*commands.SCRAPY_CRAWL, "-a", f"url={site.url}", *COOKIE, "-o", feed)

    assert ended.status == 1
    assert ended.error == f"error: the login was lost midway: {site.url} {evidence}".format(
        site.url
    )
    read = {commands.path_of(record["url"]) for record in commands.records_in(feed)}
    assert read - {"/login"} == {"/", "/1", "/2"}


def test_it_is_seen_where_only_a_part_of_the_site_is_private(serve, scrapy_crawl):
    site = serve(Members(ends_at="/3", menu=()).pages | {"/": page("/1")})
    assert "the login was lost midway" in scrapy_crawl(site.url, *COOKIE).error


def test_a_login_that_has_run_out_before_the_start(serve, scrapy_crawl):
    site = serve(Members(ends_at="/").pages)
    ended = scrapy_crawl(site.url, *COOKIE)
    assert "the site asks to sign in, so the login is not valid" in ended.error
    assert ended.records is None


def test_what_only_looks_like_it(serve, scrapy_crawl):
    others = {
        "/admin": redirect("/login?next=/admin"),
        "/staff": Reply("No", 403),
        "/locked": page(body="<form><input type=password name=p></form>"),
        "/print": page(),
        "/old": redirect("/1"),
    }
    site = serve(Members(length=2, menu=("/logout", "/login", *others)).pages | others)
    ended = scrapy_crawl(site.url, *COOKIE)
    assert ended.status == 0
    assert {"/", "/1", "/2", "/staff", "/locked", "/print", "/login"} <= set(ended.paths)


def test_with_state_the_next_run_logs_in_and_finishes(serve, scrapy_crawl, tmp_path):
    members = Members(ends_at="/3", to_strangers=lambda asked: SIGN_IN)
    site = serve(members.pages)
    options = {"login_url": "/login", "login_user": USER, "state": tmp_path / "state"}
    assert "the login was lost" in scrapy_crawl(site.url, env=ENVIRONMENT, **options).error
    members.ends_at = None
    titles = [
        r["result"]["title"] for r in scrapy_crawl(site.url, env=ENVIRONMENT, **options).records
    ]
    assert sorted(titles) == [f"For members, part {number}" for number in range(6)]
