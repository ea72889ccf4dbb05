"""What differs between the declared values of two readings of a page."""

from collections.abc import Callable
from typing import Any, NamedTuple

import orjson

from meta_crawler.auditing.wording import tag_of
from meta_crawler.extract.selectors import check_field
from meta_crawler.records.types import Record

_SOURCES = ("html_meta", "open_graph", "twitter_card", "schema_org")
_DECLARED = (*_SOURCES, "meta", "selected")
# These only repeat part of another field: a headline is a title without the site's name.
_DERIVED = (
    *(f"{source}.headline" for source in _SOURCES),
    *("html_meta.robots_for_all", "html_meta.noindex", "html_meta.from_headers"),
)
# A check tells of these as its findings.
_OF_CHECKS = f"selected.{check_field('')}"
# main_entity repeats part of the blocks; the rest is the page's text and its readers' doings.
_SCHEMA_ORG_CONTENT = frozenset(
    ["main_entity", "json_ld_errors", "articleBody", "text", "wordCount", "comment", "commentCount"]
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
    before: dict[str, Any] = {**old["source"], "meta": old["meta"], "selected": old["selected"]}
    after: dict[str, Any] = {**new["source"], "meta": new["meta"], "selected": new["selected"]}
    found: list[Change] = []
    for part in _DECLARED:
        if before[part] != after[part]:
            _add_differences(found, part, before[part], after[part])
    found = [c for c in found if not c.field.startswith((*_DERIVED, _OF_CHECKS))]
    changes = [c for c in found if not is_ignored(c.field)]
    if new["notes"]:
        changes = [_with_what_was_written(c, new) if c.is_vanishing else c for c in changes]
    return changes and changes + _echoes(old, new, changes, is_ignored)


def _echoes(
    old: Record, new: Record, changes: list[Change], is_ignored: Callable[[str], bool]
) -> list[Change]:
    """The merged result changes only together with one of its sources."""
    declared = {change.field: change for change in changes}
    echoes: list[Change] = []
    for name, value in new["result"].items():
        if (was := old["result"].get(name)) != value and not is_ignored(path := f"result.{name}"):
            origins = old["origin"].get(name), new["origin"].get(name)
            cause = declared.get(f"{origins[0]}.{name}") or declared.get(f"{origins[1]}.{name}")
            if cause and "content" not in origins:
                if value or not cause.detail:
                    _add_differences(echoes, path, was, value)
                else:
                    echoes.append(Change(path, was, None, cause.detail))
    return echoes


def _with_what_was_written(change: Change, new: Record) -> Change:
    """A value that could not be used is missing from its field, but its tag is still there."""
    for note in new["notes"]:
        if note["value"] and tag_of(f"{note['source']}.{note['field']}") == tag_of(change.field):
            why = "a placeholder" if note["code"] == "placeholder" else "not usable"
            return change._replace(new=note["value"], detail=why)
    return change


def _add_differences(found: list[Change], path: str, old: Any, new: Any) -> None:
    """The values are not equal."""
    if not (old and new):
        old, new = _or_none(old), _or_none(new)
    if isinstance(old or new, dict) and isinstance(new or old, dict):
        old, new = old or {}, new or {}
        for name in new if old.keys() == new.keys() else old | new:
            was, now = old.get(name), new.get(name)
            if was != now and not (name in _SCHEMA_ORG_CONTENT and path.startswith("schema_org")):
                _add_differences(found, f"{path}.{name}", was, now)
    elif isinstance(old, list) and isinstance(new, list):
        _add_list_differences(found, path, old, new)
    elif old != new:
        found.append(Change(path, old, new))


def _add_list_differences(found: list[Change], path: str, old: list[Any], new: list[Any]) -> None:
    """Order is no change: where the first item counts, a field of its own holds it."""
    are_single = len(old) == len(new) == 1
    if not isinstance(old[0], dict):
        if are_single or sorted(map(_spelling, old)) != sorted(map(_spelling, new)):
            found.append(Change(path, old, new))
        return
    went, came = old, new
    if not are_single:
        before, after = ({_spelling(item): item for item in items} for items in (old, new))
        went = [item for spelling, item in before.items() if spelling not in after]
        came = [item for spelling, item in after.items() if spelling not in before]
    if len(went) == len(came):
        for was, now in zip(went, came, strict=True):
            _add_differences(found, path, was, now)
    elif came:
        found.append(Change(path, went or None, came))
    else:
        found.append(Change(path, went, None, f"{len(went)} of {len(old)} removed"))


def _spelling(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def _or_none(value: Any) -> Any:
    return None if not value and isinstance(value, str | list | dict) else value
