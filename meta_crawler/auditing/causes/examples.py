"""The few URLs that show a cause: a target, a template, a family or a page at a time."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from meta_crawler.auditing.cause import Example
from meta_crawler.auditing.places import FileFinder, Places
from meta_crawler.auditing.rules import Rule
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.templates import FEWEST_PAGES, described
from meta_crawler.auditing.wording import tag_of
from meta_crawler.net.urls import origin_of
from meta_crawler.terminal.messages import counted

MOST_EXAMPLES = 10
_LONGEST_VALUE = 120

# An item is a target, a group, a template's fault, or else a page or a family of many. Only numbers
# are grouped and sorted, since a template's findings may be millions.
_ITEMS = f"""
    WITH finding AS NOT MATERIALIZED (
        SELECT *, CASE
            WHEN of_link THEN 'target'
            WHEN kind IN ('group', 'family') THEN if(is_pooled, kind, 'page')
            WHEN part IS NOT NULL THEN 'template'
            WHEN subject IS NOT NULL THEN 'subject'
        END AS sort
        FROM {{table}} WHERE NOT follows
    ), large_family AS (
        SELECT cause, family FROM finding WHERE sort IS NULL GROUP BY cause, family
        QUALIFY count(*) >= {FEWEST_PAGES} AND regexp_matches(family, '/[^*/]|[?]') AND (
            count(*) OVER (PARTITION BY cause) > 1
            OR min(hash(value, detail)) = max(hash(value, detail))
        )
    ), sorted AS (
        SELECT cause, number, page_order, indexable,
            rule_order * 256 + hash(field, subject, value) % 256 AS tie,
            coalesce(sort, if(is_large, 'family', 'page')) AS sort_of_item, CASE sort_of_item
                WHEN 'target' THEN hash(value)
                WHEN 'group' THEN hash(label)
                WHEN 'family' THEN hash(family)
                WHEN 'template' THEN hash(part, subject)
                WHEN 'subject' THEN hash(field, subject)
                ELSE page_order
            END AS item
        FROM finding LEFT JOIN (SELECT *, true AS is_large FROM large_family) USING (cause, family)
    ), item AS (
        SELECT cause, sort_of_item, count(DISTINCT page_order) AS reach,
            bool_or(indexable) AS matters, min(page_order) AS first,
            arg_min(number, (page_order << 16) + tie::BIGINT) AS number
        FROM sorted GROUP BY cause, sort_of_item, item
    ), chosen AS (
        SELECT item.*, row_number() OVER (
            PARTITION BY item.cause
            ORDER BY page_clicks DESC, NOT matters, '?' IN key, reach DESC, first, value, subject
        ) AS turn, family, rule, url, field, value, detail, text, part, out_of, file, line, href
        FROM item JOIN {{table}} USING (number) QUALIFY turn <= {MOST_EXAMPLES}
    )
    SELECT cause, sort_of_item, family, reach,
        rule, url, field, value, detail, text, part, out_of, file, line, href
    FROM chosen ORDER BY cause, turn
"""


class Item(NamedTuple):
    """Some of a cause's findings, on `pages` pages, and the fields of one of them."""

    sort: str
    family: str
    pages: int
    rule: Rule
    url: str
    field: str | None
    value: str | None
    detail: str | None
    text: str | None
    part: str | None
    out_of: int | None
    file: str | None
    line: int | None
    href: str | None

    def placed(self, file_at: FileFinder) -> "Item":
        if self.file:
            return self
        seen = self.detail, self.field, self.value, self.href, self.text
        file, line = Places(file_at).find(self.url, self.rule.id, *seen)
        return self._replace(file=file, line=line)

    def example(self, *, is_alone: bool) -> Example:
        """One that `is_alone` does not repeat the reach of its cause."""
        place = self.file and ":".join(str(each) for each in (self.file, self.line) if each)
        if self.sort == "target":
            link = f"“{_clipped(self.text)}” " if self.text else ""
            where = f"{link}in {place}" if place else f"{link}on {self._near(self.url)}"
            if self.pages > 1:
                where += f" and {counted(self.pages - 1, 'more page')}"
            detail = self.detail and self._near(self.detail)
            return Example(self.value or self.url, "; ".join(filter(None, (detail, where))))
        notes = (
            self._seen(is_alone=is_alone),
            None if is_alone else self._reach(),
            f"in {place}" if self.line else None,
        )
        return Example(self.url, "; ".join(filter(None, notes)) or None)

    def _seen(self, *, is_alone: bool) -> str | None:
        if self.rule.of_family:
            return None
        value = self.value and _clipped(self._near(self.value))
        detail = self.detail and _clipped(self._near(self.detail), 3 * _LONGEST_VALUE)
        if self.rule.of_group and self.sort == "page" and not is_alone:
            # The other examples are the rest of the group.
            value = value if self.field else None
            detail = detail and re.sub(r"^on [\d,]+ pages$", "", detail)
        seen = f"{value} ({detail})" if value and detail else value or detail
        if self.field and not self.rule.id.endswith("-missing") and "." in self.field:
            return f"{tag_of(self.field)}: {seen}" if seen else tag_of(self.field)
        return seen

    def _reach(self) -> str | None:
        if self.sort == "template" and self.part and self.out_of:
            return described(self.part, self.pages, self.out_of)
        if self.sort == "family":
            return f"{counted(self.pages, 'page')} like {self.family}"
        is_told = self.pages == 1 or self.sort == "group"
        return None if is_told else f"and {counted(self.pages - 1, 'more page')}"

    def _near(self, text: str) -> str:
        """With the page's own site left out of the URLs in it."""
        return text.replace(f"{origin_of(self.url)}/", "/") if "://" in self.url else text


def items_by_cause(schema: Schema, table: str, rules: Mapping[str, Rule]) -> dict[str, list[Item]]:
    """Those with the most clicks come first."""
    items = defaultdict(list)
    for cause, sort, family, pages, rule, *shown in schema.rows(_ITEMS.format(table=table)):
        items[cause].append(Item(sort, family, pages, rules[rule], *shown))
    return items


def examples_of(items: list[Item]) -> tuple[Example, ...]:
    """What was just said of one page is not said again."""
    examples = [item.example(is_alone=len(items) == 1) for item in items]
    before = [None, *(example.note for example in examples)]
    return tuple(
        Example(url, None if note == said and item.sort != "target" else note)
        for item, (url, note), said in zip(items, examples, before, strict=False)
    )


def _clipped(text: str, most: int = _LONGEST_VALUE) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
