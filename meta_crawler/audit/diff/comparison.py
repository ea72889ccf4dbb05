"""Compare two nights: their pages, their declared values and their findings."""

import re
from collections.abc import Callable, Iterator
from fnmatch import translate
from functools import cache, cached_property
from itertools import count

import orjson

from meta_crawler.audit.diff.field_changes import Change, changed_fields
from meta_crawler.audit.diff.finding_changes import compare_findings
from meta_crawler.audit.diff.pairing import pair_pages
from meta_crawler.audit.diff.site_changes import Placed, site_changes
from meta_crawler.audit.diff.upgrade import Upgrade
from meta_crawler.audit.findings import Audit, damage_in
from meta_crawler.audit.rules import TRAITS
from meta_crawler.audit.tables import Schema
from meta_crawler.audit.wording import tag_of
from meta_crawler.records.site_file.history import Run
from meta_crawler.records.types import Record

_CHANGES = dict.fromkeys(("url", "key", "kind", "field", "old", "new", "detail"), "VARCHAR") | {
    "position": "BIGINT"
}

# Each page that is read now, beside its last reading. If nothing but the time differs, the page
# rules would find the same in both.
_RECORD_PAIRS = """
    SELECT page.url, page.key, paired(page.record), was.url, was.key, paired(was.record)
    FROM new.pages page
    LEFT JOIN (FROM {before}.pages WHERE error IS NULL) was ON paired_key(was.key) = page.key
    WHERE page.error IS NULL AND (? OR
        regexp_replace(page.record, '"crawled_at":"[^"]*"', '')
        IS DISTINCT FROM regexp_replace(was.record, '"crawled_at":"[^"]*"', '')
    )
"""


class Comparison(Schema):
    """Its tables are `changes`, and the `gone`, `added` and `not_reached` of pairing.py.

    `old` and `new` are not yet checked, and their schemas have those names. `believed` are the
    runs in which to look for a page's last reading. Only if `whole` are all of the new night's
    findings in `new.findings`.
    """

    def __init__(
        self, old: Audit, new: Audit, believed: list[Run], ignored: list[str], *, whole: bool
    ) -> None:
        super().__init__(new.history, "diff")
        self.history.db.execute("CREATE SCHEMA diff")
        self.old, self.new = old, new
        self._is_ignored = _matcher(ignored)
        pair_pages(self, old, new, believed)
        before = self._as_last_read()
        self._upgrade = Upgrade(self, before.name)
        of_site_files = old.has("site file") and new.has("site file")
        self._store(
            site_changes(self, before.name, of_site_files=of_site_files),
            self._page_changes(before, whole=whole),
        )
        self.new_findings, self.fixed_findings = compare_findings(
            self, old, new, self._upgrade, with_earlier=before is not old
        )

    @cached_property
    def page_counts(self) -> dict[str, int]:
        tables = {"gone": "gone", "changed": "changes", "added": "added"}
        return {
            word: self.value(f"SELECT count(DISTINCT key) FROM {table}")
            for word, table in (tables | {"not reached": "not_reached"}).items()
        }

    @property
    def has_news(self) -> bool:
        findings = self.new_findings.counts or self.fixed_findings.counts
        return bool(findings) or any(self.page_counts.values())

    def changes(self, kind: str | None = None) -> Iterator[tuple[str, Change]]:
        """Each with its URL, in order of that."""
        query = """SELECT url, field, old, new, detail FROM changes
                   WHERE kind = coalesce(?, kind) ORDER BY key, position"""
        for url, field, old, new, detail in self.rows(query, [kind]):
            yield url, Change(field, orjson.loads(old), orjson.loads(new), detail)

    def _as_last_read(self) -> Audit:
        """The old night, with the pages that it could not read as they were before it."""
        old = self.old
        if not self.value("SELECT count(*) FROM returned"):
            return old
        with old.checking():
            pass
        carried = "SELECT crawled_at, old_key AS key FROM diff.returned"
        return Audit(self.history, "earlier", old.night, old.policy, carried)

    def _store(self, *sources: Iterator[Placed]) -> None:
        positions = count()
        with self.filling("changes", _CHANGES) as add:
            for source in sources:
                for url, key, kind, (field, old, new, detail) in source:
                    if not self._is_ignored(field):
                        add(
                            {
                                "url": url,
                                "key": key,
                                "kind": kind,
                                "field": field,
                                "old": orjson.dumps(old).decode(),
                                "new": orjson.dumps(new).decode(),
                                "detail": detail,
                                "position": next(positions),
                            }
                        )

    def _page_changes(self, before: Audit, *, whole: bool) -> Iterator[Placed]:
        """Also runs the rules on both sides, so that each record is parsed once."""
        pairs = self.rows(_RECORD_PAIRS.format(before=before.name), [whole])
        with before.checking() as check_old, self.new.checking() as check_new:
            for url, key, text, old_url, old_key, old_text in pairs:
                new = check_new(url, key, text)
                if old_text is None:
                    continue
                old = check_old(old_url, old_key, old_text)
                try:
                    for kind, change in self._differences(old, new):
                        yield url, key, kind, change
                except (AttributeError, LookupError, TypeError) as error:
                    raise damage_in(old, old_url) or damage_in(new, url) or error from None

    def _differences(self, old: Record, new: Record) -> Iterator[tuple[str, Change]]:
        def is_left_out(path: str) -> bool:
            return self._is_ignored(path) or self._upgrade.explains(path, old, new)

        changes = changed_fields(old, new, is_left_out)
        for change in changes:
            yield "removed" if change.is_vanishing else "changed", change
        for trait in TRAITS.values():
            if self._upgrade.explains(trait.reads, old, new):
                continue
            if had := list(trait.read(old)):
                has = list(trait.read(new))
                if lost := [name for name in had if name not in has]:
                    yield (
                        trait.field,
                        Change(trait.field, had, has or None, f"lost: {', '.join(lost)}"),
                    )


def _matcher(patterns: list[str]) -> Callable[[str], bool]:
    """Whether a field is, or lies inside, one named by its path, its tag or its bare name."""
    names = [re.compile(translate(name + inside)) for name in patterns for inside in ("", "[.:]*")]

    @cache
    def is_ignored(path: str) -> bool:
        spellings = path, tag_of(path), path.partition(".")[2]
        return any(name.match(spelling) for name in names for spelling in spellings)

    return is_ignored
