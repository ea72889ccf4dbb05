"""All that the crawl's components note on a request. It is one object, under one key of meta."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scrapy import Request

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.host_pace import Permit, Refusals
from meta_crawler.errors import RobotsError
from meta_crawler.extract.document import Document
from meta_crawler.net import responses
from meta_crawler.net.messages import StopWhen
from meta_crawler.records.types import Rendered

if TYPE_CHECKING:
    from meta_crawler.crawling.page_store import Answer, Key

FETCH = "meta_crawler"
# What a CrawlSpider's rule puts in meta. The visit keeps them while it waits in the queue.
RULE_KEYS = ("rule", "rule_name", "link_text")


@dataclass(slots=True)
class Fetch:
    """The notes on a request. Another try shares them, and a redirect has those of `moved`."""

    visit: Visit
    # Whether the visit is under way, so that its request is not queued again.
    is_taken: bool = False
    # It says when enough of an answer has been read.
    stop_when: StopWhen | None = responses.is_no_page
    # Of a start URL on its way through another site: its last visit here, the status, the target.
    left_site: tuple[Visit, int, str] | None = None

    document: Document | None = None
    # Of a request to render: the page as it came, without scripts.
    to_render: Document | None = None
    rendered: Rendered | None = None
    # For what a rendered page loads. Without them, the request is checked and not sent.
    browser_headers: Mapping[str, str] | None = None

    # Whether the address must be public, and whether a name that only a proxy knows counts as so.
    public_only: bool = True
    trusts_name: bool = False
    # Whether the proxy is the environment's choice for this URL, and not the user's.
    has_usual_proxy: bool = False
    # Whether a start URL is passing a sign-on service, and why it may not end there.
    is_signing_on: bool = False
    may_not_stay: RobotsError | None = None

    crawl_delay: float = 0
    permit: Permit | None = None
    refusals: Refusals | None = None
    # Whether it is being tried once more after a check for an outage.
    is_last_try: bool = False

    # With `state`: where the answer is stored, the one there, and whether a 304 would not do.
    state_key: "Key | None" = None
    stored_answer: "Answer | None" = None
    wants_whole: bool = False

    def moved(self, visit: Visit) -> "Fetch":
        """The fetch for the next URL. All but these few notes were of the last one alone."""
        return Fetch(visit, self.is_taken, self.stop_when, self.left_site)

    def request(self, meta: Mapping[str, Any] | None = None, **details: Any) -> Request:
        """A request for the URL as it was linked. `meta` is for Scrapy's own keys."""
        meta = {**(meta or {}), FETCH: self, "verbatim_url": True}
        return Request(self.visit.url, meta=meta, **details)


def fetch_of(request: Request) -> Fetch:
    """The notes on a request. Each has them once it is past the first downloader middleware."""
    fetch: Fetch = request.meta[FETCH]
    return fetch


def visit_of(request: Request) -> Visit:
    return fetch_of(request).visit
