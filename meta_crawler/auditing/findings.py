"""A table of findings, with its counts and the templates at fault."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from meta_crawler.auditing.rules import SEVERITIES, Rule, Severity
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.templates import FAULT, templates_of
from meta_crawler.records.site_file.database import quoted


class Finding(NamedTuple):
    """`text` and `href` are those of a link, `file` and `line` its place in a folder."""

    rule: str
    url: str
    field: str | None
    value: str | None
    detail: str | None
    subject: str | None
    text: str | None
    href: str | None
    file: str | None
    line: int | None


class Findings:
    """A table with the columns of `Finding`, and `key` for the page key of `url`.

    `severity` is null where it is the rule's own. `pages` is the table of the pages that could
    have had them, with `key`, `indexable` and `family`.
    """

    def __init__(self, schema: Schema, table: str, pages: str, rules: list[Rule]) -> None:
        self.schema = schema
        self.table = table
        self.pages = pages
        self.rules = rules

    @cached_property
    def counts(self) -> dict[Rule, tuple[int, int]]:
        """Each rule that found something, with how much and on how many pages.

        They are in order of severity, and then of reach. A rule whose findings differ in severity
        is there once for each, as a copy with that severity.
        """
        places = {rule.id: place for place, rule in enumerate(self.rules)}
        counts: dict[Rule, tuple[int, int]] = {}
        for name, severity, found, pages in self.schema.rows(
            f"""SELECT rule, coalesce(severity, $2[list_position($1, rule)]), count(*),
                    count(DISTINCT key)
                FROM {self.table} WHERE rule IN $1 GROUP BY ALL""",
            [list(places), [rule.severity for rule in self.rules]],
        ):
            counts[self.rules[places[name]].at(severity)] = found, pages
        rules = sorted(
            counts,
            key=lambda rule: (SEVERITIES.index(rule.severity), -counts[rule][1], places[rule.id]),
        )
        return {rule: counts[rule] for rule in rules}

    @cached_property
    def found(self) -> set[str]:
        """The ids of the rules that found something."""
        return {rule.id for rule in self.counts}

    @cached_property
    def with_templates(self) -> str:
        """The name of a view of the findings, with the `part` of the site whose template is at
        fault, if one is: `part_pages` of its `out_of` pages have the fault.
        """
        own = [
            rule.id for rule in self.rules if not (rule.of_answer or rule.of_link or rule.of_group)
        ]
        name = f"{self.table}_templates"
        faults = f"""(
            SELECT {FAULT} AS fault, key FROM {self.table}
            WHERE rule IN ({", ".join(map(quoted, ["", *own]))})
        )"""
        self.schema.run(f"""
            CREATE OR REPLACE TABLE {name} AS {templates_of(faults, self.pages)};

            CREATE OR REPLACE VIEW {name}_joined AS
            SELECT * EXCLUDE (fault, page)
            FROM (SELECT *, {FAULT} AS fault, hash(key) AS page FROM {self.table})
            LEFT JOIN {name} USING (fault, page)
        """)
        return f"{name}_joined"

    def totals(self) -> dict[Severity, int]:
        totals = dict.fromkeys(SEVERITIES, 0)
        for rule, (found, _) in self.counts.items():
            totals[rule.severity] += found
        return totals

    def of(self, rule: Rule) -> Iterator[Finding]:
        return map(
            Finding._make,
            self.schema.rows(
                f"""SELECT {", ".join(Finding._fields)} FROM {self.table}
                    WHERE {self.condition_for(rule)}
                    ORDER BY key, field, subject, value"""
            ),
        )

    def condition_for(self, rule: Rule) -> str:
        """SQL that picks the findings of one of the rules in `counts`."""
        usual = next(each.severity for each in self.rules if each.id == rule.id)
        return f"rule = {quoted(rule.id)} AND coalesce(severity, '{usual}') = '{rule.severity}'"

    def without(self, condition: str, name: str) -> "Findings":
        """As a view called `name`. In `condition`, a row is called `finding`."""
        self.schema.run(
            f"CREATE OR REPLACE VIEW {name} AS FROM {self.table} finding WHERE NOT ({condition})"
        )
        return Findings(self.schema, name, self.pages, self.rules)
