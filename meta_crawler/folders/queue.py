"""The pages of a folder that are left to read, and the redirects on the way to them."""

from collections import deque

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.errors import PageError
from meta_crawler.net.static_host import Answer
from meta_crawler.net.urls import page_key


class FolderQueue:
    """Breadth first. Each visit waits with its answer, or with why it has none."""

    def __init__(self, limit: int | None) -> None:
        self._room = float("inf") if limit is None else limit
        self._met: set[str] = set()
        self._waiting: deque[tuple[Visit, Answer | PageError]] = deque()

    def has_met(self, url: str) -> bool:
        return page_key(url) in self._met

    def meet(self, url: str) -> bool:
        """Whether the page is new."""
        is_new = (key := page_key(url)) not in self._met
        self._met.add(key)
        return is_new

    def add(self, visit: Visit, answer: Answer | PageError) -> None:
        self._waiting.append((visit, answer))

    def take(self) -> tuple[Visit, Answer | PageError] | None:
        """The next visit, which takes one record of the limit."""
        if self.is_full() or not self._waiting:
            return None
        self._room -= 1
        return self._waiting.popleft()

    def give_back(self) -> None:
        """A visit that was taken gives no record after all."""
        self._room += 1

    def is_full(self) -> bool:
        return self._room <= 0
