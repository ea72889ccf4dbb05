"""Cut short the URL spaces that never end: calendars, pagers and growing paths.

A link that looks like one of these spends from that trap's budget, and is cut when the budget is
spent. Real sites have such links too, but not so many.
"""

import re
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple

from meta_crawler.crawling.frontier.visits import Visit
from meta_crawler.crawling.outcome import Outcome
from meta_crawler.net.urls import page_key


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
# /new-york/ links to /new-york/new-york/, but that page does not do the same again.
_REPEAT_STREAK = 2
_DATE_STREAK = 24
_RECENT_YEARS = 15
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
        year = datetime.now(UTC).year
        self._likely_years = range(_FIRST_YEAR, year + _YEARS_AHEAD + 1)
        self._recent_years = range(year - _RECENT_YEARS, year + 1)

    def sift(self, page: Visit, links: list[Visit]) -> list[Visit]:
        """Those of a page's new links that may be followed, with their streaks counted."""
        key = page_key(page.url)
        keys = [page_key(link.url) for link in links]
        shape = _shape(key)
        # A listing offers things unlike itself; a pager that has run dry offers only its like.
        is_barren = all(_shape(each) == shape for each in keys)
        date = _date_in(key)
        repeats = _repeats_itself(key, keys)
        # Deep in a calendar, far from today, even its events are likely to be generated.
        is_far_out = page.date_streak >= _DATE_STREAK and _year_of(date) not in self._recent_years
        kept = []
        for link, link_key in zip(links, keys, strict=True):
            grows = _grows(key, link_key)
            link_date = date and _date_in(link_key)
            link = link._replace(
                pager_streak=page.pager_streak + 1 if is_barren else 0,
                growth_streak=page.growth_streak + 1 if grows else 0,
                repeat_streak=page.repeat_streak + 1 if grows and repeats else 0,
                date_streak=page.date_streak + 1 if link_date else 0,
            )
            trap = self._trap(link, _year_of(link_date), is_far_out)
            if not trap or self._spend(trap, shape if trap is PAGER else link.home, link.url):
                kept.append(link)
        return kept

    def _trap(self, link: Visit, year: int | None, is_far_out: bool) -> Trap | None:
        if link.depth > MAX_DEPTH:
            return TOO_DEEP
        if link.repeat_streak >= _REPEAT_STREAK or link.growth_streak >= _GROWTH_STREAK:
            return GROWING_PATH
        if year and year not in self._likely_years:
            return FAR_DATE
        if link.date_streak or is_far_out:
            return CALENDAR
        return PAGER if link.pager_streak >= _PAGER_STREAK else None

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


def _year_of(date: re.Match[str] | None) -> int | None:
    return int(date["year"]) if date and "year" in date.re.groupindex else None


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
