"""A login by form."""

import sqlite3
from contextlib import closing
from urllib.parse import quote_plus

import pytest

from tests.crawling.login.members import ENVIRONMENT, FORMS, PASSWORD, USER, Members
from tests.support import commands
from tests.support.redis_server import RedisServer
from tests.support.site import Reply, page, redirect

ALL = ["/", "/1", "/2", "/3", "/4", "/5"]
LOGIN = {"login_url": "/login", "login_user": USER}


def test_it_reads_the_site_and_keeps_the_password_to_itself(serve, scrapy_crawl, tmp_path):
    other = serve({"*": page()}, host="127.0.0.2")
    members = Members(menu=("/logout", other.url))
    site = serve(members.pages)
    flags = ("-L", "DEBUG", "-O", tmp_path / "site.duckdb")
    options = LOGIN | {"state": tmp_path / "state", "check_external": True}
    ended = scrapy_crawl(site.url, *flags, env=ENVIRONMENT, **options)

    assert (ended.status, ended.paths, members.sessions) == (0, ALL, {"s1"})
    assert [asked.path for asked in site.log if asked.body] == ["/session"]
    assert [(a.body, a.headers["Cookie"]) for a in other.log] == [(b"", None)] * 2
    kept = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    for secret in (PASSWORD, quote_plus(PASSWORD)):
        assert not any(secret.encode() in each for each in (*kept, ended.err.encode()))
    with closing(sqlite3.connect(tmp_path / "state/state.sqlite")) as db:
        stored = [url for (url,) in db.execute("SELECT url FROM pages")]
    assert stored and not any("/login" in url or "/session" in url for url in stored)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "did not accept the user and password (Wrong password.)"),
        (redirect("/login"), "did not accept"),
        (redirect("/welcome?error=1"), "did not accept"),
        (redirect("/guest"), "did not accept"),
        (Reply(f"Invalid: {PASSWORD}", headers={"Set-Cookie": "a=b"}), "(Invalid: …)"),
        (Reply("No", 403), "HTTP 403"),
        (page(body="<input autocomplete=one-time-code>"), "second factor"),
    ],
    ids=["form", "redirect", "query", "guest", "echo", "status", "code"],
)
def test_a_refusal_fails_the_crawl(serve, scrapy_crawl, answer, cause):
    pages = Members().pages | {"/welcome?error=1": page(), "/guest": page("/login")}
    site = serve(pages | ({"/session": answer} if answer else {}))
    password = PASSWORD if answer else "wrong"
    ended = scrapy_crawl(site.url, env={"META_CRAWLER_PASSWORD": password}, **LOGIN)
    assert ended.error.startswith(f"error: cannot log in at {site.url}login: ")
    assert cause in ended.error
    assert (ended.status, ended.records, site.asked.count("/session")) == (1, None, 1)


@pytest.mark.parametrize("way", ["action", "307", "sent there", "GET"])
def test_the_password_goes_nowhere_else(serve, scrapy_crawl, way):
    other = serve({"*": FORMS}, host="127.0.0.2")
    changes = {
        "action": {"/login": FORMS.replace('"/session"', other.url)},
        "307": {"/session": redirect(other.url, 307)},
        "sent there": {"/login": redirect(other.url)},
        "GET": {"/login": FORMS.replace('method="post"', "")},
    }
    site = serve(Members().pages | changes[way])
    ended = scrapy_crawl(site.url, env=ENVIRONMENT, **LOGIN)
    assert ("not sent by POST" if way == "GET" else f"would go to {other.origin}") in ended.error
    assert not any(asked.body for asked in other.log)
    assert not any("secret" in asked.path for asked in site.log)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(LOGIN, "META_CRAWLER_PASSWORD"), ({"login_user": USER}, "needs login_url")],
)
def test_half_a_login_is_refused(scrapy_crawl, options, cause):
    ended = scrapy_crawl("http://127.0.0.1:9/", env={"META_CRAWLER_PASSWORD": ""}, **options)
    assert (ended.status, cause in ended.error) == (2, True)


def test_workers_share_one_login(serve, tmp_path):
    members = Members(length=12)
    with closing(RedisServer(tmp_path)) as redis:

        def robots(asked):
            redis.wait_for_workers(2)

        site = serve(members.pages | {"/robots.txt": robots})
        arguments = commands.spider_arguments(url=site.url, redis=redis.url, **LOGIN)
        feeds = [tmp_path / f"{number}.jsonl" for number in range(2)]
        workers = [
            commands.start([*commands.SCRAPY_CRAWL, *arguments, "-O", feed], env=ENVIRONMENT)
            for feed in feeds
        ]
        ended = [commands.finish(*each) for each in zip(workers, feeds, strict=True)]
    assert [each.status for each in ended] == [0, 0]
    titles = sorted(r["result"]["title"] for each in ended for r in each.records or ())
    assert titles == sorted(f"For members, part {number}" for number in range(13))
    assert members.logins == 1
