"""What `watch` mails, night after night, for a blog that differs on every request."""

import itertools
import random
import secrets
from collections import Counter
from datetime import UTC, datetime

import duckdb
import pytest

from meta_crawler import diff, errors, watch
from tests.support import commands
from tests.support.in_process import run_alone
from tests.support.site import Reply, page, redirect

TAGS = "--meta-types", "csrf-token"
POSTS = [f"post-{letter}" for letter in "abcdefghijklmnop"]


def prose(seed, paragraphs=4):
    chance = random.Random(seed)
    words = ["".join(chance.choices("aeioubdgklmn", k=6)) for _ in range(40 * paragraphs)]
    return [" ".join(words[start : start + 40]) for start in range(0, len(words), 40)]


class Blog:
    """Its posts link to others at random. `answers` overrides what a path gives."""

    def __init__(self, serve):
        self.posts = {name: prose(name) for name in POSTS}
        self.folder, self.brand, self.headers, self.answers = "/2027/", "The Bog Almanac", {}, {}
        self.unlinked = set()
        # Chance goes by each path's own count, so the order of the requests does not matter.
        self._visits, self._turns = Counter(), itertools.cycle(POSTS[:7])
        self.site = serve({"*": self.answer})
        self.origin = self.site.origin

    def answer(self, asked):
        path = asked.path.partition("?")[0]
        self._visits[path] += 1
        if path in self.answers:
            return self.answers[path]
        listed = [name for name in self.posts if name not in self.unlinked]
        if path == "/random":
            return redirect(self.folder + next(self._turns))
        if path.endswith("/feed"):
            return Reply("<rss/>", type="application/rss+xml")
        if path == "/changes":
            return self.html("Recent changes", "<meta name=robots content=noindex>")
        if path == "/":
            return self.html("The front page", self.links(listed[-3:]) + "<a href=/all>All</a>")
        if path == "/all":
            return self.html("All that we wrote", self.links(listed))
        if (name := path.removeprefix(self.folder)) in self.posts:
            text = "".join(f"<p>{paragraph}</p>" for paragraph in self.posts[name])
            related = self.links(random.Random(f"{path} {self._visits[path]}").sample(listed, 3))
            return self.html(f"Our notes on {name}", f"{text}{related}", path)
        return None

    def links(self, names):
        items = (f'<li><a href="{self.folder}{name}">Notes on {name}</a>' for name in names)
        return f"<ul>{''.join(items)}</ul>"

    def html(self, title, main, path=None):
        tick, now = 1_800_000_000 + self._visits["/robots.txt"], datetime.now(UTC).isoformat()
        canonical = f'<link rel=canonical href="{self.origin}{path}">' if path else ""
        html = f"""<!doctype html><html lang=en><title>{title} | {self.brand}</title>
            <link rel=alternate type=application/rss+xml href="{self.origin}{path or ""}/feed">
            {canonical}<meta name=csrf-token content={secrets.token_hex(8)}>
            <meta property=og:updated_time content="{now}">
            <meta property=og:image content="{self.origin}/card.png?v={secrets.token_hex(4)}">
            <link rel=stylesheet href="/lost.css?ver={tick}">
            <nav><a href=/random>Random</a> <a href="/changes?from={tick}">New</a></nav>
            <main><h1>{title}</h1>{main}<p>Made at {now}</p></main>"""
        return Reply(html, headers=self.headers)


@pytest.fixture
def blog(serve, tmp_path):
    """After its first night."""
    blog = Blog(serve)
    blog.file = tmp_path / "site.duckdb"

    def night(*flags):
        blog.site.log.clear()
        command = *commands.META_CRAWLER, "watch", blog.site.url, "-o", blog.file
        done = commands.run(*command, "--depth-max", "2", *TAGS, *flags)
        assert (done.status, done.err) == (int(bool(done.out)), "")
        return done.out.replace(blog.origin, "").replace(blog.origin[7:], "SITE").splitlines()

    blog.night = night
    assert night() == []
    return blog


def headings(mail):
    return [line for line in mail if not line.startswith("  ")]


def test_a_mail_has_what_someone_changed_and_no_more(blog, tmp_path):
    blog.posts["post-q"] = prose("q")
    blog.unlinked.add("post-k")
    feed = tmp_path / "feed.json"
    assert blog.night("-o", feed) == [
        "notice: New (1 page): /2027/post-q [SITE, and 1 more change]",
        "notice: No longer linked, but still there (1 page): /2027/post-k",
    ]
    assert "post-k" not in {record["url"][-6:] for record in commands.records_in(feed)}

    blog.posts["post-r"] = prose("r")
    blog.posts["post-a"][1] += " And one sentence more."
    blog.posts["post-b"] = prose("filler")
    blog.posts["post-d"] = []
    mail = blog.night("--severity", "warning")
    assert [line.split("  ")[0] or line.split()[0] for line in mail] == [
        "error: The text is gone (1 page) [SITE, and 1 more change]",
        "/2027/post-d",
        "warning: Most of the text is replaced or lost (1 page)",
        "/2027/post-b",
    ]
    with diff(blog.file) as changes:
        texts = [change["url"][-1] for change in changes.changed if change["field"] == "text"]
    assert texts == ["a", "b", "d"]

    blog.brand = "The Fen Almanac"
    blog.answers["/2027/post-c"] = Reply(status=500)
    del blog.posts["post-k"]
    mail = blog.night()
    assert headings(mail)[:2] == [
        "error: Gone: HTTP 404 (1 page) [SITE, and 2 more changes]",
        "error: Down: HTTP 500 (1 page)",
    ]
    assert headings(mail)[2].startswith("notice: <title> changed: “Bog” → “Fen” (")
    assert ["\n".join(mail).count(name) for name in ("post-k", "post-c", "post-r")] == [1, 1, 0]

    blog.answers.clear()
    assert blog.night() == [
        "notice: <title> changed (1 page): /2027/post-c  “Our notes on post-c | The Bog Almanac”"
        " → “Our notes on post-c | The Fen Almanac” [SITE, and 1 more change]",
        "fixed: Works again (1 page): /2027/post-c  was HTTP 500",
    ]


def test_a_site_that_is_hidden_is_one_cause_and_fixes_nothing(blog):
    blog.headers = {"X-Robots-Tag": "noindex"}
    by_hand = commands.run(*commands.META_CRAWLER, "crawl", blog.site.url, "-o", blog.file, *TAGS)
    assert by_hand.status == 0
    assert run_alone("diff", blog.file).status == 1
    mail = blog.night()
    assert mail[:2] + mail[3:] == [
        "error: The whole site is hidden from search engines: noindex (18 pages) [SITE]",
        "  /  by the header X-Robots-Tag",
    ], "\n".join(mail)
    blog.headers = {}
    [line] = blog.night()
    assert line.startswith("fixed: The whole site can be indexed again (18 pages)")


def test_pages_are_followed_to_where_they_moved_or_known_to_be_gone(blog):
    blog.folder = "/notes/"
    blog.answers = {f"/2027/{name}": redirect(f"/notes/{name}", 301) for name in POSTS} | {
        "/2027/post-a": None,
        "/2027/post-b": redirect("/", 301),
        "/2027/post-c": redirect("/notes/post-c", 302),
        "/2027/post-d": redirect("/2027/hop", 301),
        "/2027/hop": redirect("/notes/post-d", 301),
        "/notes/post-e": blog.html("Our notes on post-e", "<meta name=robots content=noindex>"),
    }
    mail = blog.night()
    assert mail[0].startswith("warning: Moved (11 pages)")
    assert mail[0].endswith(" errors]")
    for line in (
        "  /2027/post-a  is now at /notes/post-a",
        "  /2027/post-b  to the home page",
        "  /2027/post-c  to /notes/post-c, by a temporary redirect (HTTP 302)",
        "  /2027/post-d  to /notes/post-d, by a chain of 2 redirects",
        "  /2027/post-e  to /notes/post-e, which cannot be indexed: noindex",
    ):
        assert line in mail
    with diff(blog.file) as changes:
        to = f"{blog.origin}/notes/post-f"
        assert {"url": f"{blog.origin}/2027/post-f", "to": to, "status": 301} in changes.moved
        assert [page["url"][-6:] for page in changes.added] == ["post-a", "post-b"]
        assert {change["url"][-6:] for change in changes.changed} == {"post-e"}

    blog.folder = "/"
    blog.answers = {f"/notes/{name}": redirect("/", 301) for name in POSTS[8:]}
    assert headings(blog.night("--severity", "warning")) == [
        "error: Gone: all redirect to the home page (8 pages) [SITE, and 1 more change]",
        "error: Gone: HTTP 404, moved without a redirect (7 pages)",
    ]


def test_a_change_is_told_until_it_is_handled_and_keep_forgets_no_state(blog):
    with duckdb.connect(blog.file) as db:
        db.execute("CREATE TABLE mine AS SELECT 'a note' AS note")
    blog.answers["/2027/post-h"] = None
    options = {"output": blog.file, "meta_types": "csrf-token"}
    with pytest.raises(ConnectionError), watch(blog.site.url, **options):
        raise ConnectionError
    with watch(blog.site.url, **options, severity="error") as changes:
        assert [(cause["title"], cause["pages"]) for cause in changes.causes] == [
            ("Gone: HTTP 404", 1)
        ]
    with diff(blog.file, since="2000-01-01") as changes:
        assert changes.gone == [{"url": f"{blog.origin}/2027/post-h", "status": 404}]
        assert changes.sql("SELECT count(*) > 9 FROM findings WHERE rule = 'favicon-missing'") == [
            (True,)
        ]
    assert run_alone("diff", blog.file, "--since", "2999-01-01") == (0, "", "")

    before = blog.file.stat().st_size
    assert blog.night("--keep", "1", "--limit", "2") == []
    assert blog.file.stat().st_size < before
    with duckdb.connect(blog.file, read_only=True) as db:
        counts = (
            "SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM crawls), note FROM mine"
        )
        assert db.sql(counts).fetchall() == [(2, 1, "a note")]
    blog.answers["/2027/post-g"] = None
    assert headings(blog.night("--keep", "1")) == ["error: Gone: HTTP 404 (1 page) [SITE]"]


def test_a_page_is_the_same_with_and_without_the_time_in_its_url(serve, tmp_path):
    site = serve({"*": lambda asked: page(title=f"What is new at {asked.path}")})
    for query in "", "?from=1800000000", "":
        site.pages["/"] = page(f"/changes{query}")
        done = commands.run(*commands.META_CRAWLER, "watch", site.url, cwd=tmp_path)
        assert (done.status, done.out, done.err) == (0, "", "")
        assert f"/changes{query}" in [asked.path for asked in site.log]
        site.log.clear()


def test_staging_may_link_to_production_and_have_no_sitemap(serve, tmp_path):
    live, staging = serve({}), serve({}, host="127.0.0.2")
    for site in (live, staging):
        site.pages |= {
            "/": page(f"{live.origin}/old", "/new", title="The front page"),
            "/old": redirect("/new", 301),
            "/new": page("/", title="The new page"),
            "/landing": page("/", title="The landing page"),
        }
    listed = (f"<url><loc>{live.origin}{path}</loc></url>" for path in ("/", "/new", "/landing"))
    xml = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(listed)}</urlset>'
    live.pages["/sitemap.xml"] = Reply(xml, type="text/xml")
    files = tmp_path / "staging.duckdb", tmp_path / "live.duckdb"
    for site, file in zip((staging, live), files, strict=True):
        assert commands.run(*commands.META_CRAWLER, "crawl", site.url, "-O", file).status == 0
    assert "/landing" in [asked.path for asked in live.log]
    assert run_alone("diff", *files) == (0, "", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"overwrite_output": "site.duckdb"}, "name them with -o"),
        ({"keep": 0}, "1 or more"),
        ({"severity": "grave"}, "error or warning or info"),
        ({"redis": "redis://127.0.0.1:1"}, "cannot use --redis"),
        ({"disable": "nothing"}, "no rule"),
    ],
)
def test_a_bad_option_stops_it_before_the_crawl(serve, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    site = serve({})
    with pytest.raises(errors.MetaCrawlerError, match=message):
        watch(site.url, **options)
    assert site.log == []
