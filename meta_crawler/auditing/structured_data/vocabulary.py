"""What schema.org defines: types, properties and the members of enumerations."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache
from pkgutil import get_data

import orjson

_TABLE = orjson.loads(get_data(__name__, "vocabulary.json") or b"")
TYPES: dict[str, str] = _TABLE["parents"]
PROPERTIES: dict[str, str] = _TABLE["properties"]
MEMBERS: dict[str, str] = _TABLE["members"]
TYPE_NAMES, PROPERTY_NAMES = frozenset(TYPES), frozenset(PROPERTIES)


def is_foreign(term: str) -> bool:
    return ":" in term


def miscased_type(name: str) -> str | None:
    """The type that this would be, were its capitals right."""
    return None if name in TYPES else _by_lower_case(TYPE_NAMES).get(name.lower())


def parents_of(name: str) -> list[str]:
    """A member used as a type is one of its enumeration.

    `Person/Engineer` is a Person, and so is `person`.
    """
    if name in TYPES:
        return TYPES[name].split()
    if name in MEMBERS:
        return MEMBERS[name].split()
    base = miscased_type(name) or name.partition("/")[0]
    return [base] if base in TYPES else []


@lru_cache(maxsize=4096)
def lineage_of(types: tuple[str, ...]) -> frozenset[str]:
    """Those of the types that schema.org defines, and all that they descend from."""
    parents = (lineage_of((parent,)) for name in types for parent in parents_of(name))
    return frozenset(name for name in types if name in TYPES).union(*parents)


def domain_of(name: str) -> list[str]:
    return PROPERTIES[name].partition("|")[0].split()


def range_of(name: str) -> list[str]:
    return PROPERTIES[name].partition("|")[2].split()


@cache
def members_of(enumeration: str) -> frozenset[str]:
    if enumeration not in _enumerations():
        return frozenset()
    kinds = {kind for kind in _enumerations() if enumeration in lineage_of((kind,))}
    return frozenset(name for name, own in MEMBERS.items() if not kinds.isdisjoint(own.split()))


@cache
def _enumerations() -> frozenset[str]:
    """Those that list their members. The others take theirs from other vocabularies."""
    return frozenset(" ".join(MEMBERS.values()).split()) - {"Boolean"}


def near_spellings(written: str, names: frozenset[str]) -> list[str]:
    """The names that a slip of the hand could have turned into this, best first."""
    typed, spellings = written[:60].strip().lower(), _by_lower_case(names)
    if typed in spellings:
        return [spellings[typed]]
    letters, start, end = set(typed), typed[:1], typed[-3:]
    # difflib is slow, so it only sees names with much the same letters.
    alike = [
        name
        for name in spellings
        if (name[0] == start or name[-3:] == end)
        and abs(len(name) - len(typed)) <= 3
        and len(letters.symmetric_difference(name)) <= 3
    ]
    cutoff = 0.75 if len(typed) <= 4 else 0.8
    return [spellings[name] for name in get_close_matches(typed, alike, cutoff=cutoff)]


@cache
def _by_lower_case(names: frozenset[str]) -> dict[str, str]:
    return {name.lower(): name for name in names}


def did_you_mean(names: Iterable[str]) -> str:
    return next((f"; did you mean {name}?" for name in names), "")


def either(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last
