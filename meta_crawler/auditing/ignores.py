"""Take out the findings that a project file's `[[ignore]]` entries name."""

from collections.abc import Iterator
from typing import NamedTuple

from meta_crawler.auditing.project_rules import CHECK_NOT_RUN, Ignore
from meta_crawler.auditing.rule_set import RuleSet
from meta_crawler.auditing.tables import Schema
from meta_crawler.auditing.url_patterns import matching
from meta_crawler.records.site_file.database import quoted
from meta_crawler.terminal.messages import counted

_IS_ON_ITS_SITE = "regexp_extract(value, '://(?:www[.])?([^/]*)', 1) = split_part(key, '/', 1)"


class Ignored(NamedTuple):
    """How many findings were taken out, and the entries that took none though they could have."""

    findings: int = 0
    idle: tuple[Ignore, ...] = ()

    def remarks(self) -> Iterator[str]:
        if self.findings:
            yield f"Ignored: {counted(self.findings, 'finding')}, as the project file asks"
        yield from self.on_idle_entries()

    def on_idle_entries(self) -> list[str]:
        return [f"{each.place}: [[ignore]] matches nothing ({each.written})" for each in self.idle]


def take_out_ignored(schema: Schema, table: str, rule_set: RuleSet) -> Ignored:
    """Move the findings from `table` to `ignored_{table}`."""
    schema.run(f"CREATE TABLE ignored_{table} AS FROM {table} LIMIT 0")
    on = {rule.id for rule in rule_set.rules}
    entries = [entry for entry in rule_set.project.ignores if not entry.rules or entry.rules & on]
    idle = []
    for entry in entries:
        condition = _condition(entry, rule_set)
        schema.run(f"""
            INSERT INTO ignored_{table} FROM {table} WHERE {condition};
            DELETE FROM {table} WHERE {condition}
        """)
        if not schema.value(f"SELECT EXISTS (FROM ignored_{table} WHERE {condition})"):
            idle.append(entry)
    return Ignored(schema.value(f"SELECT count(*) FROM ignored_{table}"), tuple(idle))


def _condition(entry: Ignore, rule_set: RuleSet) -> str:
    is_named = f"rule IN ({_listed(entry.rules)})" if entry.rules else "true"
    if not entry.urls:
        return is_named
    with_targets = [rule.id for rule in rule_set.rules if rule.of_link]
    with_targets += [check.rule.id for check in rule_set.checks]
    is_target = matching(entry.urls, "value", paths_where=_IS_ON_ITS_SITE)
    return f"""{is_named} AND rule <> {quoted(CHECK_NOT_RUN.id)} AND (
        {matching(entry.urls, "url")} OR (rule IN ({_listed(with_targets)}) AND {is_target})
    )"""


def _listed(names: frozenset[str] | list[str]) -> str:
    return ", ".join(map(quoted, ["", *sorted(names)]))
