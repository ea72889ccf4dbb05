"""A field is an ordered list of meta tags and a way to clean them: the first usable value wins."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from meta_crawler.extract.limits import MAX_VALUES
from meta_crawler.extract.values.cleaner import Cleaner
from meta_crawler.extract.values.recordings import is_recording

Clean = Callable[[Cleaner, str, str], Any]
# The values written under a name: `document.meta.get`, or a path into a schema.org node.
Lookup = Callable[[str], list[str] | None]
CleanAll = Callable[[Cleaner, list[str], str], list[Any]]


class One(NamedTuple):
    """The first usable value of the first of these tags that has one."""

    clean: Clean
    tags: tuple[str, ...]

    def read(self, lookup: Lookup, cleaner: Cleaner, field: str) -> Any:
        for values in filter(None, map(lookup, self.tags)):
            for written in values:
                if (value := self.clean(cleaner, written, field)) is not None:
                    return value
        return None


class Many(NamedTuple):
    """Every usable value of the first of these tags that has any."""

    clean: CleanAll
    tags: tuple[str, ...]

    def read(self, lookup: Lookup, cleaner: Cleaner, field: str) -> list[Any]:
        for written in filter(None, map(lookup, self.tags)):
            if values := self.clean(cleaner, written[:MAX_VALUES], field):
                return values
        return []


Rules = Mapping[str, One | Many]


def one(clean: Clean, *tags: str) -> One:
    return One(clean, tags)


def many(clean: CleanAll, *tags: str) -> Many:
    return Many(clean, tags)


def picture(clean: Clean, *tags: str) -> One:
    """Like `one`, but a video or sound file is passed over."""

    def clean_picture(cleaner: Cleaner, written: str, field: str) -> str | None:
        url = clean(cleaner, written, field)
        return url if url and not is_recording(url) else None

    return One(clean_picture, tags)


def read_fields(rules: Rules, meta: Mapping[str, list[str]], cleaner: Cleaner) -> dict[str, Any]:
    """Only the fields of which the page has a tag."""
    lacks, lookup = meta.keys().isdisjoint, meta.get
    return {
        field: rule.read(lookup, cleaner, field)
        for field, rule in rules.items()
        if not lacks(rule.tags)
    }


def without_empty(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None and value != []}


def joined(names: Iterable[str]) -> str | None:
    """`author`, given `authors`."""
    return ", ".join(names) or None
