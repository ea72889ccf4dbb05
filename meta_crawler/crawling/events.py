"""What this project's components tell one another. Scrapy's signals are slow for every page."""

from collections.abc import Callable
from typing import Generic, ParamSpec

from meta_crawler.crawling.discovery.sitemap_files import Listed
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError
from meta_crawler.items import MetaItem

P = ParamSpec("P")


class Event(Generic[P]):
    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def listen(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def __call__(self, *details: P.args, **named: P.kwargs) -> None:
        for listener in self._listeners:
            listener(*details, **named)


class Events:
    def __init__(self) -> None:
        # A page's record has reached the feeds. This is the item as the spider made it, whatever
        # the pipelines then returned in its place.
        self.page_recorded: Event[[MetaItem]] = Event()
        # An answer leads on, whether or not the crawl will follow: with the target, and the status,
        # which is 200 for a refresh or a script.
        self.redirect_met: Event[[Visit, str, int]] = Event()
        # With every page that it lists, on any host, and its error. The visit has no `referrer`
        # if the sitemap's URL was a guess.
        self.sitemap_read: Event[[Visit, Listed, PageError | None]] = Event()
        # A URL is not requested, with the visit that met it and the reason.
        self.action_refused: Event[[Visit, str, str]] = Event()
        # One more file, asset or link, for a site file.
        self.url_checked: Event[[]] = Event()
