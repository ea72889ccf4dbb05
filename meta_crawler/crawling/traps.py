"""Cut short the URL spaces that never end: calendars, pagers and growing paths.

A link that looks like one of these spends from that trap's budget, and is cut when the budget is
spent. Real sites have such links too, but not so many.
"""

import re
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple

from meta_crawler.crawling.outcome import Outcome
from meta_crawler.urls import page_key
from meta_crawler.visits import Visit


class Trap(NamedTuple):
    name: str
    budget: int


CALENDAR = Trap("an endless calendar", 1000)
PAGER = Trap("an endless run of pages", 1200)
GROWING_PATH = Trap("a growing path", 300)
FAR_DATE = Trap("an endless calendar", 0)
TOO_DEEP = Trap("a chain of links without end", 0)

MAX_DEPTH = 5000
_PAGER_STREAK = 25
_GROWTH_STREAK = 8
_FIRST_YEAR = 1970
_YEARS_AHEAD = 5

_NUMBER = re.compile(r"-?\d+")
_VARYING = re.compile(r"(?<==)[^&]*|[0-9a-f-]{16,}|-?\d+")
_DATE = r"(?P<year>[12]\d{3})(?:[-/](?:0?[1-9]|1[0-2])(?:[-/]\d\d?)?|(?:0[1-9]|1[0-2])[0-3]\d)"
_DATED = (
    re.compile(rf"[/_-]{_DATE}(?:/|\.\w+)?(?:\?|$)"),
    re.compile(rf"[?&](?!\w*id=)[^=&]*={_DATE}(?:&|$)", re.IGNORECASE),
    re.compile(r"[?&](?:\w+_)?(?:year|yr|y)=(?P<year>\d{4})(?:&|$)", re.IGNORECASE),
    re.compile(r"[?&](?:\w+_)?(?:month|week|day|date)=-?\d|/(?:calendar|kalender|cal)\b\D*\d"),
)
# A URL that names an item is that item's page, whatever date it holds.
_ITEM_PARAMETER = re.compile(r"[?&](?:\w*id|sku|item|product|p)=", re.IGNORECASE)


class TrapGuard:
    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._spent: Counter[tuple[Trap, str]] = Counter()
        self._reported: set[tuple[str, str]] = set()
        self._last_year = datetime.now(UTC).year + _YEARS_AHEAD

    def sift(self, page: Visit, links: list[Visit]) -> list[Visit]:
        """Those of a page's new links that may be followed, with their streaks counted."""
        key = page_key(page.url)
        keys = [page_key(link.url) for link in links]
        shape = _shape(key)
        # A listing offers things unlike itself; a pager that has run dry offers only its like.
        is_barren = all(_shape(each) == shape for each in keys)
        is_dated = bool(_date_in(key))
        repeats = _repeats_itself(key, keys)
        kept = []
        for link, link_key in zip(links, keys, strict=True):
            grows = _grows(key, link_key)
            if is_barren or grows:
                link = link._replace(
                    pager_streak=page.pager_streak + 1 if is_barren else 0,
                    growth_streak=page.growth_streak + 1 if grows else 0,
                )
            trap, where = None, link.home
            if link.depth > MAX_DEPTH:
                trap = TOO_DEEP
            elif grows and (repeats or link.growth_streak >= _GROWTH_STREAK):
                trap = GROWING_PATH
            elif is_dated and (date := _date_in(link_key)):
                year = int(date.groupdict().get("year", _FIRST_YEAR))
                trap = CALENDAR if _FIRST_YEAR <= year <= self._last_year else FAR_DATE
            elif link.pager_streak >= _PAGER_STREAK:
                trap, where = PAGER, shape
            if trap is None or self._spend(trap, where, link.url):
                kept.append(link)
        return kept

    def _spend(self, trap: Trap, where: str, url: str) -> bool:
        self._spent[trap, where] += 1
        if self._spent[trap, where] <= trap.budget:
            return True
        if (trap.name, where) not in self._reported:
            self._reported.add((trap.name, where))
            self._outcome.remark(
                f"Cut what looks like {trap.name} at {url[:200]} (trap_guard=false follows it)."
            )
        return False


def _shape(key: str) -> str:
    site, slash, rest = key.partition("/")
    return site + slash + _VARYING.sub("#", rest)


def _date_in(key: str) -> re.Match[str] | None:
    rest = key[key.index("/") :]
    if _ITEM_PARAMETER.search(rest):
        return None
    return next(filter(None, (pattern.search(rest) for pattern in _DATED)), None)


def _grows(key: str, link_key: str) -> bool:
    """Whether a link lies below the page's folder, or has the page's path and a longer query."""
    path, _, query = key.partition("?")
    link_path, _, link_query = link_key.partition("?")
    if link_path == path:
        return len(_NUMBER.sub("", link_query)) > len(_NUMBER.sub("", query))
    folder = path.rpartition("/")[0] + "/"
    is_deeper = link_path.startswith(folder) and link_path.count("/") > path.count("/")
    return is_deeper or (link_path.startswith(path) and not link_path[len(path) :].isdigit())


def _repeats_itself(key: str, link_keys: list[str]) -> bool:
    """Whether /a/x/ links to /a/x/x/, as every page does when relative links never run out."""
    folder = key.partition("?")[0].rpartition("/")[0]
    _, slash, last = folder.rpartition("/")
    doubled = f"{folder}/{last}/"
    return bool(slash) and not last.isdigit() and any(k.startswith(doubled) for k in link_keys)
