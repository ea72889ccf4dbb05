"""Stop requesting the families of URLs that give nothing, by what their pages have given.

A link from an indexable page with new content is followed, unless it has a query and its family
has yet to show an indexable page. Any other link uses up one of the requests that its family has
been allowed, and is held when there are none. Families earn requests by leading to new content.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field

from meta_crawler.crawling.discovery.novelty import Novelty, Verdict
from meta_crawler.crawling.discovery.page_content import PageContent
from meta_crawler.crawling.discovery.samples import Sampler
from meta_crawler.crawling.discovery.unread import Unread
from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.net.families import Families
from meta_crawler.net.urls import page_key

_SAMPLE = 20
# So many of a sample go at once, and an indexable family is hardly held up.
_FIRST_FEW = 4
# For the whole site. A few dozen pages that give nothing new prove little if they are indexable.
_TRIALS = 800
# Filters combine into families without end. These share a few requests, and have no sample each.
_FOR_COMBINATIONS, _FOR_A_COMBINATION = 20, 2
_MOST_SAMPLES = 25
_FOR_A_FIND, _MOST_IN_HAND = 200, 700
# Other numbers, or a hidden page's text, may be made up without end.
_FOR_A_LESSER_FIND, _MOST_LESSER_FINDS = 2, 10_000
_LARGE_CATALOGUE = 100
_LONGEST_TRAIL = 4
_DEEPEST_PATH = 6
_MOST_HELD = 50_000

_PART = re.compile(r"[^/?&]+")


@dataclass(slots=True, eq=False)
class _Family:
    pattern: str
    requests: int = 0
    has_had_sample: bool = False
    # A member is indexable, or in a sitemap.
    is_wanted: bool = False
    # A member is broken, redirects or is no page.
    has_faults: bool = False
    asked: int = 0
    hidden: int = 0
    finds: int = 0
    lesser_finds: int = 0
    # By key. Those to sample have the verdict on the best page that links to them.
    to_sample: dict[str, tuple[Visit, Verdict]] = field(default_factory=dict)
    on_trial: dict[str, Visit] = field(default_factory=dict)


class TrapGuard:
    """Guards one site. Its choices depend only on the order of the calls.

    `queue` takes a link that is to be followed, and says if it was new. With `workers`, each has a
    guard that sees only some of the pages, so none may hold a link until it knows more.
    """

    def __init__(self, queue: Callable[[Visit], bool], workers: Callable[[], int] | None) -> None:
        self._queue = queue
        self._workers = workers
        self._novelty = Novelty()
        self._patterns = Families()
        self._sampler = Sampler()
        self._families: dict[str, _Family] = {}
        self._held: dict[str, _Family] = {}
        # A hidden page has led somewhere only if no indexable page leads there, so its links wait.
        self._from_hidden: dict[str, tuple[Visit, Verdict]] = {}
        self._due: dict[_Family, None] = {}
        self._tried_parts: set[str] = set()
        self._left = Counter(trials=_TRIALS, combinations=_FOR_COMBINATIONS, samples=_MOST_SAMPLES)

    def follow(self, page: Visit, content: PageContent | None, links: list[Visit]) -> None:
        """Learn from a page, and queue or hold its new links. No `content` is no readable page."""
        if page.trail and (page.redirects or not content):
            self._note_fault(self._named(page.trail[-1]))
        if not content:
            return
        is_as_linked = page.trail and not page.redirects
        own = self._named(page.trail[-1]) if is_as_linked else self._of(page_key(page.url))
        if not (links or page.trail):
            if self._novelty.note(page.url, content):
                self._want(own)
            return
        verdict = self._novelty.judge(page.url, page.referrer, content)
        self._learn(own, page, verdict)
        trail = () if verdict is Verdict.NEW else _longer(page.trail, own.pattern)
        by_key = {page_key(link.url): link._replace(trail=trail) for link in links}
        for key in by_key:
            if key not in self._held and key not in self._from_hidden:
                self._patterns.add(key)
        # In a large catalogue many pages share their text, and one such page is no trap.
        is_variant = not page.trail and "?" not in own.pattern and own.finds >= _LARGE_CATALOGUE
        for key, link in by_key.items():
            if verdict.is_indexable or self._workers:
                self._from_hidden.pop(key, None)
                is_sibling = is_variant and verdict.is_indexable and self._of(key) is own
                self._route(key, link, Verdict.NEW if is_sibling else verdict)
            elif key not in self._held:
                self._from_hidden.setdefault(key, (link, verdict))

    def note_listed(self, url: str) -> None:
        """A sitemap lists the URL."""
        self._want(self._held.get(key := page_key(url)) or self._of(key))

    def release(self) -> None:
        """Queue what has waited until the site's other pages were read."""
        waiting, self._from_hidden = self._from_hidden, {}
        for key, (link, verdict) in waiting.items():
            self._route(key, link, verdict)
        due, self._due = self._due, {}
        for family in sorted(due, key=lambda family: len(_PART.findall(family.pattern))):
            self._sample(family)

    def unread(self, met: Container[str]) -> Iterator[Unread]:
        """The links that are held for good, and not just waiting when `limit` ended the crawl."""
        for key, family in self._held.items():
            if not (key in met or family in self._due or family.requests):
                link, source = family.to_sample.get(key) or (family.on_trial[key], Verdict.REPEAT)
                is_cut = family.is_wanted or family.lesser_finds >= _MOST_LESSER_FINDS
                is_cut |= source.is_indexable and not family.hidden
                yield Unread(link, self._patterns.pattern(key), is_cut)

    def _named(self, pattern: str) -> _Family:
        if not (family := self._families.get(pattern)):
            family = self._families[pattern] = _Family(pattern)
        return family

    def _of(self, key: str) -> _Family:
        return self._named(self._patterns.pattern(key))

    def _learn(self, family: _Family, page: Visit, verdict: Verdict) -> None:
        if verdict is Verdict.NEW:
            family.finds += 1
            self._reward(page.trail, _FOR_A_FIND)
        elif verdict is Verdict.HIDDEN:
            family.hidden += 1
        elif verdict is not Verdict.REPEAT and family.lesser_finds < _MOST_LESSER_FINDS:
            family.lesser_finds += verdict.is_indexable or "?" in page.url
            earners = page.trail if verdict.is_indexable else page.trail[-1:]
            self._reward(earners, _FOR_A_LESSER_FIND)
        if verdict.is_indexable:
            self._want(family)

    def _reward(self, trail: Iterable[str], requests: int) -> None:
        """A find speaks for its own family, and for those of the pages that led to it."""
        for family in map(self._named, trail):
            earned = requests if family.is_wanted else min(requests, 3 * _SAMPLE)
            family.requests = min(family.requests + earned, _MOST_IN_HAND)
            self._resume(family)
        if trail and requests == _FOR_A_FIND:
            for name in ("trials", "samples"):
                self._left[name] += self._left[name] > 0

    def _want(self, family: _Family) -> None:
        if not family.is_wanted:
            family.is_wanted = True
            self._route_again(family)

    def _note_fault(self, family: _Family) -> None:
        if not family.has_faults:
            family.has_faults = True
            self._route_again(family)

    def _route_again(self, family: _Family) -> None:
        held, family.to_sample = family.to_sample, {}
        for key, (link, source) in held.items():
            del self._held[key]
            self._route(key, link, source, family)

    def _route(self, key: str, link: Visit, source: Verdict, family: _Family | None = None) -> None:
        """`source` is the verdict on the page that has the link."""
        if source is Verdict.NEW and "?" not in key:
            self._forget(key)
            self._queue(link)
            return
        family = family or self._held.get(key) or self._of(key)
        is_sampled = not family.is_wanted and (
            not source.is_indexable or ("?" in key and not family.has_faults)
        )
        if self._workers and (family.hidden < _SAMPLE or family.requests):
            is_sampled = False
        link = link._replace(trail=_longer(link.trail, family.pattern))
        if is_sampled:
            self._hold_for_sample(family, key, link, source)
        elif source is Verdict.NEW:
            self._forget(key)
            self._queue(link if not family.is_wanted else link._replace(trail=()))
        elif key not in family.on_trial and len(family.on_trial) < _MOST_HELD:
            family.to_sample.pop(key, None)
            family.on_trial[key] = link
            self._held[key] = family
            self._allow_sample(family, link, source)
            self._resume(family)

    def _hold_for_sample(self, family: _Family, key: str, link: Visit, source: Verdict) -> None:
        if key in self._held:
            if source is Verdict.NEW and key in family.to_sample:
                family.to_sample[key] = family.to_sample[key][0], source
            return
        if source.is_indexable or family.requests or len(family.to_sample) < _MOST_HELD:
            family.to_sample[key] = link, source
            self._held[key] = family
            self._sampler.add(family.pattern, key)
            self._due[family] = None
        if source is Verdict.NEW:
            self._allow_sample(family, link, source)
            if family.asked < _FIRST_FEW:
                self._ask(family, key)

    def _allow_sample(self, family: _Family, link: Visit, source: Verdict) -> None:
        """Once for each family, unless it only combines the parts of earlier ones."""
        if not family.has_had_sample:
            parts = _parts_of(family.pattern)
            is_another_kind = self._left["samples"] > 0 and not parts <= self._tried_parts
            if source is Verdict.NEW or is_another_kind:
                self._left["samples"] -= source is not Verdict.NEW
                self._tried_parts |= parts
                family.has_had_sample = True
                # Behind several pages that gave nothing, a few will do.
                family.requests += _SAMPLE // max(len(link.trail) - 1, 1) ** 2

    def _resume(self, family: _Family) -> None:
        while family.on_trial and (family.requests or self._left["trials"] > 0):
            if self._ask(family, next(iter(family.on_trial))):
                self._left["trials"] -= self._workers() if self._workers else 1
        if family.to_sample:
            self._due[family] = None

    def _sample(self, family: _Family) -> None:
        if not family.to_sample:
            return
        self._allow_sample(family, *next(iter(family.to_sample.values())))
        # Short paths come to an end, and are where real pages are.
        is_short = "?" not in family.pattern and family.pattern.count("/") <= _DEEPEST_PATH
        is_untried = not (family.has_had_sample or family.asked)
        if is_untried and (is_short or self._left["combinations"] > 0):
            self._left["combinations"] -= 0 if is_short else _FOR_A_COMBINATION
            family.requests += _FOR_A_COMBINATION
        while (family.requests or family.has_had_sample) and (
            chosen := self._sampler.choose(family.pattern, family.to_sample, family.requests)
        ):
            for key in chosen:
                self._ask(family, key)

    def _ask(self, family: _Family, key: str) -> bool:
        """Whether the held link was still new, and is now queued."""
        link = family.on_trial.get(key) or family.to_sample[key][0]
        self._forget(key)
        if is_new := self._queue(link):
            family.asked += 1
            family.requests = max(family.requests - 1, 0)
        return is_new

    def _forget(self, key: str) -> None:
        if family := self._held.pop(key, None):
            family.to_sample.pop(key, None)
            family.on_trial.pop(key, None)


def _longer(trail: Iterable[str], pattern: str) -> tuple[str, ...]:
    return (*(each for each in trail if each != pattern), pattern)[-_LONGEST_TRAIL:]


def _parts_of(pattern: str) -> set[str]:
    """The fixed segments and parameters. A lone parameter or a path's depth is a part as well."""
    path, _, query = pattern.partition("?")
    parts = set(_PART.findall(pattern))
    if "&" not in query:
        parts.add(f"?{query}" if query else f"/{min(path.count('/'), _DEEPEST_PATH)}")
    return parts
