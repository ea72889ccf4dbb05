"""What text and numbers must look like. Text may always stand for a thing, as schema.org allows."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache, lru_cache, partial
from typing import Any

from meta_crawler.auditing.structured_data.currencies import CURRENCIES
from meta_crawler.auditing.structured_data.node import Node
from meta_crawler.auditing.structured_data.vocabulary import (
    did_you_mean,
    either,
    is_foreign,
    members_of,
    near_spellings,
    range_of,
)
from meta_crawler.extract.sources.schema_org.terms import short_name
from meta_crawler.net.urls import resolve
from meta_crawler.patterns import pattern

# Gives what is wrong with one value of a node's property.
Check = Callable[[Any, Node], str | None]

_NUMBER = pattern(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\s*", re.ASCII)
_CLOCK = r"(?:[01]\d|2[0-4])(?::?[0-5]\d(?::?[0-6]\d(?:[.,]\d+)?)?)?(?:[Zz]|[+-]\d\d(?::?\d\d)?)?"
_TIME = pattern(f"T?{_CLOCK}", re.ASCII)
_DATE = pattern(
    rf"(\d{{4}}-\d\d-\d\d|\d{{8}})(?:[Tt ]{_CLOCK}|Z|[+-]\d\d:\d\d)?|-?\d{{4}}(?:-0[1-9]|-1[0-2])?",
    re.ASCII,
)
# Not ISO 8601, yet with one meaning: 2026-3-9T18:30+1:00, or 2026-03-09 18:30:00 -0500.
_LOOSE_DATE = pattern(
    r"\d{4}-(?:0?[1-9]|1[0-2])-(?:0?[1-9]|[12]\d|3[01])"
    r"(?:[T ](?:[01]?\d|2[0-3])(?::[0-5]\d){1,2} ?(?:Z|UTC|GMT|[+-]\d?\d:?\d\d)?)?",
    re.ASCII,
)
_AMOUNT = r"\d+(?:[.,]\d+)?"
_DURATION = pattern(
    rf"-?P(?=.)(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    rf"(?:T(?=.)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?",
    re.ASCII,
)
_PLAIN_URL = pattern(r"https?://[\w-]+(?:\.[\w-]+)+(?:/|\Z)", re.ASCII)
_NO_URL = pattern(r"www\.|https?:/?(?!/)|@|\{\{|[^/]*\s[^/]*\Z|https?://[^/]*https?:?//")
_SHARE = pattern(r"(\d+(?:\.\d+)?)\s*(?:%|/\s*(\d+(?:\.\d+)?))", re.ASCII)
_MOST_MEMBERS_NAMED = 4
_NOT_A_URL = "should be a URL"
_DECIMAL_COMMA = "should have a point for decimals, not a comma"
_NEARLY_A_DATE = "should be ISO 8601 to the letter, such as 2026-03-09T18:30:00+01:00"
# Faults that leave the value usable, and so cost no rich result.
SLIPS = frozenset([_DECIMAL_COMMA, _NEARLY_A_DATE])


def number_in(value: Any) -> float | None:
    if type(value) is str:
        return float(value) if _NUMBER.fullmatch(value) else None
    return value if type(value) in (int, float) else None


def rating_in(value: Any) -> float | None:
    """Google asks for a decimal point, but still reads a comma."""
    return number_in(value.replace(",", ".") if type(value) is str else value)


def is_share(value: Any) -> bool:
    """Whether a rating carries its own scale, as 60% and 6/10 do."""
    share = _SHARE.fullmatch(str(value).strip())
    return share is not None and float(share[1]) <= float(share[2] or 100)


def _number(value: Any, node: Node) -> str | None:
    if number_in(value) is None:
        return "should be a plain number, with a point for decimals and no sign of a unit"
    return None


def _integer(value: Any, node: Node) -> str | None:
    number = number_in(value)
    return "should be a whole number, in digits alone" if number is None or number % 1 else None


def _price(value: Any, node: Node) -> str | None:
    number = number_in(value)
    if number is None or number < 0:
        return "should be a number such as 1200.50, with no currency sign or comma"
    return None


def _currency(value: Any, node: Node) -> str | None:
    if str(value).strip().upper() in CURRENCIES:
        return None
    return "should be a three-letter ISO 4217 code, such as GBP"


def _rating(value: Any, node: Node) -> str | None:
    if (number := rating_in(value)) is None:
        return None
    worst, best = node.first("worstRating"), node.first("bestRating")
    low, high = 1 if worst is None else number_in(worst), 5 if best is None else number_in(best)
    if low is None or high is None or min(low, high) <= number <= max(low, high):
        return _DECIMAL_COMMA if "," in str(value) else None
    return f"is outside the scale of {low:g} to {high:g} that worstRating and bestRating set"


def _degrees(limit: int, value: Any, node: Node) -> str | None:
    number = number_in(value)
    return f"should be from -{limit} to {limit}" if number and abs(number) > limit else None


def _gtin(length: int, value: Any, node: Node) -> str | None:
    digits = str(value).strip()
    return None if len(digits) == length and digits.isdigit() else f"should be {length} digits"


def _date(value: Any, node: Node) -> str | None:
    text = str(value).strip()
    if found := _DATE.fullmatch(text):
        try:
            if not found[1] or date.fromisoformat(found[1]):
                return None
        except ValueError:
            return "is no day in the calendar"
    if _LOOSE_DATE.fullmatch(text):
        return _NEARLY_A_DATE
    return "should be an ISO 8601 date, such as 2026-03-09 or 2026-03-09T18:30:00+01:00"


def _time(value: Any, node: Node) -> str | None:
    return None if _TIME.fullmatch(str(value).strip()) else "should be a time such as 09:30:00"


def _date_or_time(value: Any, node: Node) -> str | None:
    return _time(value, node) and _date(value, node)


def _duration(value: Any, node: Node) -> str | None:
    if _DURATION.fullmatch(str(value).strip()):
        return None
    return "should be an ISO 8601 duration, such as PT1H30M"


def _boolean(value: Any, node: Node) -> str | None:
    is_one = short_name(str(value).strip()).lower() in ("true", "false", "0", "1")
    return None if is_one else "should be true or false"


def _url(value: Any, node: Node) -> str | None:
    if type(value) is str:
        if _PLAIN_URL.match(value):
            return None
        text = value.strip()
        if not _NO_URL.match(text) and (not text.startswith(("http:", "https:")) or resolve(text)):
            return None
    return _NOT_A_URL


def _profile_url(value: Any, node: Node) -> str | None:
    """A bare handle is a relative URL too, but never meant as one."""
    return _url(value, node) or (None if value.startswith("/") or "//" in value else _NOT_A_URL)


def _member(names: frozenset[str], takes_text: bool, value: Any, node: Node) -> str | None:
    written = str(value).strip()
    name = short_name(written)
    if name in names or is_foreign(name) or (takes_text and name == written):
        return None
    return _not_a_member(name, names)


@lru_cache(maxsize=1024)
def _not_a_member(name: str, names: frozenset[str]) -> str:
    within = (each for each in sorted(names) if len(name) > 2 and name.lower() in each.lower())
    if near := near_spellings(name, names) or list(within):
        return f"not one of schema.org's values for it{did_you_mean(near)}"
    examples = either(sorted(names)[:_MOST_MEMBERS_NAMED])
    return f"should be one of schema.org's values for it, such as {examples}"


# Properties whose description asks for more than their range does.
_BY_PROPERTY: dict[str, Check] = {
    **dict.fromkeys(("price", "lowPrice", "highPrice", "minPrice", "maxPrice"), _price),
    **dict.fromkeys(("priceCurrency", "currency", "salaryCurrency"), _currency),
    **{f"gtin{length}": partial(_gtin, length) for length in (8, 12, 13, 14)},
    "ratingValue": _rating,
    "sameAs": _profile_url,
    "latitude": partial(_degrees, 90),
    "longitude": partial(_degrees, 180),
}
# The first row that covers a property's whole range decides.
_BY_RANGE: tuple[tuple[set[str], Check], ...] = (
    ({"URL", "ImageObject"}, _url),
    ({"Date", "DateTime"}, _date),
    ({"Time"}, _time),
    ({"Date", "DateTime", "Time"}, _date_or_time),
    ({"Integer"}, _integer),
    ({"Integer", "Number", "Float"}, _number),
    ({"Boolean"}, _boolean),
)


@cache
def check_for(name: str) -> Check | None:
    expected = set(range_of(name))
    if name in _BY_PROPERTY or not expected:
        return _BY_PROPERTY.get(name)
    if expected - {"QuantitativeValue"} == {"Duration"}:
        return _duration
    if names := frozenset().union(*map(members_of, expected)):
        return partial(_member, names, not all(map(members_of, expected)))
    return next((check for covered, check in _BY_RANGE if expected <= covered), None)
