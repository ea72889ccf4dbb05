"""Dates as people and machines write them, read into ISO 8601 in the publisher's own offset."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

from meta_crawler.extract.values.months import MONTHS
from meta_crawler.patterns import pattern

_MONTH = r"(?P<name>[^\s\d.,/|:()\-–]{3,13})\.?"
_DAY = r"(?P<day>\d\d?)(?: ?(?:st|nd|rd|th|er|º|°))?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_START = r"(?<!\d)(?<!\d[./-])"
# Every spelling of a day. Where two match, the one that begins first wins.
_FIGURED = (
    rf"{_START}{_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)[日일]?",
    rf"{_START}(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}",
    rf"{_START}(?P<day>\d\d)(?P<mark>[/.])(?P<month>\d\d)(?P=mark)(?P<year>\d\d)(?![./]?\d)",
)
_WORDED = (
    rf"(?<!\d){_DAY}[. /-]{{0,2}}(?:de |of |d['’])?{_MONTH}[, /-]{{0,2}}(?:del? )?{_YEAR}",
    rf"(?<!\d){_DAY}[ -](?P<name>[a-z]{{3,9}})(?:-| ['’])(?P<year>\d\d)(?![\d:-])",
    rf"(?<![^\W\d]){_MONTH} ?{_DAY}(?: ?, ?| |\. )(?:\d\d:\d\d:\d\d \S+ )?{_YEAR}",
    rf"{_START}{_YEAR}\.? {_MONTH} (?P<day>\d\d?)(?![\d:])",
    rf"(?P<day>\d\d?) tháng (?P<month>\d\d?),? (?:năm )?{_YEAR}",
)
# Every spelling has one of these. A literal at the start of each lets the search skip ahead.
YEAR_HINT = r"1\d{3}|2\d{3}|٢\d{3}|\.\d\d\.\d\d|/\d\d/\d\d|-[A-Za-z]{3}-\d\d|'\d\d|’\d\d"
_IN_FIGURES, _WITH_WORDS = tuple(map(pattern, _FIGURED)), tuple(map(pattern, _WORDED))
# What each kind of spelling needs, so that a text is searched for that kind alone.
_FIGURES, _WORD = pattern(r"\d ?[-/.年년] ?\d"), pattern(r"[^\s\d.,/|:()\-–]{3}")
_WORD_FIRST = pattern(r".{0,20}?[^\W\d]{6}")
_DIGIT = pattern(r"\d")
_MAY_HOLD_DATE = pattern(YEAR_HINT)
_CLOCK = pattern(
    r"(?:t|\W{1,3}(?:(?:at|um|à|a las|às|alle|om|kl\.?) )?)"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>[a-z]{1,4}\b)? ?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d:]))?"
)
# Only abbreviations with one meaning: CST, IST and BST have several.
_ZONES_AT = {
    -8: "pst",
    -7: "mst pdt",
    -6: "mdt",
    -5: "est cdt",
    -4: "edt",
    0: "z utc gmt",
    1: "cet mez",
    2: "cest mesz eet",
    3: "eest msk",
    9: "jst kst",
    10: "aest",
    11: "aedt",
}
_ZONE_HOURS = {zone: hours for hours, zones in _ZONES_AT.items() for zone in zones.split()}
_ISO = pattern(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|(?:19|20)\d{6}T\d{4}")
_OFFSET_IN_SECONDS = pattern(r"[+-]\d\d:?\d\d:?\d\d[.,\d]*$")
_COMPACT = pattern(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?")
_UNIX_TIME = pattern(r"(1\d{9})(?:\d{3})?")
_YEAR_OR_MONTH = pattern(r"([12]\d{3})(?:[-/](0?[1-9]|1[0-2]))?")
_DAYS_IN_URL = (
    pattern(r"(?<!\d)(?P<y>(?:19|20)\d\d)([/_-]?)(?P<m>0[1-9]|1[0-2])\2(?P<d>[0-3]\d)(?!\d)"),
    pattern(r"/(?P<y>20\d\d)/(?P<m>[01]\d|[a-z]{3}(?=/)|\d(?=/))[/-]?(?P<d>[0-3]?\d)/"),
    pattern(r"/(?P<d>[0-3]\d)-(?P<m>[01]\d)-(?P<y>20\d\d)(?![^/.-])"),
)
# What a serialiser writes for "no date".
_ZERO_DAYS = frozenset({date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30)})
_EARLIEST_YEAR = 1450
_FIRST_YEAR_TO_CHECK = date.today().year + 1
_MONTH_FIRST = frozenset({"en-us", "en-ph", "es-us"})
_EITHER_ORDER = frozenset({"", "en", "en-ca"})
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY_BEFORE = pattern(rf"\b({'|'.join(_WEEKDAYS)})(?:[a-z]{{0,3}}day)?\W+$")
_LONGEST_TEXT = 300


class Written(NamedTuple):
    """A date with the text on either side of it."""

    moment: str
    before: str
    after: str


@lru_cache(maxsize=16)
def read_date(value: str, language: str) -> str | None:
    """A value that is meant to be a date. `language` settles the order of 03/04/2022."""
    try:
        if _ISO.match(value) and not _OFFSET_IN_SECONDS.search(value):
            return _if_plausible(datetime.fromisoformat(value).replace(microsecond=0))
        if compact := _COMPACT.fullmatch(value):
            return _if_plausible(date(*map(int, compact.groups())))
    except ValueError:
        pass  # One of the looser spellings may still fit.
    if unix := _UNIX_TIME.fullmatch(value):
        return _if_plausible(datetime.fromtimestamp(int(unix[1]), UTC))
    if (partial := _YEAR_OR_MONTH.fullmatch(value)) and _if_plausible(date(int(partial[1]), 1, 1)):
        return f"{partial[1]}-{int(partial[2]):02}" if partial[2] else partial[1]
    found = find_date(value, language)
    return found[0] if found else None


def find_date(text: str, language: str) -> tuple[str, int, int] | None:
    """The first whole date in a short text, with where its day begins and ends."""
    if not _MAY_HOLD_DATE.search(text, 0, _LONGEST_TEXT):
        return None
    text = text[:_LONGEST_TEXT].replace("İ", "i").lower()
    for match in _days_in(text):
        day = _day_of(match, language)
        if day and (written := _if_plausible(_with_clock(day, _CLOCK.match(text, match.end())))):
            return written, match.start(), match.end()
    return None


def has_date(text: str) -> bool:
    # Any language will do that settles the order of day and month.
    return bool(find_date(text, "de"))


def dates_in(text: str, language: str) -> Iterator[Written]:
    """The first few dates of a line, as in "Updated 7 June 2022, published 3 May 2021"."""
    for _ in range(3):
        if not (found := find_date(text, language)):
            return
        moment, start, end = found
        yield Written(moment, text[:start], text := text[end:])
        # Only a label tells a later one from the end of a span of days.
        if not _WORD_FIRST.match(text):
            return


def date_in_url(url: str) -> str | None:
    for spelling in _DAYS_IN_URL:
        if found := spelling.search(url):
            month = MONTHS.get(found["m"]) or found["m"]
            return read_date(f"{found['y']}-{month}-{found['d']}", "")
    return None


@lru_cache(maxsize=64)
def _days_in(text: str) -> list[re.Match[str]]:
    # No spelling begins further than this before the text's first digit.
    digit = _DIGIT.search(text)
    start = max(digit.start() - 15, 0) if digit else 0
    spellings = _IN_FIGURES if _FIGURES.search(text, start) else ()
    spellings += _WITH_WORDS if _WORD.search(text, start) else ()
    matches = [match for spelling in spellings for match in spelling.finditer(text, start)]
    return sorted(matches, key=re.Match.start)


def _day_of(match: re.Match[str], language: str) -> date | None:
    parts = match.groupdict()
    year, day = int(parts["year"]), int(parts["day"])
    month = MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["month"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 90 else 1900
    if "mark" in parts and day <= 12 and day != month:
        if month > 12 or (parts["mark"] != "." and _locale(language) in _MONTH_FIRST):
            day, month = month, day
        elif parts["mark"] != "." and leaves_order_open(language):
            return _by_weekday(match.string[: match.start()], year, month, day)
    try:
        return date(year, month, day)
    except ValueError:
        return None


def leaves_order_open(language: str) -> bool:
    """Whether 03/04/2022 may be in March or in April."""
    return _locale(language) in _EITHER_ORDER


def _locale(language: str) -> str:
    return language.lower().replace("_", "-")


def _by_weekday(before: str, year: int, first: int, second: int) -> date | None:
    """The one reading of "Mon, 05/03/2021" that falls on a Monday."""
    named = _WEEKDAY_BEFORE.search(before)
    if not (named and year and first and second):
        return None
    readings = date(year, first, second), date(year, second, first)
    fitting = [day for day in readings if _WEEKDAYS[day.weekday()] == named[1]]
    return fitting[0] if len(fitting) == 1 else None


def _with_clock(day: date, clock: re.Match[str] | None) -> date:
    if not clock:
        return day
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = timedelta(hours=_ZONE_HOURS[clock["zone"]]) if clock["zone"] in _ZONE_HOURS else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset = -offset if clock["sign"] == "-" else offset
    try:
        zone = None if offset is None else timezone(offset)
        return datetime.combine(
            day, time(hour, int(clock["minute"]), int(clock["second"] or 0)), zone
        )
    except ValueError:
        return day


def _if_plausible(moment: date) -> str | None:
    day = moment.date() if isinstance(moment, datetime) else moment
    # A journal dates an issue some months ahead.
    too_late = day.year >= _FIRST_YEAR_TO_CHECK and (day - date.today()).days > 366
    return (
        None if day.year < _EARLIEST_YEAR or too_late or day in _ZERO_DAYS else moment.isoformat()
    )
