"""Cut short the URL spaces that never end, by what their pages give.

A link from a page with new content is always followed. A link from any other page is on trial: it
is followed while the site has trials left, or URLs of its shape have earned some by leading to new
content. Otherwise it is held, in case they do so later.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from meta_crawler.crawling.discovery.novelty import HEX_TOKEN, Novelty, PageContent, own_number
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.urls import page_key

_SITE_TRIALS = 800
# For a shape that is linked from outside any trap, so that one trap cannot starve its neighbours.
_FIRST_TRIALS = 30
# Shapes that differ in one part, such as each room's calendar, are one trap with many ways in.
_WAYS_IN, _TRIALS_FOR_ANOTHER_WAY = 3, 2
_TRIALS_FOR_A_FIND, _MOST_TRIALS = 200, 700
# Strangers have a folder or parameter that no trap has: the real pages that traps link to.
_STRANGER_TRIALS, _STRANGER_TRIALS_FOR_A_FIND = 150, 10
_TRIALS_FOR_A_PART = 2
_LARGE_CATALOGUE = 100
_LONGEST_TRAIL = 4
_MOST_HELD = 50_000

_VARYING = re.compile(rf"{HEX_TOKEN.pattern}|-?\d+")
_VALUE = re.compile(r"=[^&]*")
_PART = re.compile(r"[^/?&]+")


@dataclass(slots=True)
class _Allowance:
    trials: int = 0
    held: dict[str, Visit] = field(default_factory=dict)


class TrapGuard:
    """Guards one site. `queue` takes a link that is to be followed, and says if it was new.

    Its choices depend only on the order in which it is shown pages.
    """

    def __init__(self, queue: Callable[[Visit], bool], workers: Callable[[], int]) -> None:
        self._queue = queue
        self._workers = workers
        self._novelty = Novelty()
        self._site_trials = _SITE_TRIALS
        self._by_shape: dict[str, _Allowance] = {}
        self._strangers = _Allowance(_STRANGER_TRIALS)
        # For each part of a URL, the trials that it has had.
        self._tried_parts: Counter[str] = Counter()
        self._finds_by_folder: Counter[str | None] = Counter()
        self._ways_in: Counter[int] = Counter()
        self._held = 0
        self._numbered_shapes: set[str] = set()

    def follow(self, page: Visit, content: PageContent, links: Iterable[Visit]) -> None:
        key = page_key(page.url)
        if self._novelty.is_new(page.url, page.referrer, content):
            self._finds_by_folder[_folder(key)] += 1
            if page.trail:
                self._reward(page)
            for link in links:
                self._queue(link)
            return
        shape = _shape(key)
        self._tried_parts.update(_PART.findall(shape) * _TRIALS_FOR_A_PART)
        if own_number(page.url, content):
            self._numbered_shapes.add(shape)
        if not page.trail and shape not in self._by_shape:
            self._by_shape[shape] = _Allowance(self._first_trials(shape))
        trail = (*(each for each in page.trail if each != shape), shape)[-_LONGEST_TRAIL:]
        # In a large catalogue many pages share their text, and one such page is no trap.
        folder = _folder(key)
        is_variant = not page.trail and folder and self._finds_by_folder[folder] >= _LARGE_CATALOGUE
        for link in (link._replace(trail=trail) for link in links):
            if is_variant and _folder(page_key(link.url)) == folder:
                self._queue(link)
            else:
                self._try(link)

    def held(self) -> Iterator[str]:
        for allowance in (*self._by_shape.values(), self._strangers):
            yield from (link.url for link in allowance.held.values())

    def may_be_real(self, url: str) -> bool:
        """Pages that differ only in their number look the same whether or not they ever end."""
        return _shape(page_key(url)) in self._numbered_shapes

    def _first_trials(self, shape: str) -> int:
        parts = list(_PART.finditer(shape))[1:]
        # A page at the top of the site has no other part to share.
        if len(parts) < 2:
            return _FIRST_TRIALS
        families = [hash((shape[: it.start()], shape[it.end() :])) for it in parts]
        self._ways_in.update(families)
        is_known = any(self._ways_in[family] > _WAYS_IN for family in families)
        return _TRIALS_FOR_ANOTHER_WAY if is_known else _FIRST_TRIALS

    def _try(self, link: Visit) -> None:
        shape = _shape(key := page_key(link.url))
        allowance = self._by_shape.get(shape) or _Allowance()
        if key in allowance.held or key in self._strangers.held:
            return
        if self._site_trials > 0 or allowance.trials:
            if self._queue(link):
                # Each worker has a guard of its own.
                self._site_trials -= self._workers()
                allowance.trials = max(allowance.trials - 1, 0)
            return
        tried = self._tried_parts
        if untried := [part for part in _PART.findall(shape) if tried[part] < _TRIALS_FOR_A_PART]:
            tried.update(untried)
            self._hold(self._strangers, key, link)
            self._release(self._strangers)
        elif self._held < _MOST_HELD:
            self._hold(self._by_shape.setdefault(shape, allowance), key, link)

    def _reward(self, find: Visit) -> None:
        """New content speaks for its own shape, and for those of the pages that led to it."""
        if self._site_trials > 0:
            self._site_trials += self._workers()
        else:
            self._grant(self._strangers, _STRANGER_TRIALS_FOR_A_FIND)
        for shape in dict.fromkeys((_shape(page_key(find.url)), *find.trail)):
            self._grant(self._by_shape.setdefault(shape, _Allowance()), _TRIALS_FOR_A_FIND)

    def _grant(self, allowance: _Allowance, trials: int) -> None:
        allowance.trials = min(allowance.trials + trials, _MOST_TRIALS)
        self._release(allowance)

    def _hold(self, allowance: _Allowance, key: str, link: Visit) -> None:
        allowance.held[key] = link
        self._held += 1

    def _release(self, allowance: _Allowance) -> None:
        while allowance.trials and allowance.held:
            link = allowance.held.pop(next(iter(allowance.held)))
            self._held -= 1
            allowance.trials -= self._queue(link)


def _folder(key: str) -> str | None:
    """The shape of the folder that a page without a query is in."""
    return None if "?" in key else _shape(key.rstrip("/").rpartition("/")[0])


def _shape(key: str) -> str:
    """A page's key without its numbers and its parameters' values."""
    path, mark, query = key.partition("?")
    return _VARYING.sub("#", path + mark + _VALUE.sub("=", query))
