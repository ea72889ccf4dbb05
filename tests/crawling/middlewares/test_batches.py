"""Pages wait for one another only for a moment."""

import threading

from tests.support.commands import META_CRAWLER, finish, start, wait_until
from tests.support.site import page
from tests.support.traps import real


def test_no_page_is_held_for_a_slow_neighbour(serve, tmp_path):
    may_answer, out = threading.Event(), tmp_path / "out.jsonl"
    site = serve({"/": page("/slow", "/quick"), "/quick": real("quick")})
    site.pages["/slow"] = lambda _: may_answer.wait() and page()
    crawl = start([*META_CRAWLER, "crawl", site.url, "-o", out, "-s", "DOWNLOAD_TIMEOUT=100"])
    try:
        wait_until(lambda: out.exists() and out.read_text().count("\n") == 2)
    finally:
        may_answer.set()
        ended = finish(crawl, out)
    assert [(it["url"], it["error"]) for it in ended.records[1:]] == [
        (f"{site.url}quick", None),
        (f"{site.url}slow", None),
    ]
