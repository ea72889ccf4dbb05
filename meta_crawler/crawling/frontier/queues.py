"""The queue of visits that wait, which also knows which visit reads which page."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque

from meta_crawler.crawling.frontier.visits import Visit


class VisitQueue(ABC):
    """Gives out visits breadth first, and never more than could fill `limit`."""

    is_shared = False

    def __init__(self) -> None:
        # By key, each page that this process has met. A local queue keeps its claims here too: the
        # identity of the visit that holds the page, or "" for the page's own visit.
        self.met: dict[str, str | None] = {}

    @abstractmethod
    def add(self, visit: Visit) -> None:
        """Queue a page that this process has not queued before."""

    @abstractmethod
    def take(self) -> Visit | None:
        """The next visit, having claimed its page; None if there is none for now."""

    @abstractmethod
    def finish(self, visit: Visit, recorded: bool) -> None:
        """End a visit that was taken. Its record, if it has one, has been written."""

    @abstractmethod
    def claim(self, key: str, identity: str) -> str:
        """Claim a page for a visit, and return the identity of the visit that holds it."""

    @abstractmethod
    def defer(self, identity: str, holder: str) -> bool:
        """Note that a visit leaves its page to another. False if that leads back to itself."""

    @abstractmethod
    def waiting(self) -> int:
        """How many more visits may yet be taken, as far as is known."""

    @abstractmethod
    def is_full(self) -> bool:
        """Whether `limit` records have been written."""

    def has_more_like(self, visit: Visit) -> bool:
        """Whether visits wait: with `depth` set, visits that are no deeper than this one."""
        return self.waiting() > 0

    def workers(self) -> int:
        return 1

    def read_elsewhere(self, origin: str) -> Visit | None:
        """A page that another worker has read at this origin."""
        return None


class LocalQueue(VisitQueue):
    def __init__(self, limit: int | None, depth: int | None) -> None:
        super().__init__()
        self._room = limit
        self._depth = depth
        self._levels: defaultdict[int, deque[Visit]] = defaultdict(deque)
        self._under_way: Counter[int] = Counter()
        self._deferred_to: dict[str, str] = {}

    def add(self, visit: Visit) -> None:
        self._levels[self._level(visit)].append(visit)

    def _level(self, visit: Visit) -> int:
        """The line in which a visit waits. Without `depth`, all but the start URLs share one."""
        return min(visit.depth, 1) if self._depth is None else visit.depth

    def has_more_like(self, visit: Visit) -> bool:
        return bool(self._levels) and (self._depth is None or min(self._levels) <= visit.depth)

    def take(self) -> Visit | None:
        if self._room is not None and self._under_way.total() >= self._room:
            return None
        while self._levels and not self._must_wait(level := min(self._levels)):
            visit = self._levels[level].popleft()
            if not self._levels[level]:
                del self._levels[level]
            key = visit.identity
            if self.claim(key, key) == key:
                self._under_way[visit.depth] += 1
                return visit
        return None

    def _must_wait(self, depth: int) -> bool:
        """Whether a level waits for the one above, so that each page has its least depth."""
        return self._depth is not None and depth - 1 in self._under_way

    def finish(self, visit: Visit, recorded: bool) -> None:
        self._under_way[visit.depth] -= 1
        if not self._under_way[visit.depth]:
            del self._under_way[visit.depth]
        if recorded and self._room is not None:
            self._room -= 1

    def claim(self, key: str, identity: str) -> str:
        if (holder := self.met.get(key)) is None:
            holder = self.met[key] = "" if identity == key else identity
        return holder or key

    def defer(self, identity: str, holder: str) -> bool:
        last = holder
        while last in self._deferred_to:
            last = self._deferred_to[last]
        if last != identity:
            self._deferred_to[identity] = last
        return last != identity

    def waiting(self) -> int:
        queued = sum(map(len, self._levels.values()))
        return queued if self._room is None else min(queued, self._room)

    def is_full(self) -> bool:
        return self._room == 0
