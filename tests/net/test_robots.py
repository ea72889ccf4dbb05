import random
import re

import pytest

from meta_crawler.net.robots import MAX_ROBOTS_BYTES, RobotsFile

OURS = "meta_crawler/1.0"
POSING = "Mozilla/5.0 (Linux; Android 6) Chrome/9 (compatible; Googlebot/2.1; +http://a.test/bot)"


def rules(text, agent=OURS):
    return RobotsFile(text if isinstance(text, bytes) else text.encode()).rules_for(agent)


def allows(text, path="/x", agent=OURS):
    return rules(text, agent).allows(f"http://site.test{path}")


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        ("User-agent: meta\nUser-agent: crawler\nDisallow: /", True),
        ("User-agent: Meta\nAllow: /\nUser-agent: *\nDisallow: /", False),
        ("User-agent: meta_crawler2\nDisallow: /", True),
        ("User-agent: META_CRAWLER/2.0\nDisallow: /", False),
        ("User-agent: *bot\nDisallow: /", True),
        ("User-agent: meta_crawler\nDisallow:\nUser-agent: *\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\nUser-agent: meta_crawler", True),
        ("User-agent: *\nContent-Signal: no\nUser-agent: a\nDisallow: /x", False),
        ("User-agent: *\nSitemap: /s\nCrawl-delay: 1\n\nUser-agent: a\nDisallow: /x", False),
        ("User-agent: *\nAllow: /a\nUser-agent: b\nAllow: /\nUser-agent: *\nDisallow: /x", False),
        ("Disallow: /x\nUser-agent: *\nDisallow: /y", True),
        ("\ufeffuser-agent:*\rDISALLOW :\t/x # why\r", False),
        ("User agent: *\nDissallow /x", False),
        ("<html><p>Not found</p>", True),
    ],
)
def test_which_group_holds(text, is_allowed):
    assert allows(text) == is_allowed


@pytest.mark.parametrize(
    ("lines", "forbidden", "allowed"),
    [
        ("Disallow: /a\nAllow: /a/b", "/a/c", "/a/b/c"),
        ("Allow: /a\nDisallow: /a\nDisallow: /ab", "/ab", "/a"),
        ("Disallow: /A", "/A", "/a"),
        ("Disallow: /\nAllow: /$", "/?q", "/#top"),
        ("Disallow: /", "/robots.txt2", "/robots.txt"),
        ("Disallow: /*.php$", "/a.php.php", "/a.php?x"),
        ("Disallow: /*?", "/a?", "/a%3F"),
        ("Disallow: /ü", "/%c3%bc", "/u"),
        ("Disallow: /%7ea b", "/~a%20b", "/~a"),
        ("Disallow: /a%2fb", "/a%2Fb", "/a/b"),
        ("Disallow: /a%2A", "/a*", "/ab"),
        ("Disallow: /a$b", "/a$b", "/a"),
        ("Disallow: /검색\nAllow: /*?page=", "/%EA%B2%80%EC%83%89?page=2", "/a?page=2"),
        ("Disallow: /%EA%B2%80\nAllow: /*?page=", "/%EA%B2%80?page=2", "/a?page=2"),
    ],
)
def test_the_longest_match_decides(lines, forbidden, allowed):
    assert not allows(f"User-agent: *\n{lines}", forbidden)
    assert allows(f"User-agent: *\n{lines}", allowed)


@pytest.mark.parametrize(
    ("lines", "forbidden", "allowed"),
    [
        ("Disallow: /\nAllow: /index.html", "/a", "/"),
        ("Disallow: /\nAllow: /a/index.htm", "/a/?q", "/a/"),
        ("Disallow: /index.html", "/index.html", "/"),
        ("Disallow: /*%2c", "/a%2Cb", "/a,b"),
        ("Disallow: /*,", "/a,b", "/a%2Cb"),
        ("Disallow: /%7Ea", "/%7Ea", "/~a"),
        ("Disallow: /a$b", "/a$b", "/a%24b"),
        ("Disallow: /검색\nAllow: /*?page=", "/%EA%B2%80%EC%83%89?page=2", "/a?page=2"),
    ],
)
def test_googlebot_is_judged_as_google_s_parser_does(lines, forbidden, allowed):
    found = RobotsFile(f"User-agent: *\n{lines}".encode()).rules_for_googlebot()
    assert not found.allows(f"http://site.test{forbidden}")
    assert found.allows(f"http://site.test{allowed}")


def test_any_robot_is_judged_by_name_or_by_its_header():
    text = "User-agent: Googlebot\nDisallow: /x*\nUser-agent: mozilla\nUser-agent: bot\nAllow: /"
    for agent in ("Googlebot", POSING):
        assert rules(text, agent).rule_against("http://site.test/xy") == "Disallow: /x*"
    assert allows(text, agent="Googlebot-Image")


def test_crawl_delay_and_sitemaps():
    text = "User-agent: a\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: .5s\nsitemap: /s.xml # new"
    assert [rules(text, agent).crawl_delay for agent in "ab"] == [9, 0.5]
    assert rules("User-agent: *\nCrawl-delay: nan").crawl_delay == 0
    assert RobotsFile(text.encode()).sitemaps == ["/s.xml"]


def test_a_line_that_the_limit_cuts_is_dropped():
    start = b"User-agent: *\nDisallow: /a\n#".ljust(MAX_ROBOTS_BYTES - len(b"\nDisallow: /"))
    text = start + b"\nDisallow: /private\n"
    assert (allows(text, "/a"), allows(text, "/private")) == (False, True)


def test_wildcards_match_as_a_regular_expression_would():
    chance = random.Random(1)
    for _ in range(2000):
        pattern = "/" + "".join(chance.choices("ab*", k=chance.randrange(6)))
        end, path = chance.choice(["", "$"]), "/" + "".join(chance.choices("ab", k=5))
        is_match = bool(re.match(pattern.replace("*", ".*") + end, path))
        assert allows(f"User-agent: *\nDisallow: {pattern}{end}", path) != is_match
