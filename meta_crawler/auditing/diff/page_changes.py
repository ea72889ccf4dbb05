"""Check and compare two readings of each page, so that each record is parsed once."""

import re
from collections.abc import Callable, Iterator
from fnmatch import translate
from functools import cache
from typing import NamedTuple

import orjson

from meta_crawler.auditing.diff.field_changes import Change, changed_fields
from meta_crawler.auditing.diff.steady_values import Visits
from meta_crawler.auditing.diff.upgrade import Upgrade
from meta_crawler.auditing.page_checks import PageChecker
from meta_crawler.auditing.parallel import Row
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.rules import TRAITS
from meta_crawler.auditing.wording import tag_of
from meta_crawler.records.types import Record

# `items` is a JSON list of a URL's changes of one kind, and `fields` are theirs.
CHANGE_COLUMNS = dict.fromkeys(("url", "key", "kind", "items"), "VARCHAR") | {"fields": "VARCHAR[]"}

Traits = dict[str, list[str]]


def change_line(url: str, key: str, kind: str, changes: list[Change]) -> bytes:
    items = orjson.dumps(changes, default=tuple).decode()
    fields = [change.field for change in changes]
    return orjson.dumps({"url": url, "key": key, "kind": kind, "items": items, "fields": fields})


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Whether a field is, or lies inside, one named by its path, its tag or its bare name."""
    names = [re.compile(translate(name + inside)) for name in patterns for inside in ("", "[.:]*")]

    @cache
    def is_ignored(path: str) -> bool:
        spellings = path, tag_of(path), path.partition(".")[2]
        return any(name.match(spelling) for name in names for spelling in spellings)

    return is_ignored


class PageComparer(NamedTuple):
    rule_set: RuleSet
    ignored: tuple[str, ...]
    upgrade: Upgrade

    def compare(self, pairs: list[Row]) -> tuple[list[bytes], list[bytes], list[bytes]]:
        """Gives the lines of the old findings, the new findings and the changes."""
        before, after = PageChecker(self.rule_set), PageChecker(self.rule_set)
        lines = []
        for url, key, text, old_url, old_key, old_text, moves, is_shuffled in pairs:
            if text is None:
                before.check(old_url, old_key, old_text)
                continue
            if old_text is None:
                after.check(url, key, text)
                continue
            # Straight after a record's rules, what they worked out serves its traits too.
            had = _traits(old := before.check(old_url, old_key, old_text))
            has = _traits(new := after.check(url, key, text))
            visits = Visits((old["crawled_at"], new["crawled_at"]), moves, is_shuffled)
            for kind, changes in self._changes(old, new, had, has, visits):
                if changes:
                    lines.append(change_line(url, key, kind, changes))
        return before.lines, after.lines, lines

    def _changes(
        self, old: Record, new: Record, had: Traits, has: Traits, visits: Visits
    ) -> Iterator[tuple[str, list[Change]]]:
        is_ignored = matcher(self.ignored)

        def is_left_out(path: str) -> bool:
            return is_ignored(path) or self.upgrade.explains(path, old, new)

        is_upgraded = old["schema"] != new["schema"]
        changes = changed_fields(old, new, is_left_out if is_upgraded else is_ignored)
        changes = [change for change in changes if not visits.explain(change)]
        if vanished := [change for change in changes if change.is_vanishing]:
            yield "removed", vanished
            changes = [change for change in changes if not change.is_vanishing]
        yield "changed", changes
        for field, names in had.items() if had != has else ():
            lost = ", ".join(name for name in names if name not in has[field])
            if lost and not (is_ignored(field) or is_left_out(TRAITS[field].reads)):
                yield field, [Change(field, names, has[field] or None, f"lost: {lost}")]


def _traits(record: Record) -> Traits:
    return {field: list(trait.read(record)) for field, trait in TRAITS.items()}
