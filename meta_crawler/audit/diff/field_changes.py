"""What differs between the declared values of two readings of a page."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson

from meta_crawler.audit.wording import tag_of
from meta_crawler.records.types import Record

_SOURCES = ("html_meta", "open_graph", "twitter_card", "schema_org")
# These only repeat part of another field: a headline is a title without the site's name.
_DERIVED = {f"{source}.headline" for source in _SOURCES} | {"html_meta.robots_for_all"}
# main_entity repeats part of the blocks; the rest is the page's text and its readers' doings.
_SCHEMA_ORG_CONTENT = frozenset(
    ["main_entity", "articleBody", "text", "wordCount", "comment", "commentCount"]
) | {"interactionStatistic", "interactionCount"}


class Change(NamedTuple):
    """`field` is a path such as "open_graph.image". A missing or empty value is None."""

    field: str
    old: Any
    new: Any
    detail: str | None = None

    @property
    def is_vanishing(self) -> bool:
        """Whether no such tag is left. If one is, `detail` says so."""
        return self.new is None and self.detail is None


def changed_fields(old: Record, new: Record, is_ignored: Callable[[str], bool]) -> list[Change]:
    before: dict[str, Any] = {**old, **old["source"]}
    after: dict[str, Any] = {**new, **new["source"]}
    changes = [
        _with_what_was_written(change, new) if change.is_vanishing and new["notes"] else change
        for part in (*_SOURCES, "meta", "selected")
        for change in _differences(part, before[part], after[part])
        if change.field not in _DERIVED and not is_ignored(change.field)
    ]
    # The merged result only echoes its sources, so it changes only together with one of them.
    declared = {change.field: change for change in changes}
    for name, value in after["result"].items() if declared else ():
        if (was := before["result"].get(name)) != value and not is_ignored(f"result.{name}"):
            origins = old["origin"].get(name), new["origin"].get(name)
            echoed = [declared[path] for o in origins if (path := f"{o}.{name}") in declared]
            if echoed and "content" not in origins:
                detail = None if value else echoed[0].detail
                changes += (
                    change._replace(detail=detail)
                    for change in _differences(f"result.{name}", was, value)
                )
    return changes


def _with_what_was_written(change: Change, new: Record) -> Change:
    """A value that could not be used is missing from its field, but its tag is still there."""
    for note in new["notes"]:
        if note["value"] and tag_of(f"{note['source']}.{note['field']}") == tag_of(change.field):
            why = "a placeholder" if note["code"] == "placeholder" else "not usable"
            return change._replace(new=note["value"], detail=why)
    return change


def _differences(path: str, old: Any, new: Any) -> Iterator[Change]:
    if old == new:
        return
    old, new = _or_none(old), _or_none(new)
    if isinstance(old or new, dict) and isinstance(new or old, dict):
        old, new = old or {}, new or {}
        for name in old | new:
            was, now = old.get(name), new.get(name)
            if was != now and not (name in _SCHEMA_ORG_CONTENT and path.startswith("schema_org")):
                yield from _differences(f"{path}.{name}", was, now)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(path, old, new)
    elif old != new:
        yield Change(path, old, new)


def _list_differences(path: str, old: list[Any], new: list[Any]) -> Iterator[Change]:
    """Order is no change: where the first item counts, a field of its own holds it."""
    if not isinstance(old[0], dict):
        if sorted(map(_spelling, old)) != sorted(map(_spelling, new)):
            yield Change(path, old, new)
        return
    before, after = ({_spelling(item): item for item in items} for items in (old, new))
    went = [item for spelling, item in before.items() if spelling not in after]
    came = [item for spelling, item in after.items() if spelling not in before]
    if len(went) == len(came):
        for was, now in zip(went, came, strict=True):
            yield from _differences(path, was, now)
    elif came:
        yield Change(path, went or None, came)
    else:
        yield Change(path, went, None, f"{len(went)} of {len(before)} removed")


def _spelling(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def _or_none(value: Any) -> Any:
    return None if not value and isinstance(value, str | list | dict) else value
