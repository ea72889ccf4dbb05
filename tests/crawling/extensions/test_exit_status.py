import socket
import ssl

import pytest
import trustme

from tests.support.commands import records_in
from tests.support.site import HANG_UP, Reply, page, text

MAINTENANCE = Reply(status=503, headers={"Retry-After": "0.2"})
EARLIER = '["the earlier file"]'


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({}, "HTTP 404"),
        ({"/": Reply(status=500)}, "HTTP 500"),
        ({"/": Reply(status=429, headers={"Retry-After": "86400"})}, "HTTP 429"),
        ({"/": text("words")}, "not HTML (text/plain)"),
        ({"*": HANG_UP}, "closed the connection without an answer"),
        ({"/robots.txt": text("User-agent: *\nDisallow: /")}, "forbidden by robots.txt"),
        ({"/robots.txt": Reply(status=500), "/": page()}, "robots.txt answers HTTP 500"),
    ],
)
def test_an_unreadable_start_url_fails_and_keeps_the_file(serve, scrapy_crawl, out, pages, cause):
    out.write_text(EARLIER)
    site = serve(pages)
    run = scrapy_crawl(site.url)
    assert cause in run.error
    assert site.url in run.error
    assert (run.status, run.err.count("\n"), out.read_text()) == (1, 1, EARLIER)
    assert list(out.parent.iterdir()) == [out]


def test_a_refused_connection(scrapy_crawl):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "refused" in scrapy_crawl(f"http://127.0.0.1:{unused.getsockname()[1]}/").error


def test_a_name_that_does_not_resolve(scrapy_crawl):
    # A label this long fails before any name server is asked.
    assert "DNS" in scrapy_crawl(f"http://{'a' * 64}.invalid/").error


def test_certificates_are_verified(serve, scrapy_crawl):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    site = serve({"/": page()}, tls=tls)
    assert "certificate not trusted" in scrapy_crawl(site.url).error
    with authority.cert_pem.tempfile() as trusted:
        assert scrapy_crawl(site.url, env={"SSL_CERT_FILE": trusted}).paths == ["/"]


def test_one_readable_start_url_is_enough(serve, scrapy_crawl):
    site = serve({"/a": page()})
    assert scrapy_crawl([f"{site.url}a", f"{site.url}b"]).status == 0
    assert "HTTP 404" in scrapy_crawl([f"{site.url}b", f"{site.url}c"]).error


def failing_from(request_number, failure, seconds=1000):
    """A site of 60 pages that answers with `failure` for a time."""
    requests = []

    def answer(asked):
        requests.append(asked.at)
        if len(requests) >= request_number and asked.at < requests[request_number - 1] + seconds:
            return failure
        return page(*(f"/{n}" for n in range(59)))

    return {"/robots.txt": None, "*": answer}


@pytest.mark.parametrize("failure", [HANG_UP, Reply(status=500), Reply(status=503), MAINTENANCE])
def test_a_site_that_goes_down_midway(serve, scrapy_crawl, out, failure):
    out.write_text(EARLIER)
    run = scrapy_crawl(serve(failing_from(20, failure)).url)
    assert "went down midway" in run.error
    assert out.read_text() == EARLIER
    (partial,) = out.parent.glob("out.partial-*.json")
    assert str(partial) in run.err
    assert sum(not record["error"] for record in records_in(partial)) == 19


def test_a_site_that_restarts_is_crawled_whole(serve, scrapy_crawl):
    run = scrapy_crawl(serve(failing_from(20, HANG_UP, seconds=1.5)).url)
    assert [record["error"] for record in run.records] == [None] * 60


def test_many_broken_pages_are_not_an_outage(serve, scrapy_crawl):
    broken = {f"/{n}": [HANG_UP, Reply(status=500), Reply(status=503)][n % 3] for n in range(30)}
    run = scrapy_crawl(serve({"/": page(*broken), **broken}).url)
    assert (run.status, len(run.records)) == (0, 31)


def test_hostile_answers_cost_one_page_each(serve, scrapy_crawl, hostile_pages):
    site = serve({"/": page(*hostile_pages, "/ok"), **hostile_pages, "/ok": page()})
    run = scrapy_crawl(site.url, "-s", "DOWNLOAD_TIMEOUT=3")
    assert {path: run.record(path)["error"] for path in run.paths} == {
        "/": None,
        "/ok": None,
        "/drip": "timed out after 3 s",
        "/huge": "the response is larger than 10 MiB",
        "/bomb": "the response is larger than 10 MiB",
        "/tangle": "the page is too complex: it has more than 250,000 tags",
    }
    assert run.status == 0
    assert [site.asked.count(path) for path in ("/drip", "/huge", "/bomb")] == [1, 1, 1]
