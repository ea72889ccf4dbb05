"""What differs between the declared values of two readings of a page."""

from collections.abc import Callable, Iterator
from sys import intern
from typing import Any, NamedTuple

import orjson

_DECLARED = ("html_meta", "open_graph", "twitter_card", "schema_org", "meta", "selected")
# No tag says these: each is its source's title without the site's name.
_DERIVED = frozenset(f"{source}.headline" for source in _DECLARED[:4])
# main_entity repeats part of the blocks; the rest is the page's text and its readers' doings.
_SCHEMA_ORG_CONTENT = frozenset(
    ["main_entity", "articleBody", "text", "wordCount", "comment", "commentCount"]
) | {"interactionStatistic", "interactionCount"}

Values = dict[str, dict[str, Any]]


class Change(NamedTuple):
    """`field` is a path such as "open_graph.image". A missing or empty value is None."""

    field: str
    old: Any
    new: Any


def changed_fields(old: Values, new: Values, is_ignored: Callable[[str], bool]) -> list[Change]:
    changes = [
        change
        for part in _DECLARED
        for change in _differences(part, old[part], new[part])
        if change.field not in _DERIVED and not is_ignored(change.field)
    ]
    # The merged result only echoes its sources, so it changes only together with one of them.
    declared = {change.field for change in changes}
    for name, value in new["result"].items():
        if (was := old["result"].get(name)) != value and not is_ignored(f"result.{name}"):
            origins = old["origin"].get(name), new["origin"].get(name)
            if "content" not in origins and any(f"{o}.{name}" in declared for o in origins):
                changes += _differences(f"result.{name}", was, value)
    return changes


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
        yield _change(path, old, new)


def _list_differences(path: str, old: list[Any], new: list[Any]) -> Iterator[Change]:
    """Order is no change: where the first item counts, a field of its own holds it."""
    if not isinstance(old[0], dict):
        if sorted(map(_spelling, old)) != sorted(map(_spelling, new)):
            yield _change(path, old, new)
        return
    before, after = ({_spelling(item): item for item in items} for items in (old, new))
    went = [item for spelling, item in before.items() if spelling not in after]
    came = [item for spelling, item in after.items() if spelling not in before]
    if len(went) == len(came):
        for was, now in zip(went, came, strict=True):
            yield from _differences(path, was, now)
    else:
        yield _change(path, went or None, came or None)


def _change(path: str, old: Any, new: Any) -> Change:
    """Texts are shared: a new template changes the same tags, to like values, on every page."""
    return Change(intern(path), _shared(old), _shared(new))


def _shared(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shared, value))
    return intern(value) if isinstance(value, str) else value


def _spelling(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def _or_none(value: Any) -> Any:
    return None if not value and isinstance(value, str | list | dict) else value
