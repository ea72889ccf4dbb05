"""Queue each page's links in the order in which the pages were taken, however they answer.

So two crawls of one site go the same way, and a trap is cut at the same place in both. Downloads
and records wait for nothing.
"""

from collections import deque
from dataclasses import dataclass, field

from meta_crawler.crawling.discovery.novelty import PageContent
from meta_crawler.crawling.discovery.traps import TrapGuard
from meta_crawler.crawling.frontier.local import Frontier
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.net.urls import page_key
from meta_crawler.terminal.messages import counted

# Past about this many bytes of waiting pages, a slow page loses its place.
_MOST_WAITING = 30 * 2**20
_BYTES_A_LINK = 300


@dataclass(slots=True, eq=False)
class _Turn:
    page: Visit
    site: str
    content: PageContent | None = None
    links: list[Visit] = field(default_factory=list)
    size: int = 0
    is_settled: bool = False
    is_in_line: bool = False
    # The turn of the page to which this one redirects.
    target: "_Turn | None" = None


class FoundLinks:
    """`seen` holds the key of each page that the crawl has met, and gains those queued here."""

    def __init__(self, frontier: Frontier, seen: set[str]) -> None:
        self._frontier = frontier
        self._seen = seen
        self._lines: dict[str, deque[_Turn]] = {}
        self._by_identity: dict[str, _Turn] = {}
        self._by_url: dict[str, _Turn] = {}
        self._guards: dict[str, TrapGuard] = {}
        self._waiting = 0

    def expect(self, page: Visit) -> None:
        turn = self._by_identity[page.identity] = _Turn(page, page.home)
        # A shared frontier must have a page's links before it hears that the page is done.
        if not self._frontier.is_shared:
            turn.is_in_line = True
            self._lines.setdefault(turn.site, deque()).append(turn)

    def open(self, page: Visit, content: PageContent | None) -> None:
        """The page's links are about to be added. With `content`, the trap guard judges it."""
        if (turn := self._by_identity.get(page.identity)) and not turn.is_settled:
            turn.page, turn.content = page, content
            self._by_url[page.url] = turn

    def add(self, link: Visit) -> None:
        if turn := self._by_url.get(link.referrer or ""):
            turn.links.append(link)
        else:
            self._queue(link)

    def give_way(self, identity: str, holder: str) -> None:
        """Whichever of two visits wins a page, its links go at the earlier one's turn."""
        if turn := self._by_identity.get(identity):
            turn.target = self._by_identity.get(holder)

    def settle(self, identity: str) -> None:
        turn = self._by_identity[identity]
        if self._by_url.get(turn.page.url) is turn:
            del self._by_url[turn.page.url]
        turn.is_settled = True
        turn.size = _BYTES_A_LINK * (len(turn.links) + 1)
        turn.size += len(turn.content.text) if turn.content else 0
        self._waiting += turn.size
        if not turn.is_in_line:
            self._finish(turn)
        if turn.site in self._lines:
            self._advance(turn.site)

    def report_cuts(self, outcome: Outcome) -> None:
        for guard in self._guards.values():
            if urls := [url for url in guard.held() if page_key(url) not in self._seen]:
                outcome.count("cut_by_trap_guard", len(urls))
                left = f"{counted(len(urls), 'link')} from pages with nothing new"
                left += f", such as {urls[0][:200]}"
                outcome.remark(f"Cut a trap: left {left} (trap_guard=false follows them).")
                if numbered := next(filter(guard.may_be_real, urls), None):
                    outcome.warn(
                        f"stopped at {numbered[:200]}, as the pages before it differ only in their "
                        "number: if they are real, pass trap_guard=false; if not, blacklist them"
                    )
                elif self._frontier.is_shared:
                    outcome.warn(f"workers cut a trap at another place each time: it has {left}")

    def _advance(self, site: str) -> None:
        line = self._lines[site]
        while line:
            first = line[0]
            target = first.target or first
            if not (first.is_settled and target.is_settled) and self._waiting <= _MOST_WAITING:
                return
            line.popleft().is_in_line = False
            for each in (first, target):
                if each.is_settled:
                    self._finish(each)
        del self._lines[site]

    def _finish(self, turn: _Turn) -> None:
        self._by_identity.pop(turn.page.identity, None)
        self._waiting -= turn.size
        content, links = turn.content, turn.links
        turn.content, turn.links, turn.size = None, [], 0
        # Whether a link was still new when its page answered is chance, so it may decide nothing.
        links = [link for link in links if page_key(link.url) not in self._seen]
        if content and (links or turn.page.trail):
            if (site := turn.page.home) not in self._guards:
                self._guards[site] = TrapGuard(self._queue, self._frontier.workers)
            self._guards[site].follow(turn.page, content, links)
        else:
            for link in links:
                self._queue(link)

    def _queue(self, link: Visit) -> bool:
        if is_new := (key := page_key(link.url)) not in self._seen:
            self._seen.add(key)
            self._frontier.add(link)
        return is_new
