"""Release each page's links in the order in which the pages were taken, however they answer.

So two crawls of one site go the same way, and a trap is cut at the same place in both. Downloads
and records wait for nothing.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.crawling.frontier.visits import Visit

# Past about this many bytes of waiting pages, a slow page loses its place.
_MOST_WAITING = 30 * 2**20
_BYTES_A_LINK = 300


@dataclass(slots=True, eq=False)
class TakenPage:
    """A page, from when it is taken until its links are released."""

    visit: Visit
    # The site in whose line it waits.
    line: str | None
    content: PageContent | None = None
    links: list[Visit] = field(default_factory=list)
    # About how many bytes it holds while it waits. It is 0 until the visit is finished.
    size: int = 0
    # The page to which this one redirects. Its links go at whichever of the two places is earlier.
    target: "TakenPage | None" = None


class LinkOrder:
    """Calls `release` once for each page that is finished, in a repeatable order."""

    def __init__(self, release: Callable[[TakenPage], None]) -> None:
        self._release = release
        self._lines: dict[str, deque[TakenPage]] = {}
        # By identity, the pages that have not been released.
        self.pages: dict[str, TakenPage] = {}
        self._waiting = 0

    def expect(self, visit: Visit, *, in_line: bool) -> None:
        page = self.pages[visit.identity] = TakenPage(visit, visit.home if in_line else None)
        if page.line:
            self._lines.setdefault(page.line, deque()).append(page)

    def finish(self, page: TakenPage) -> None:
        page.size = _BYTES_A_LINK * (len(page.links) + 1)
        page.size += len(page.content.text) if page.content else 0
        self._waiting += page.size
        if page.line:
            self._advance(page.line)
        else:
            self._let_go(page)

    def _advance(self, site: str) -> None:
        line = self._lines[site]
        while line:
            first = line[0]
            target = first.target or first
            if not (first.size and target.size) and self._waiting <= _MOST_WAITING:
                return
            line.popleft().line = None
            self._let_go(first)
            self._let_go(target)
        del self._lines[site]

    def _let_go(self, page: TakenPage) -> None:
        if page.size and self.pages.get(identity := page.visit.identity) is page:
            del self.pages[identity]
            self._waiting -= page.size
            self._release(page)
            page.content, page.links = None, []
