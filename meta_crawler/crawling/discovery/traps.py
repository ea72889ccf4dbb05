"""Cut short the URL spaces that never end, by what their pages give.

A link from a page with new content is always followed. A link from any other page is on trial: it
is followed while the site has trials left, or URLs of its shape have earned some by leading to new
content. Otherwise it is held, in case they do so later.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from meta_crawler.crawling.discovery.novelty import Novelty, PageContent
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.urls import page_key

SITE_TRIALS = 850

# For a shape that is linked from outside any trap, so that one trap cannot starve its neighbours.
_FIRST_TRIALS = 30
_TRIALS_FOR_A_FIND, _MOST_TRIALS = 200, 700
# For links that are unlike every trap so far: these are the real pages that a trap links to.
_FIRST_UNLIKE_TRIALS, _UNLIKE_TRIALS_FOR_A_FIND = 100, 10
_MOST_HELD = 20_000

_VARYING = re.compile(r"\b(?=[a-f-]*+\d)[0-9a-f-]{8,}+\b|-?\d+")
_VALUE = re.compile(r"=[^&]*")
_PART = re.compile(r"[^/?&]+")


@dataclass(slots=True)
class _Allowance:
    trials: int = 0
    held: dict[str, Visit] = field(default_factory=dict)


class TrapGuard:
    """Guards one site. `admit` takes a link that is to be followed, and says if it was new.

    Its choices depend only on the order in which it is shown pages.
    """

    def __init__(self, admit: Callable[[Visit], bool], workers: Callable[[], int]) -> None:
        self._admit = admit
        self._workers = workers
        self._novelty = Novelty()
        self._site_trials = SITE_TRIALS
        self._by_shape: dict[str, _Allowance] = {}
        self._unlike = _Allowance(_FIRST_UNLIKE_TRIALS)
        self._held = 0
        # The folders and parameters in the URLs of pages that gave nothing.
        self._trap_parts: set[str] = set()

    def follow(self, page: Visit, content: PageContent, links: Iterable[Visit]) -> None:
        if self._novelty.is_new(page.url, page.referrer, content):
            if page.is_on_trial:
                self._reward(page)
            for link in links:
                self._admit(link)
            return
        key = page_key(page.url)
        self._trap_parts.update(_parts(key))
        if not page.is_on_trial:
            self._by_shape.setdefault(_shape(key), _Allowance(_FIRST_TRIALS))
        for link in links:
            self._try(link._replace(is_on_trial=True))

    def held(self) -> Iterator[str]:
        """The URLs that have not been followed from here."""
        for allowance in (*self._by_shape.values(), self._unlike):
            yield from (link.url for link in allowance.held.values())

    def _try(self, link: Visit) -> None:
        key = page_key(link.url)
        allowance = self._by_shape.get(shape := _shape(key)) or _Allowance()
        is_unlike = not self._trap_parts.issuperset(_parts(key))
        if self._site_trials > 0 or allowance.trials:
            if self._admit(link):
                # Each worker has a guard of its own.
                self._site_trials -= self._workers()
                allowance.trials = max(allowance.trials - 1, 0)
        elif is_unlike and self._unlike.trials:
            self._unlike.trials -= self._admit(link)
        elif is_unlike:
            self._hold(self._unlike, key, link)
        elif self._held < _MOST_HELD:
            self._hold(self._by_shape.setdefault(shape, allowance), key, link)

    def _hold(self, allowance: _Allowance, key: str, link: Visit) -> None:
        if len(allowance.held) < _MOST_HELD and key not in allowance.held:
            allowance.held[key] = link
            self._held += 1

    def _reward(self, find: Visit) -> None:
        """New content speaks for its own shape, and for that of the page which led to it."""
        self._site_trials += self._workers() * (self._site_trials > 0)
        for url in filter(None, (find.url, find.referrer)):
            allowance = self._by_shape.setdefault(_shape(page_key(url)), _Allowance())
            allowance.trials = min(allowance.trials + _TRIALS_FOR_A_FIND, _MOST_TRIALS)
            self._release(allowance)
        if self._site_trials <= 0:
            self._unlike.trials = min(self._unlike.trials + _UNLIKE_TRIALS_FOR_A_FIND, _MOST_TRIALS)
            self._release(self._unlike)

    def _release(self, allowance: _Allowance) -> None:
        while allowance.trials and allowance.held:
            link = allowance.held.pop(next(iter(allowance.held)))
            self._held -= 1
            allowance.trials -= self._admit(link)


def _shape(key: str) -> str:
    """A page's key without its numbers and its parameters' values."""
    path, mark, query = key.partition("?")
    return _VARYING.sub("#", path) + mark + _VALUE.sub("", query)


def _parts(key: str) -> list[str]:
    path, _, query = key.partition("?")
    return _PART.findall(_VARYING.sub("#", f"{path}?{_VALUE.sub('=', query)}"))
